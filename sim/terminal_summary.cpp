#include "sim/terminal_summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <map>
#include <set>
#include <sstream>

#include "sim/automatic/account.hpp"
#include "sim/files/results.hpp"

namespace ascsim::sim {
namespace {

// Switches that are off are left out.
std::string spell_settings(const Json& settings) {
  std::vector<std::string> words;
  for (const auto& item : settings.items()) {
    const Json& value = item.value();
    if (value.is_boolean()) {
      if (value.get<bool>()) words.push_back(item.key());
    } else {
      words.push_back(item.key() + "=" +
                      (value.is_string() ? value.get<std::string>() : fmt::format("{}", value.get<double>())));
    }
  }
  return fmt::format("{}", fmt::join(words, " "));
}

std::string pipe_line(std::string_view name, const Json& pipe, double time_us) {
  constexpr int kWidth = 30;
  const auto busy = pipe["busy_us"].get<double>();
  const auto filled = static_cast<int>(std::lround(std::min(busy / time_us, 1.0) * kWidth));
  std::string line = fmt::format("  {:<8}{:█>{}}{:·>{}} {:9.2f} us {:3.0f}%", name, "", filled, "", kWidth - filled,
                                 busy, 100 * busy / time_us);
  if (const double waiting = pipe["stalls_us"].value("unit_flag", 0.0); waiting >= 0.005) {
    line += fmt::format("  ({:.2f} us on the unit flag)", waiting);
  }
  return line + "\n";
}

std::string check_line(const Json& check) {
  const auto status = check["status"].get<std::string>(), detail = check["detail"].get<std::string>();
  if (!check.contains("max_abs_err")) return fmt::format("{}: {}", status, detail);
  return fmt::format("{}, largest error {:.2g}: {}", status, check["max_abs_err"].get<double>(), detail);
}

std::string spell_bytes(int64_t bytes) {
  constexpr std::array kUnits = {"B", "KiB", "MiB", "GiB", "TiB"};
  size_t unit = 0;
  auto amount = static_cast<double>(bytes);
  for (; amount >= 1000 && unit + 1 < kUnits.size(); ++unit) amount /= 1024;
  return fmt::format("{:.3g} {}", amount, kUnits[unit]);
}

std::string memory_line(const Json& memory) {
  int64_t read = 0, written = 0;
  for (const auto& path : memory["path_bytes"].items()) {
    if (path.key().starts_with("gm_")) read += path.value().get<int64_t>();
    if (path.key().ends_with("_gm")) written += path.value().get<int64_t>();
  }
  const Json& hits = memory["l2_hit_rate"];
  return fmt::format("{} read{}, {} written; {} to and from HBM", spell_bytes(read),
                     hits.is_null() ? ""
                                    : fmt::format(" ({:.0f}% from a {} L2)", 100 * hits.get<double>(),
                                                  memory["l2"].get<std::string>()),
                     spell_bytes(written),
                     spell_bytes(memory["hbm_read_bytes"].get<int64_t>() + memory["hbm_write_bytes"].get<int64_t>()));
}

std::string findings_line(const Json& summary) {
  const Json& checks = summary["checks"];
  std::map<std::string, int64_t> counts;
  for (const Json& finding : summary["findings"]) ++counts[finding["severity"].get<std::string>()];
  std::string line = fmt::format("{}, {}", plural(counts["error"], "error"), plural(counts["warning"], "warning"));
  if (counts["advice"] > 0) line += fmt::format(", advice on {}", plural(counts["advice"], "sync"));
  if (checks["silenced"] > 0) line += fmt::format(", {} silenced", checks["silenced"].get<int64_t>());
  if (checks["enabled"] == false) line += "; --no-checks looks only for hangs and bad operands";
  if (checks.contains("jitter")) line += "; --jitter makes the times meaningless";
  return line;
}

// A control character in a source line must not reach the terminal.
std::string printable(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
  return text;
}

std::string format_site(const FindingSite& site) {
  std::string text = site.note.empty() ? "" : fmt::format("{}:{}: note: {}\n", site.file, site.line, site.note);
  if (!site.text.empty()) text += fmt::format("{:>6} | {}\n", site.line, printable(site.text));
  for (const SourceLine& caller : site.callers)
    text += fmt::format("         called from {}:{}\n", caller.file, caller.line);
  return text;
}

// They are named and not removed, as they may be this run's inputs.
std::set<std::string> results_left_in(const std::filesystem::path& folder, const std::vector<std::string>& written) {
  static const std::set<std::string> kOptional = {"trace.json", "trace.json.gz", "report.html", "pipeline.svg",
                                                  std::string(kTimelineFile)};
  std::set<std::string> names;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    if (kOptional.contains(entry.path().filename()) || entry.path().extension() == ".npy")
      names.insert(entry.path().filename());
  }
  for (const std::string& name : written) names.erase(name);
  return names;
}

std::string what_if_lines(const Json& rows) {
  std::string text = "with one resource doubled\n";
  for (const Json& row : rows) {
    text += fmt::format("  {:<8}{:9.2f} us {:+6.1f}%\n", row["resource"].get<std::string>(),
                        row["time_us"].get<double>(), 0 - 100 * row["gain"].get<double>());
  }
  return text;
}

}  // namespace

std::string format_summary(const Json& summary, std::string_view remark, const std::filesystem::path& folder,
                           const std::vector<std::string>& written) {
  const auto time_us = summary["time_us"].get<double>();
  const size_t launches = summary["launches"].size();
  std::string text =
      fmt::format("{} on {}: {}\n", summary["kernel"].get<std::string>(), summary["chip"].get<std::string>(),
                  summary["params"].empty() ? fmt::format("{} launch{}", launches, launches == 1 ? "" : "es")
                                            : spell_settings(summary["params"]));
  if (!summary["chip_overrides"].empty())
    text += fmt::format("  chip    {}\n", spell_settings(summary["chip_overrides"]));
  text += fmt::format("  time    {:.2f} us ({} cycles, {}, {})\n", time_us, summary["cycles"].get<int64_t>(),
                      plural(summary["blocks"].get<int64_t>(), "block"),
                      plural(summary["instructions"].get<int64_t>(), "instruction"));
  text += fmt::format("  model   {}\n", printable(summary["chip_validation"].get<std::string>()));
  if (const auto tflops = summary["tflops"].get<double>(); tflops > 0) {
    text += fmt::format("  rate    {:.2f} TFLOPS{}{}\n", tflops, remark.empty() ? "" : "; ", remark);
  }
  text += fmt::format("  memory  {}\n", memory_line(summary["memory"]));
  text += fmt::format("  check   {}\n", check_line(summary["check"]));
  text += fmt::format("  found   {}\n", findings_line(summary));

  for (const auto& kind : summary["cores"].items()) {
    text += fmt::format("busy time, mean of {}\n", plural(kind.value()["count"].get<int64_t>(), kind.key() + " core"));
    for (const auto& pipe : kind.value()["pipes"].items()) text += pipe_line(pipe.key(), pipe.value(), time_us);
  }

  text += format_automatic(summary);
  if (std::ranges::count(written, kTimelineFile) > 0)
    text += (std::ostringstream() << std::ifstream(folder / kTimelineFile).rdbuf()).str();
  text += fmt::format("wrote {} in {}\n", fmt::join(written, ", "), folder.string());
  if (const auto stale = results_left_in(folder, written); !stale.empty()) {
    text += fmt::format("not from this run: {}\n", fmt::join(stale, ", "));
  }
  if (summary.contains("trace_note")) text += fmt::format("the trace {}\n", summary["trace_note"].get<std::string>());
  if (summary.contains("what_if")) text += what_if_lines(summary["what_if"]);
  if (!summary["verdict"]["lines"].empty()) text += "verdict\n";
  for (const Json& line : summary["verdict"]["lines"])
    text += fmt::format("  {}\n", printable(line.get<std::string>()));
  return text;
}

std::string format_findings(std::span<const Finding> findings) {
  std::string text;
  for (const Finding& finding : findings) {
    const std::string place =
        finding.sites.empty() ? "ascsim" : fmt::format("{}:{}", finding.sites[0].file, finding.sites[0].line);
    text += fmt::format("{}: {}: {}: {}{}\n", place, name_of(finding.severity), name_of(finding.kind), finding.headline,
                        finding.count > 1 ? fmt::format(" ({} times)", finding.count) : "");
    for (const FindingSite& site : finding.sites) text += format_site(site);
    text += fmt::format("  fix: {}\n", finding.fix);
  }
  return text;
}

}  // namespace ascsim::sim

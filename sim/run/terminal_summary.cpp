#include "sim/run/terminal_summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <map>
#include <set>
#include <sstream>

#include "models/memory/l2_cache.hpp"
#include "sim/automatic/account.hpp"
#include "sim/run/result_files.hpp"

namespace ascsim::sim {
namespace {

// Switches that are off are left out.
std::string spell_settings(const Params& settings) {
  Words words;
  for (const Param& setting : settings) {
    if (const bool* is_on = std::get_if<bool>(&setting.value)) {
      if (*is_on) words.push_back(setting.name);
    } else {
      std::visit([&](const auto& value) { words.push_back(fmt::format("{}={}", setting.name, value)); }, setting.value);
    }
  }
  return fmt::format("{}", fmt::join(words, " "));
}

std::string pipe_line(isa::Pipe pipe, const PipeTimes& times, double time_us) {
  constexpr int kWidth = 30;
  const auto filled = static_cast<int>(std::lround(std::min(times.busy_us / time_us, 1.0) * kWidth));
  std::string line = fmt::format("  {:<8}{:█>{}}{:·>{}} {:9.2f} us {:3.0f}%", name_of(pipe), "", filled, "",
                                 kWidth - filled, times.busy_us, 100 * times.busy_us / time_us);
  if (const auto wait = times.stalls_us.find("unit_flag"); wait != times.stalls_us.end() && wait->second >= 0.005)
    line += fmt::format("  ({:.2f} us on the unit flag)", wait->second);
  return line + "\n";
}

std::string busy_lines(const Summary& summary) {
  std::string text;
  for (const auto& [kind, times] : summary.cores) {
    text += fmt::format("busy time, mean of {}\n", plural(times.count, fmt::format("{} core", name_of(kind))));
    for (const isa::Pipe pipe : isa::kPipes) {
      if (times.pipes.contains(pipe)) text += pipe_line(pipe, times.pipes.at(pipe), summary.timing.time_us);
    }
  }
  return text;
}

std::string check_line(const CheckResult& check) {
  if (!check.max_abs_err) return fmt::format("{}: {}", name_of(check.status), check.detail);
  return fmt::format("{}, largest error {:.2g}: {}", name_of(check.status), *check.max_abs_err, check.detail);
}

std::string spell_bytes(isa::Bytes bytes) {
  constexpr std::array kUnits = {"B", "KiB", "MiB", "GiB", "TiB"};
  size_t unit = 0;
  double amount = bytes.real();
  for (; amount >= 1000 && unit + 1 < kUnits.size(); ++unit) amount /= 1024;
  return fmt::format("{:.3g} {}", amount, kUnits[unit]);
}

std::string memory_line(const MemoryUse& memory, models::L2Start l2) {
  const std::optional<double> hits = memory.l2_hit_rate();
  const std::string from_l2 =
      hits ? fmt::format(" ({:.0f}% from a {} L2)", 100 * *hits, l2 == models::L2Start::Warm ? "warm" : "cold") : "";
  return fmt::format("{} read{}, {} written; {} to and from HBM", spell_bytes(memory.gm_read()), from_l2,
                     spell_bytes(memory.gm_written()), spell_bytes(memory.traffic.from_hbm + memory.traffic.to_hbm));
}

std::string findings_line(const Summary& summary) {
  std::string line = fmt::format("{}, {}", plural(summary.count(Severity::Error), "error"),
                                 plural(summary.count(Severity::Warning), "warning"));
  const auto count = [&](FindingKind kind) { return std::ranges::count(summary.findings, kind, &Finding::kind); };
  if (const int64_t syncs = count(FindingKind::RedundantSync)) line += ", advice on " + plural(syncs, "sync");
  if (const int64_t calls = count(FindingKind::Precision))
    line += ", advice on the precision of " + plural(calls, "call");
  if (summary.silenced_findings > 0) line += fmt::format(", {} silenced", summary.silenced_findings);
  if (summary.options.no_checks) line += "; --no-checks looks only for hangs and bad operands";
  if (summary.options.step) line += "; --step makes the times meaningless";
  if (summary.options.jitter) line += "; --jitter makes the times meaningless";
  if (!summary.processes.empty()) {
    line += fmt::format(" in the first of {} processes; {} at fault", summary.processes.size(),
                        std::ranges::count_if(summary.processes, &ProcessNote::is_at_fault));
  }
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

std::string model_lines(const Summary& summary) {
  const std::vector<PathPart>& assumed = summary.explanation.critical_by_assumption;
  std::string text = fmt::format("  model   {}\n          {} of the critical path rests on assumed figures{}\n",
                                 printable(summary.chip.validation), percent(summary.trust.assumed_share),
                                 summary.trust.assumed_share < 0.01 ? "" : ", most on " + assumed.front().name);
  for (const auto& [key, figure] : summary.chip.figures) {
    if (const auto successor = models::successor_of(key))
      text += fmt::format("          {} no longer has an effect; {} takes its place\n", key, *successor);
  }
  return text;
}

std::string labelled(std::string_view label, const Words& lines) {
  std::string text;
  for (const std::string& line : lines) text += fmt::format("  {:<8}{}\n", std::exchange(label, ""), printable(line));
  return text;
}

Words dump_lines(const Summary& summary) {
  Words lines = summary.dump_notes;
  if (summary.dumps.empty()) return lines;
  const DumpFacts& first = summary.dumps.front();
  lines.insert(lines.begin(),
               fmt::format("{}/{}, {} x {} {} from {}{}", kDumpFolder, first.file_name, first.rows, first.cols,
                           name_of(first.type), name_of(first.space),
                           summary.dumps.size() > 1 ? fmt::format(", and {} more", summary.dumps.size() - 1) : ""));
  return lines;
}

std::string first_line_of(const Finding& finding) {
  const std::string place =
      finding.sites.empty() ? "ascsim" : fmt::format("{}:{}", finding.sites[0].file, finding.sites[0].line);
  return fmt::format("{}: {}: {}: {}", place, name_of(finding.severity), name_of(finding.kind), finding.headline);
}

std::string what_if_lines(const std::vector<WhatIf>& rows) {
  std::string text = rows.empty() ? "" : "with one resource doubled\n";
  for (const WhatIf& row : rows)
    text += fmt::format("  {:<8}{:9.2f} us {:+6.1f}%\n", row.resource, row.time_us, 0 - 100 * row.gain);
  return text;
}

}  // namespace

std::string format_summary(const Summary& summary) {
  const RunFacts& facts = summary.facts;
  const Timing& timing = summary.timing;
  const size_t launches = summary.launches.size();
  std::string text = fmt::format("{} on {}: {}\n", facts.kernel, summary.chip.name,
                                 facts.params.empty() ? fmt::format("{} launch{}", launches, launches == 1 ? "" : "es")
                                                      : spell_settings(facts.params));
  if (const Params overrides = summary.chip_overrides(); !overrides.empty())
    text += fmt::format("  chip    {}\n", spell_settings(overrides));
  text += fmt::format("  time    {:.2f} us ({} cycles, {}, {})\n", timing.time_us, timing.cycles.count(),
                      plural(timing.blocks, "block"), plural(timing.instructions, "instruction"));
  text += model_lines(summary);
  if (summary.tflops > 0)
    text += fmt::format("  rate    {:.2f} TFLOPS{}{}\n", summary.tflops, summary.remark.empty() ? "" : "; ",
                        summary.remark);
  text += fmt::format("  memory  {}\n", memory_line(summary.memory, summary.options.l2_start()));
  text += fmt::format("  check   {}\n", check_line(facts.check));
  text += labelled("where", facts.check.where);
  text += labelled("dumps", dump_lines(summary));
  text += fmt::format("  found   {}\n", findings_line(summary));
  text += busy_lines(summary) + format_automatic(summary.automatic, timing.time_us, summary.own_flags_time_us);
  if (std::ranges::count(summary.files, kTimelineFile) > 0)
    text +=
        (std::ostringstream() << std::ifstream(std::filesystem::path(summary.folder) / kTimelineFile).rdbuf()).str();
  if (!summary.files.empty()) text += fmt::format("wrote {} in {}\n", fmt::join(summary.files, ", "), summary.folder);
  if (!summary.trace_note.empty()) text += fmt::format("the trace {}\n", summary.trace_note);
  text += what_if_lines(summary.what_if);
  if (!summary.verdict.lines.empty()) text += "verdict\n";
  for (const std::string& line : summary.verdict.lines) text += fmt::format("  {}\n", printable(line));
  return text;
}

std::string format_findings(std::span<const Finding> findings, bool spells_out_advice) {
  std::string text;
  std::map<FindingKind, std::vector<const Finding*>> advice;
  for (const Finding& finding : findings) {
    if (finding.severity == Severity::Advice && !spells_out_advice) {
      advice[finding.kind].push_back(&finding);
      continue;
    }
    text += fmt::format("{}{}\n", first_line_of(finding),
                        finding.count > 1 ? fmt::format(" ({} times)", finding.count) : "");
    for (const FindingSite& site : finding.sites) text += format_site(site);
    if (finding.timing) text += fmt::format("  {}\n", finding.timing->sentence());
    text += fmt::format("  fix: {}\n", finding.fix);
  }
  for (const auto& [kind, all] : advice) {
    text += fmt::format("{} (--advice shows {})\n", first_line_of(*all.front()),
                        all.size() == 1 ? "the fix" : fmt::format("all {}", all.size()));
  }
  return text;
}

}  // namespace ascsim::sim

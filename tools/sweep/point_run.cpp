#include "tools/sweep/point_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "isa/errors.hpp"
#include "sim/exit_status.hpp"
#include "tools/compiler/workshop.hpp"
#include "tools/sweep/point_keys.hpp"

namespace ascsim::sweep {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;
using compiler::operator+;
using sim::ExitStatus;

constexpr size_t kLongestReason = 400;

struct Run {
  Result result;
  bool has_error_finding = false;
};

bool mentions(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

std::string first_line(const std::string& text) { return text.substr(0, std::min(text.find('\n'), kLongestReason)); }

// The compiler's first error says more than ascsim's "g++ failed" after it.
std::string complaint_in(const std::string& log) {
  std::string own, compilers;
  std::istringstream lines(log);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("ascsim: ")) {
      own = line.substr(std::strlen("ascsim: "));
    } else if (compilers.empty() && (mentions(line, "undefined reference") || mentions(line, " error: "))) {
      compilers = line;
    }
  }
  return first_line(!compilers.empty() && own.ends_with(" failed") ? compilers : own);
}

// Several cases, or several processes of a program, have a folder each.
std::vector<Json> summaries_in(const fs::path& folder) {
  std::error_code missing;
  std::set<fs::path> folders(fs::directory_iterator(folder, missing), {});
  // What an interrupted run left is no part of a later one that went to its end.
  if (fs::last_write_time(folder / "interrupted/summary.json", missing) <
      fs::last_write_time(folder / "summary.json", missing))
    folders.erase(folder / "interrupted");
  folders.insert(folder);
  std::vector<Json> summaries;
  for (const fs::path& one : folders) {
    if (fs::exists(one / "summary.json", missing))
      summaries.push_back(Json::parse(compiler::read_text(one / "summary.json")));
  }
  return summaries;
}

void add_figures(Result& result, const Json& summary) {
  const auto add = [&](const std::string& column, const Json& figure) {
    result.figures[column] += figure.get<double>();
  };
  const double time = summary.at("time_us"), rate = summary.at("tflops"), before = result.time_us;
  result.time_us += time;
  if (time > 0) result.figures["tflops"] = (result.figures["tflops"] * before + rate * time) / result.time_us;
  for (const char* name : {"cycles", "event_us", "blocks", "instructions"}) add(name, summary.at(name));
  for (const auto& pipe : summary.at("pipes").items()) add(pipe.key() + "_busy_us", pipe.value().at("busy_us"));
  const Json& memory = summary.at("memory");
  for (const char* name : {"hbm_read_bytes", "hbm_write_bytes"}) add(name, memory.at(name));
  for (const auto& path : memory.at("path_bytes").items()) {
    if (path.key().starts_with("gm_to_")) add("gm_read_bytes", path.value());
    if (path.key().ends_with("_to_gm")) add("gm_write_bytes", path.value());
  }
}

std::string describe(const Json& finding) {
  std::string text = fmt::format("{}: {}", finding.at("kind").get<std::string>(), first_line(finding.at("message")));
  if (const Json& sites = finding.at("sites"); !sites.empty())
    text += fmt::format(" ({}:{})", sites[0].at("file").get<std::string>(), sites[0].at("line").get<int>());
  return text;
}

// Empty if there is none.
std::string first_finding(const std::vector<Json>& summaries, std::string_view severity) {
  for (const Json& summary : summaries) {
    for (const Json& finding : summary.at("findings")) {
      if (finding.at("severity").get<std::string>() == severity) return describe(finding);
    }
  }
  return "";
}

Run explain_failure(const std::vector<Json>& summaries, const std::string& complaint) {
  if (const std::string error = first_finding(summaries, "error"); !error.empty())
    return {.result = {Status::Failed, error}, .has_error_finding = true};
  for (const Json& summary : summaries) {
    if (summary.at("check").at("status") != "fail") continue;
    const std::string detail = first_line(summary.at("check").at("detail"));
    // Whoever stopped the program, such as a batch system, has not shown the kernel to be wrong.
    for (const int signal : {SIGKILL, SIGTERM, SIGINT, SIGHUP}) {
      if (mentions(detail, fmt::format("killed ({})", strsignal(signal)))) return {{Status::Error, detail}};
    }
    return {{Status::Failed, "the check of the values failed: " + detail}};
  }
  const std::string warning = first_finding(summaries, "warning");
  return {{Status::Failed, !complaint.empty() ? complaint : !warning.empty() ? warning : "the kernel is at fault"}};
}

Run read_run(const compiler::Ending& ending, const std::string& complaint, const fs::path& folder) {
  if (ending.signal != 0)
    return {{Status::Error, fmt::format("its process was killed ({})", strsignal(ending.signal))}};
  const auto status = static_cast<ExitStatus>(ending.status);
  if (status == ExitStatus::BadRequest) return {{Status::Invalid, complaint}};
  if (status > ExitStatus::BadRequest)
    return {{Status::Error, complaint.empty() ? fmt::format("its exit status was {}", ending.status) : complaint}};

  const std::vector<Json> summaries = summaries_in(folder);
  if (status == ExitStatus::KernelFault) return explain_failure(summaries, complaint);
  Result result{.values_pass = true, .sync_was_checked = true};
  for (const Json& summary : summaries) {
    add_figures(result, summary);
    result.values_pass &= summary.at("check").at("status") == "pass";
    result.sync_was_checked &= summary.at("checks").at("enabled").get<bool>();
  }
  return {result.time_us > 0 ? result : Result{Status::Invalid, "it launched no kernel"}};
}

Run run(const Request& request, size_t point, const Command& options, fs::path folder) {
  std::ostringstream no_messages;
  compiler::Workshop scratch(no_messages);
  if (folder.empty()) folder = scratch.file("");
  const fs::path log = scratch.file(".log");
  const Command words = request.grid.words_at(point, options + Command{"--out=" + folder.string()});
  const compiler::Ending ending = compiler::run_program(Command{ascsim_program(), "run"} + words, {.output_file = log});
  try {
    return read_run(ending, complaint_in(compiler::read_text(log)), folder);
  } catch (const Json::exception& error) {
    return {{Status::Error, first_line(fmt::format("its summary.json cannot be read: {}", error.what()))}};
  }
}

// ascsim names the option when scalar code reads a value, or an input is given. Host code can also trip on the missing
// values, which leaves a failure without a finding.
bool needs_values(const Run& timed) {
  const Result& result = timed.result;
  return result.status == Status::Invalid ? mentions(result.reason, "--timing-only")
                                          : result.status == Status::Failed && !timed.has_error_finding;
}

}  // namespace

Result time_point(const Request& request, size_t point) {
  if (!request.may_compute_values) return check_point(request, point);
  const Run timed = run(request, point, {"--timing-only", "--no-trace"}, {});
  return needs_values(timed) ? check_point(request, point) : timed.result;
}

Result check_point(const Request& request, size_t point, const fs::path& folder) {
  Result result = run(request, point, folder.empty() ? Command{"--no-trace"} : request.winner_options, folder).result;
  result.is_full_run = true;
  return result;
}

}  // namespace ascsim::sweep

#include "sim/files/results.hpp"

#include <unistd.h>

#include <fstream>
#include <sstream>

#include "models/host_threads.hpp"
#include "sim/files/gzip.hpp"
#include "sim/files/profiler_csv.hpp"
#include "sim/files/staging.hpp"
#include "sim/interruption.hpp"
#include "sim/terminal_width.hpp"
#include "traces/chrome_trace.hpp"
#include "traces/pictures/pictures.hpp"
#include "traces/report/report.hpp"
#include "traces/timeline_builder.hpp"

namespace ascsim::sim {
namespace {

constexpr std::string_view kSummary = "summary.json", kReport = "report.html", kPipeline = "pipeline.svg";
constexpr std::string_view kOpSummary = "op_summary.csv", kPipeUtilization = "PipeUtilization.csv";

std::string_view trace_name(const ResultOptions& options) { return options.gzip ? "trace.json.gz" : "trace.json"; }

traces::Recording::FindTensor tensor_finder(const DeviceMemory& memory) {
  return [&memory](int64_t address) {
    const DeviceMemory::Allocation* tensor = memory.holding(address);
    return tensor == nullptr ? traces::TensorPlace{} : traces::TensorPlace{tensor->name, address - tensor->address};
  };
}

}  // namespace

std::vector<std::string> ResultOptions::file_names() const {
  std::vector<std::string> names = {std::string(kSummary)};
  if (trace) names.insert(names.end(), {std::string(kReport), std::string(trace_name(*this))});
  if (svg) names.emplace_back(kPipeline);
  if (timeline) names.emplace_back(kTimelineFile);
  names.insert(names.end(), {std::string(kOpSummary), std::string(kPipeUtilization)});
  return names;
}

Results::Results(std::filesystem::path folder, Session& session, ResultOptions options)
    : folder_(std::move(folder)),
      session_(session),
      options_(std::move(options)),
      probe_(folder_ / kSummary),  // never committed: it only shows that the folder can be written
      recording_(options_.choice, tensor_finder(session.memory())) {
  if (options_.trace || options_.svg || options_.timeline) session.listen(recording_);
}

void Results::commit(Json& summary) {
  if (const std::string note = recording_.note(session_.chip().clock_mhz); !note.empty()) summary["trace_note"] = note;
  summary["trace_file"] = options_.trace ? trace_name(options_) : "";
  const std::string summary_text = to_text(summary);

  const Staging staging(folder_of_result(folder_, summary));
  std::deque<OutputFile> files;
  const auto add = [&](std::string_view name) -> OutputFile& { return files.emplace_back(staging.path() / name); };
  add(kSummary).write(summary_text);
  add(kOpSummary).write(op_summary_csv(session_));
  add(kPipeUtilization).write(pipe_utilization_csv(session_));
  OutputFile* const trace = options_.trace ? &add(trace_name(options_)) : nullptr;
  const std::vector<Finding> findings = session_.findings();
  models::ParallelWork tracing(options_.trace ? 1 : 0, [&](size_t) { write_trace(*trace, findings); });
  const traces::Timeline drawn = timeline();
  if (options_.trace) add(kReport).write(traces::render_report(drawn, summary_text));
  tracing.finish();
  if (options_.svg) {
    const traces::Panel panel{summary["kernel"].get<std::string>() + " on " + session_.chip().name, &drawn};
    add(kPipeline).write(traces::draw_pipeline({&panel, 1}));
  }
  if (options_.timeline) {
    const int first = drawn.tracks.empty() ? 0 : drawn.tracks.front().core.ai_core;
    const int columns = terminal_columns(STDERR_FILENO, /*without_terminal=*/120);
    add(kTimelineFile).write(traces::draw_in_terminal(drawn, first, columns));
  }
  for (OutputFile& file : files) file.commit();
  staging.publish();
}

void Results::write_trace(OutputFile& file, const std::vector<Finding>& findings) const {
  std::optional<Gzip> gzip;
  if (options_.gzip) gzip.emplace(file);
  traces::ChromeTrace trace(recording_, session_.chip().clock_mhz,
                            [&](std::string_view bytes) { gzip ? gzip->write(bytes) : file.write(bytes); });
  for (const LaunchRecord& launch : session_.launches()) {
    if (shows_launches_) trace.add_launch(launch.kernel, launch.begin, launch.begin + launch.duration);
  }
  for (const Finding& finding : findings) {
    for (const FindingMark& mark : finding.marks)
      trace.add_finding(mark.id, mark.time, name_of(finding.kind), name_of(finding.severity), finding.message());
  }
  trace.finish();
  if (gzip) gzip->finish();
}

traces::Timeline Results::timeline() const {
  const std::vector<LaunchRecord>& launches = session_.launches();
  traces::Timeline timeline =
      build_timeline(recording_, session_.chip().clock_mhz,
                     launches.empty() ? Cycles(0) : launches.back().begin + launches.back().duration);
  timeline.capacity = session_.chip().capacity;
  std::set<std::string> files;
  for (const auto& [call, totals] : session_.profile().calls()) files.insert(call.file);
  for (const std::string& file : files) {
    if (!session_.source(file).empty()) timeline.sources.push_back({file, session_.source(file)});
  }
  return timeline;
}

void replace_summary(const std::filesystem::path& folder, const Json& summary, const ResultOptions& options) {
  const std::string text = to_text(summary);
  const Staging staging(folder);
  // The folder may have gone to another run since. No two take the same nanoseconds on the host.
  const Json present = Json::parse(std::ifstream(folder / kSummary), nullptr, /*allow_exceptions=*/false);
  if (present.contains("host") && present["host"] != summary["host"]) return;
  if (std::ifstream report(folder / kReport); options.trace && report) {
    write_file(staging.path() / kReport, traces::with_summary((std::ostringstream() << report.rdbuf()).str(), text));
  }
  write_file(staging.path() / kSummary, text);
  staging.publish();
}

}  // namespace ascsim::sim

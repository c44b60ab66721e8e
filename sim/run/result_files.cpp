#include "sim/run/result_files.hpp"

#include <unistd.h>

#include <fstream>
#include <sstream>

#include "sim/files/gzip.hpp"
#include "sim/files/output_file.hpp"
#include "sim/files/profiler_csv.hpp"
#include "sim/host_threads.hpp"
#include "sim/run/sarif.hpp"
#include "sim/run/summary_json.hpp"
#include "sim/terminal_width.hpp"
#include "traces/chrome_trace.hpp"
#include "traces/pictures/pictures.hpp"
#include "traces/report/report.hpp"
#include "traces/timeline_builder.hpp"

namespace ascsim::sim {
namespace {

constexpr std::string_view kSummary = "summary.json", kReport = "report.html", kPipeline = "pipeline.svg";
constexpr std::string_view kOpSummary = "op_summary.csv", kPipeUtilization = "PipeUtilization.csv";
constexpr std::string_view kSarif = "findings.sarif";

void write_trace(OutputFile& file, const RunRecord& record, bool shows_launches) {
  std::optional<Gzip> gzip;
  if (record.options.trace_gzip) gzip.emplace(file);
  traces::ChromeTrace trace(*record.recording, record.chip.clock_mhz,
                            [&](std::string_view bytes) { gzip ? gzip->write(bytes) : file.write(bytes); });
  for (const traces::LaunchRecord& launch : record.launches) {
    if (shows_launches) trace.add_launch(launch.kernel, launch.begin, launch.begin + launch.duration);
  }
  for (const Finding& finding : record.findings) {
    for (const FindingMark& mark : finding.marks)
      trace.add_finding(mark.id, mark.time, name_of(finding.kind), name_of(finding.severity), finding.message());
  }
  trace.finish();
  if (gzip) gzip->finish();
  file.commit();
}

traces::Timeline timeline_of(const RunRecord& record) {
  const auto& launches = record.launches;
  traces::Timeline timeline =
      build_timeline(*record.recording, record.chip.clock_mhz,
                     launches.empty() ? models::Cycles(0) : launches.back().begin + launches.back().duration);
  timeline.capacity = record.chip.capacity;
  timeline.callers = record.times.callers;
  for (const auto& [file, lines] : record.sources) {
    if (!lines.empty()) timeline.sources.push_back({file, lines});
  }
  return timeline;
}

void write_drawings(const RunRecord& record, const Summary& summary, const std::string& summary_text,
                    const std::filesystem::path& folder) {
  const RunOptions& options = record.options;
  ParallelWork tracing(options.no_trace ? 0 : 1, [&](size_t) {
    OutputFile file(folder / trace_file_name(options));
    write_trace(file, record, summary.facts.is_program);
  });
  const traces::Timeline timeline = timeline_of(record);
  if (!options.no_trace) write_file(folder / kReport, traces::render_report(timeline, summary_text));
  tracing.finish();
  if (options.svg) {
    const traces::Panel panel{summary.facts.kernel + " on " + record.chip.name, &timeline};
    write_file(folder / kPipeline, traces::draw_pipeline({&panel, 1}));
  }
  if (options.timeline) {
    const int first = timeline.tracks.empty() ? 0 : timeline.tracks.front().core.ai_core;
    const int columns = terminal_columns(STDERR_FILENO, /*without_terminal=*/120);
    write_file(folder / kTimelineFile, traces::draw_in_terminal(timeline, first, columns));
  }
}

}  // namespace

std::string trace_file_name(const RunOptions& options) {
  return options.no_trace ? "" : options.trace_gzip ? "trace.json.gz" : "trace.json";
}

Words result_file_names(const RunOptions& options) {
  Words names = {std::string(kSummary)};
  if (!options.no_trace) names.insert(names.end(), {std::string(kReport), trace_file_name(options)});
  if (options.svg) names.emplace_back(kPipeline);
  if (options.timeline) names.emplace_back(kTimelineFile);
  names.insert(names.end(), {std::string(kOpSummary), std::string(kPipeUtilization), std::string(kSarif)});
  return names;
}

void publish_result(const RunRecord& record, Summary& summary, const Staging& staging) {
  const Words names = result_file_names(record.options);
  summary.files.insert(summary.files.begin(), names.begin(), names.end());
  summary.folder = staging.folder();
  const std::string text = to_json_text(summary);
  write_file(staging.path() / kSummary, text);
  write_file(staging.path() / kOpSummary, op_summary_csv(record.chip, record.launches));
  write_file(staging.path() / kPipeUtilization, pipe_utilization_csv(record.chip, record.launches));
  write_file(staging.path() / kSarif, to_sarif(record.findings));
  if (record.recording) write_drawings(record, summary, text, staging.path());
  staging.publish();
}

}  // namespace ascsim::sim

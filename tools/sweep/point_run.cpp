#include "tools/sweep/point_run.hpp"

#include <fmt/format.h>

#include "tools/run/request_words.hpp"
#include "tools/run/worker.hpp"

namespace ascsim::sweep {
namespace {

using sim::Severity;
using sim::Summary;

constexpr size_t kLongestReason = 400;

Result without_time(Status status, const std::string& reason) {
  return {status, reason.substr(0, std::min(reason.find('\n'), kLongestReason))};
}

Result refused(const sim::Failure& failure) {
  return without_time(failure.status == sim::ExitStatus::BadRequest ? Status::Invalid : Status::Error,
                      failure.cause.empty() ? failure.message : failure.cause);
}

void add_figures(Result& result, const Summary& summary) {
  const sim::Timing& timing = summary.timing;
  std::map<std::string, double>& figures = result.figures;
  const double before = std::exchange(result.time_us, result.time_us + timing.time_us);
  if (timing.time_us > 0)
    figures["tflops"] = (figures["tflops"] * before + summary.tflops * timing.time_us) / result.time_us;
  figures["cycles"] += timing.cycles.real();
  figures["event_us"] += timing.event_us;
  figures["blocks"] += static_cast<double>(timing.blocks);
  figures["instructions"] += static_cast<double>(timing.instructions);
  for (const auto& [pipe, times] : summary.pipes) figures[fmt::format("{}_busy_us", name_of(pipe))] += times.busy_us;
  figures["gm_read_bytes"] += summary.memory.gm_read().real();
  figures["gm_write_bytes"] += summary.memory.gm_written().real();
  figures["hbm_read_bytes"] += summary.memory.traffic.from_hbm.real();
  figures["hbm_write_bytes"] += summary.memory.traffic.to_hbm.real();
}

// Null if there is none.
const sim::Finding* first_error(const sim::Result& run) {
  for (const Summary& summary : run.summaries) {
    if (summary.count(Severity::Error) > 0) return &summary.findings.front();
  }
  return nullptr;
}

Result judge(const sim::Result& run) {
  if (run.failure) return refused(*run.failure);
  if (const sim::Finding* error = first_error(run)) {
    Result result = without_time(Status::Failed, fmt::format("{}: {}", name_of(error->kind), error->headline));
    if (!error->sites.empty()) result.reason += fmt::format(" ({}:{})", error->sites[0].file, error->sites[0].line);
    return result;
  }
  Result result{.values_pass = true, .sync_was_checked = true};
  // Several cases, or several processes of a program, add up.
  for (const Summary& summary : run.summaries) {
    const sim::CheckResult& check = summary.facts.check;
    // Whoever stopped the program, such as a batch system, has not shown the kernel to be wrong.
    if (summary.facts.was_interrupted) return without_time(Status::Error, check.detail);
    if (summary.is_at_fault()) return without_time(Status::Failed, "the check of the values failed: " + check.detail);
    add_figures(result, summary);
    result.values_pass &= check.status == sim::CheckStatus::Pass;
    result.is_judged_by_program = summary.facts.is_program;
    result.sync_was_checked &= !summary.options.no_checks;
  }
  return result.time_us > 0 ? result : without_time(Status::Invalid, "it launched no kernel");
}

// Host code can trip on the missing values too, which leaves a failure without a finding.
bool needs_values(const sim::Result& timed) {
  return timed.failed_by(RequestError::Kind::NeedsValues) ||
         (judge(timed).status == Status::Failed && first_error(timed) == nullptr);
}

Result run_in_full(const sim::Request& run, const Workplace& place) {
  Result result = judge(runner::run_apart(run, place.surroundings, place.scratch));
  result.is_full_run = true;
  return result;
}

// Gives `step` the point's request, which writes no file.
template <typename Step>
Result with_request(const Request& request, size_t point, Step step) {
  sim::Request run;
  try {
    const Command words = request.grid.words_at(point);
    run = request.grid.runs_a_command() ? runner::parse_exec(words) : runner::parse_run(words);
  } catch (const RequestError& error) {
    // No value mends an unknown name, so the other points need not be tried.
    if (error.kind() == RequestError::Kind::UnknownName) throw;
    return refused(sim::Failure::of(error));
  }
  run.options = run.options.without_output();
  run.writes_files = false;
  return step(run);
}

}  // namespace

Result time_point(const Request& request, size_t point, const Workplace& place) {
  return with_request(request, point, [&](const sim::Request& run) {
    if (run.options.timing_only) return run_in_full(run, place);
    sim::Request timing = run;
    timing.options.timing_only = true;
    const sim::Result timed = runner::run_apart(timing, place.surroundings, place.scratch);
    return needs_values(timed) ? run_in_full(run, place) : judge(timed);
  });
}

Result check_point(const Request& request, size_t point, const Workplace& place, const std::filesystem::path& folder) {
  return with_request(request, point, [&](sim::Request& run) {
    if (!folder.empty()) {
      run.options = run.options.with_output_of(request.winner_options);
      run.options.out = folder;
      run.writes_files = true;
    }
    return run_in_full(run, place);
  });
}

}  // namespace ascsim::sweep

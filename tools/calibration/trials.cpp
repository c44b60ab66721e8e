#include "tools/calibration/trials.hpp"

#include <fmt/format.h>

#include "sim/host_threads.hpp"
#include "sim/run/terminal_summary.hpp"
#include "tools/run/request_words.hpp"
#include "tools/run/worker.hpp"

namespace ascsim::calibration {
namespace {

sim::Request request_for(const Trial& trial) {
  const Measurement& row = *trial.measurement;
  sim::Words words = row.run;
  if (trial.is_quick) words.insert(std::ranges::find(words, "--"), row.quick.begin(), row.quick.end());
  sim::Request request = runner::parse_run(words);
  request.writes_files = false;
  sim::RunOptions& options = request.options = request.options.without_output();
  options.chip = row.chip;
  options.no_checks = true;
  for (const auto& [key, value] : trial.figures) options.set.push_back(fmt::format("{}={}", key, value));
  return request;
}

const sim::Summary& only_summary_of(const sim::Result& result) {
  if (const auto& failure = result.failure)
    throw RequestError(failure->cause.empty() ? failure->message : failure->cause);
  for (const sim::Summary& summary : result.summaries) {
    if (summary.count(sim::Severity::Error) > 0) throw RequestError(sim::format_findings({summary.findings.data(), 1}));
    if (summary.is_at_fault()) throw RequestError("its values are wrong: " + summary.facts.check.detail);
  }
  if (result.summaries.size() != 1) throw RequestError("a measurement must be one run of one process");
  return result.summaries.front();
}

Simulated measure(const sim::Summary& summary, const Measurement& row) {
  const sim::Timing& timing = summary.timing;
  const double scaled = timing.launch_us + (timing.time_us - timing.launch_us) * row.scale;
  const double vector = summary.pipes.at(isa::Pipe::Vector).busy_us * row.scale;
  const std::array values = {scaled, scaled + timing.event_us - timing.time_us, vector,
                             vector * timing.cycles.real() / timing.time_us};
  Simulated simulated{values[static_cast<size_t>(row.metric)]};
  if (simulated.value <= 0) throw RequestError("the run takes no time by this metric");
  const bool has_cube = summary.cores.contains(isa::CoreKind::Cube);
  const sim::CoreKindTimes& cores = summary.cores.at(has_cube ? isa::CoreKind::Cube : isa::CoreKind::Vector);
  for (const auto& [pipe, times] : cores.pipes) {
    const auto* const profiled = std::ranges::find(kProfiledPipes, name_of(pipe));
    if (profiled != kProfiledPipes.end())
      simulated.busy[static_cast<size_t>(profiled - kProfiledPipes.begin())] = 100 * times.busy_us / cores.time_us;
  }
  return simulated;
}

}  // namespace

std::vector<Simulated> run_trials(std::span<const Trial> trials) {
  std::vector<Simulated> results(trials.size());
  const auto run_one = [&](size_t index) {
    const Measurement& row = *trials[index].measurement;
    try {
      results[index] = measure(only_summary_of(runner::run_apart(request_for(trials[index]))), row);
    } catch (const RequestError& error) {
      throw RequestError(fmt::format("{} '{}' cannot run: {}", row.family, row.name, error.what()));
    }
  };
  sim::in_parallel(trials.size(), run_one, sim::usable_processors());
  return results;
}

}  // namespace ascsim::calibration

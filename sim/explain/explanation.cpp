#include "sim/explain/explanation.hpp"

#include <algorithm>
#include <functional>

#include "sim/explain/line_times.hpp"
#include "sim/explain/slow_lines.hpp"

namespace ascsim::sim {
namespace {

using Kind = models::Activity::Kind;
using models::Cycles;
using traces::CallSite;
using traces::LaunchOutcome;
using traces::LaunchRecord;

void add_stages_and_library(const Evidence& run, Explanation& explanation) {
  const models::ChipSpec& chip = run.chip;
  for (const auto& [call, totals] : run.times.calls) {
    if (call.is_in_library) explanation.in_library = 0;
    if (!call.stage.empty()) explanation.stages[call.stage].busy += totals.busy_cycles / chip.clock_mhz;
  }
  for (const auto& [call, cycles] : run.times.critical_path) {
    const double time = chip.microseconds(cycles);
    if (call.is_in_library) explanation.in_library = explanation.in_library.value_or(0) + time;
    if (!call.stage.empty()) explanation.stages[call.stage].critical += time;
  }
}

PathPart part_by_pipe(const CallSite& call) {
  return {.name = std::string(part_of_path(call)),
          .pipe = call.kind == Kind::Pipe ? std::optional(call.pipe) : std::nullopt};
}

PathPart part_by_resource(const CallSite& call) {
  if (call.limit == models::Limit::Own) return part_by_pipe(call);
  return {.name = call.limit == models::Limit::L2 ? "l2" : "hbm"};
}

// A call's own figure is that of its pipe, but the path may only pass through its issue, its flag or a shared
// bandwidth.
std::string figure_behind(const CallSite& call) {
  if (call.limit != models::Limit::Own) return call.limit == models::Limit::L2 ? "l2.gb_per_s" : "hbm.gb_per_s";
  if (call.kind == Kind::Flag) return "sync.flag_cycles";
  const bool is_issue = call.kind == Kind::Pipe && call.pipe == isa::Pipe::Scalar &&
                        !call.figure.starts_with("scalar.") && !call.figure.starts_with("l2.");
  return is_issue ? "scalar.issue_cycles" : call.figure;
}

std::vector<PathPart> critical_parts(const Evidence& run, const std::function<PathPart(const CallSite&)>& part_of) {
  std::map<std::string, std::pair<PathPart, std::array<Cycles, 2>>> sums;
  for (const auto& [call, cycles] : run.times.critical_path) {
    const PathPart part = part_of(call);
    sums[part.name].first = part;
    sums[part.name].second[isa::index_of(call.core)] += cycles;
  }
  std::vector<PathPart> parts;
  for (const auto& [name, sum] : sums) {
    const auto& [part, by_core] = sum;
    parts.push_back({name, run.chip.microseconds(by_core[0] + by_core[1]), part.pipe,
                     by_core[0] >= by_core[1] ? isa::CoreKind::Cube : isa::CoreKind::Vector});
  }
  std::ranges::stable_sort(parts, std::greater(), &PathPart::time);
  return parts;
}

Roofline roofline_of(const Evidence& run) {
  const models::ChipSpec& chip = run.chip;
  // A product of two fractals has 16 x 16 results, each over 32 bytes of elements.
  const auto flops_per_us = [&](size_t width) {
    return 2.0 * isa::kFractalLines * isa::kFractalLines * static_cast<double>(2 * isa::kBlockBytes >> width) /
           chip.cube.cycles_per_fractal[std::max<size_t>(width, 1) - 1] * chip.cores * chip.clock_mhz;
  };
  Roofline roofline;
  models::Traffic traffic;
  double multiplying = 0;
  for (const LaunchRecord& launch : run.launches) {
    traffic += launch.usage.traffic();
    roofline.flops += static_cast<double>(launch.usage.flops());
    for (size_t width = 0; width < launch.usage.flops_by_width().size(); ++width)
      multiplying += static_cast<double>(launch.usage.flops_by_width()[width]) / flops_per_us(width);
    for (auto path = isa::Path{}; crosses_global_memory(path); path = static_cast<isa::Path>(isa::index_of(path) + 1))
      roofline.gm_bytes += launch.usage.bytes_on(path).real();
  }
  roofline.hbm_bytes = (traffic.from_hbm + traffic.to_hbm).real();
  roofline.peak_tflops = (multiplying > 0 ? roofline.flops / multiplying : flops_per_us(2)) / 1e6;

  const double l2_rate = chip.l2.gb_per_s * 1e3, hbm_rate = chip.hbm.gb_per_s * 1e3;
  std::tie(roofline.floor, roofline.roof) = std::max<std::pair<double, std::string_view>>(
      {{multiplying, "cube"}, {roofline.gm_bytes / l2_rate, "l2"}, {roofline.hbm_bytes / hbm_rate, "hbm"}});
  return roofline;
}

}  // namespace

Explanation explain(const Evidence& run) {
  const models::ChipSpec& chip = run.chip;
  Explanation explanation{
      .time = chip.microseconds(duration_of(run.launches)),
      .launch = chip.microseconds(std::ssize(run.launches) * chip.launch_cycles()),
      .has_hung = std::ranges::any_of(run.launches,
                                      [](const LaunchRecord& launch) { return launch.outcome >= LaunchOutcome::Hung; }),
      .critical_by_pipe = critical_parts(run, part_by_pipe),
      .critical_by_resource = critical_parts(run, part_by_resource)};
  explanation.critical_by_assumption =
      critical_parts(run, [](const CallSite& call) { return PathPart{.name = figure_behind(call)}; });
  std::erase_if(explanation.critical_by_assumption, [&](const PathPart& part) {
    const auto figure = chip.figures.find(part.name);
    return figure == chip.figures.end() || figure->second.origin != models::Origin::Assumed;
  });
  explanation.critical_lines = lines_on_critical_path(run);
  explanation.lines = all_lines(run);
  explanation.slow_lines = find_slow_lines(run, explanation.time - explanation.launch);
  add_stages_and_library(run, explanation);
  for (const auto& [awaited, totals] : run.times.waits)
    explanation.waits.push_back({awaited, totals.count, totals.waiting_cycles / chip.clock_mhz});
  std::ranges::stable_sort(explanation.waits, std::greater(), &WaitTimes::waiting);
  explanation.roofline = roofline_of(run);
  for (const LaunchRecord& launch : run.launches) {
    for (const auto& [id, totals] : launch.usage.cores()) {
      CoreTimes& core = explanation.cores[id];
      if (core.blocks == 0) core.start = chip.microseconds(totals.start);
      core.end = chip.microseconds(totals.end);
      core.blocks += totals.blocks;
      core.in_blocks += chip.microseconds(totals.in_blocks);
      for (size_t pipe = 0; pipe < core.busy.size(); ++pipe)
        core.busy[pipe] += chip.microseconds(totals.pipes[pipe].busy);
    }
  }
  return explanation;
}

}  // namespace ascsim::sim

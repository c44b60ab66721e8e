#include "sim/run/summary.hpp"

#include <algorithm>

#include "sim/run/dump_files.hpp"
#include "traces/recording.hpp"

namespace ascsim::sim {
namespace {

using isa::CoreKind;
using models::Cycles;
using traces::Launches;
using traces::LaunchRecord;

// Within a launch, the mean over the cores of `kinds` that ran and have the pipe; over launches, the sum.
PipeTimes pipe_times(const models::ChipSpec& chip, Launches launches, std::initializer_list<CoreKind> kinds,
                     isa::Pipe pipe) {
  PipeTimes times{.idle_us = {{"no_block", 0}, {"no_work", 0}}};
  for (const LaunchRecord& launch : launches) {
    int64_t cores = 0;
    Cycles in_blocks;
    traces::PipeTotals totals;
    for (const CoreKind kind : kinds) {
      if (!has_pipe(kind, pipe)) continue;
      cores += launch.usage.cores_that_ran(kind);
      in_blocks += launch.usage.time_in_blocks(kind);
      totals += launch.usage.totals(kind, pipe);
    }
    const auto mean = [&](Cycles sum) {
      return chip.microseconds(sum) / static_cast<double>(std::max<int64_t>(cores, 1));
    };
    Cycles unused = in_blocks - totals.busy;
    times.busy_us += mean(totals.busy);
    for (const auto& [reason, cycles] : totals.stalls) {
      times.stalls_us[std::string(reason)] += mean(cycles);
      if (reason == "unit_flag") continue;
      times.idle_us[std::string(reason)] += mean(cycles);
      unused = unused - cycles;
    }
    times.idle_us["no_work"] += mean(unused);
    times.idle_us["no_block"] += chip.microseconds(launch.duration) - mean(in_blocks);
  }
  return times;
}

Timing timing_of(const models::ChipSpec& chip, Launches launches) {
  const Cycles cycles = duration_of(launches);
  Timing timing{.cycles = cycles,
                .time_us = chip.microseconds(cycles),
                .launch_us = chip.microseconds(std::ssize(launches) * chip.launch_cycles()),
                .event_us = chip.microseconds(cycles) + static_cast<double>(launches.size()) * chip.launch.gap_us};
  for (const LaunchRecord& launch : launches) {
    timing.blocks += launch.blocks;
    timing.instructions += launch.usage.instructions();
  }
  return timing;
}

// As the profiler's aic_ and aiv_ columns have it.
CoreKindTimes core_kind_times(const models::ChipSpec& chip, Launches launches, CoreKind kind) {
  CoreKindTimes times;
  for (const LaunchRecord& launch : launches) {
    const int64_t cores = launch.usage.cores_that_ran(kind);
    times.count = std::max(times.count, cores);
    if (cores > 0) times.time_us += chip.microseconds(launch.usage.time_in_blocks(kind)) / static_cast<double>(cores);
  }
  for (const isa::Pipe pipe : isa::kPipes) {
    if (has_pipe(kind, pipe)) times.pipes[pipe] = pipe_times(chip, launches, {kind}, pipe);
  }
  return times;
}

MemoryUse memory_use(Launches launches) {
  MemoryUse use;
  for (const LaunchRecord& launch : launches) {
    use.traffic += launch.usage.traffic();
    for (size_t path = 0; path < isa::kPathCount; ++path)
      use.path_bytes[path] += launch.usage.bytes_on(static_cast<isa::Path>(path));
  }
  return use;
}

isa::Bytes global_bytes(const MemoryUse& use, bool reads) {
  isa::Bytes sum;
  for (size_t index = 0; index < isa::kPathCount; ++index) {
    const auto path = static_cast<isa::Path>(index);
    if (crosses_global_memory(path) && reads_global_memory(path) == reads) sum += use.path_bytes[index];
  }
  return sum;
}

}  // namespace

std::optional<double> MemoryUse::l2_hit_rate() const {
  if (traffic.lines_read == 0) return std::nullopt;
  return 1 - static_cast<double>(traffic.lines_missed) / static_cast<double>(traffic.lines_read);
}

isa::Bytes MemoryUse::gm_read() const { return global_bytes(*this, true); }
isa::Bytes MemoryUse::gm_written() const { return global_bytes(*this, false); }

int64_t Summary::count(Severity severity) const { return std::ranges::count(findings, severity, &Finding::severity); }

Params Summary::chip_overrides() const {
  Params overrides;
  for (const auto& [key, figure] : chip.figures) {
    if (figure.origin == models::Origin::User) overrides.push_back({key, figure.value});
  }
  return overrides;
}

Summary summarise(const RunRecord& record, RunFacts facts) {
  const models::ChipSpec& chip = record.chip;
  Summary summary{.facts = std::move(facts),
                  .chip = chip,
                  .options = record.options,
                  .timing = timing_of(chip, record.launches),
                  .memory = memory_use(record.launches),
                  .findings = record.findings,
                  .silenced_findings = record.silenced_findings,
                  .automatic = record.automatic,
                  .explanation = explain({chip, record.launches, record.times, record.sources})};
  if (summary.timing.time_us > 0)
    summary.tflops = summary.facts.flops.value_or(summary.explanation.roofline.flops) / summary.timing.time_us / 1e6;
  for (const isa::Pipe pipe : isa::kPipes)
    summary.pipes[pipe] = pipe_times(chip, record.launches, {CoreKind::Cube, CoreKind::Vector}, pipe);
  for (const CoreKind kind : {CoreKind::Cube, CoreKind::Vector}) {
    if (CoreKindTimes times = core_kind_times(chip, record.launches, kind); times.count > 0)
      summary.cores[kind] = std::move(times);
  }
  for (const LaunchRecord& launch : record.launches)
    summary.launches.push_back({launch.kernel, timing_of(chip, {&launch, 1}), memory_use({&launch, 1})});
  if (record.recording) summary.trace_note = record.recording->note(chip.clock_mhz);
  for (const Dump& dump : record.dumps) summary.dumps.push_back(dump.facts);
  summary.dump_notes = notes_on_dumps(record);
  summary.verdict = summary.facts.was_interrupted ? judge_interrupted_run() : judge(summary.explanation, chip);
  summary.trust = trust_in(summary.explanation, chip);
  return summary;
}

}  // namespace ascsim::sim

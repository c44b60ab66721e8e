// A chip of round figures for sums by hand, and ways to read a run's times. Recalibration cannot move these tests.
#pragma once

#include <algorithm>

#include "models/chips/chip_catalog.hpp"
#include "tests/support/bench.hpp"

namespace ascsim::test {

using Settings = std::initializer_list<std::string_view>;
using Times = std::vector<int64_t>;

// At 1000 MHz a cycle is a nanosecond, and 1 GB/s is a byte a cycle.
inline models::ChipSpec round_chip(Settings changes = {}, std::string_view base = "910b1") {
  // clang-format off
  models::ChipSpec spec = chip(base, {
      "cores=24", "clock_mhz=1000", "system_counter_mhz=50",
      "launch.fixed_us=0", "launch.gap_us=0", "launch.block_dispatch_cycles=50",
      "l2.gb_per_s=8192", "l2.latency_cycles=200", "l2.write_latency_cycles=200",
      "l2.line_bytes=512", "l2.request_bytes=512", "l2.sector_bytes=1", "l2.split_bytes=0", "l2.queue_cycles=0", "l2.turn_cycles=0", "l2.fill_cycles=0", "l2.write_cost=1",
      "hbm.gb_per_s=1024", "hbm.latency_cycles=300", "hbm.write_cost=1", "hbm.queue_cycles=0",
      "launch.cold_fetch_cycles=0", "sync.ffts_interval_cycles=0", "path.gm_to_l1.fractalising_request_bytes=512",
      "scalar.operation_cycles=0", "scalar.cache_kib=0", "vector.restart_cycles=10", "l2.vector_cores_per_turn=1",
      "l1.conflict_share=0", "launch.core_interval_cycles=0", "path.gm_to_l1.fractalising_bytes_per_cycle=128",
      "path.gm_to_ub.requests_in_flight=1000", "path.gm_to_l1.requests_in_flight=1000",
      "path.ub_to_gm.requests_in_flight=1000", "path.l0c_to_gm.requests_in_flight=1000",
      "scalar.issue_cycles=2", "scalar.inner_issue_cycles=0", "scalar.memory_access_cycles=8",
      "sync.flag_cycles=10", "sync.cross_core_cycles=100",
      "cube.issue_cycles=10", "cube.drain_cycles=40",
      "cube.cycles_per_fractal_8bit=1", "cube.cycles_per_fractal_16bit=1", "cube.cycles_per_fractal_32bit=2",
      "fixpipe.elements_per_cycle=64",
      "vector.startup_cycles=10", "vector.drain_cycles=20", "vector.issue_cycles=4",
      "vector.binary.cycles_per_repeat_32bit=1", "vector.unary.cycles_per_repeat_32bit=1",
      "vector.exp.cycles_per_repeat_32bit=2", "vector.exp.cycles_per_repeat_16bit=4",
      "vector.reduce.cycles_per_repeat_32bit=7",
      "path.gm_to_ub.bytes_per_cycle=128", "path.gm_to_ub.setup_cycles=20",
      "path.gm_to_l1.bytes_per_cycle=128", "path.gm_to_l1.setup_cycles=20",
      "path.ub_to_gm.bytes_per_cycle=64", "path.ub_to_gm.setup_cycles=30",
      "path.l0c_to_gm.bytes_per_cycle=128", "path.l0c_to_gm.setup_cycles=20",
      "path.l0c_to_l1.bytes_per_cycle=128", "path.l0c_to_l1.setup_cycles=20",
      "path.l1_to_l0a.bytes_per_cycle=256", "path.l1_to_l0a.setup_cycles=30",
      "path.l1_to_l0b.bytes_per_cycle=128", "path.l1_to_l0b.setup_cycles=30",
      "queue.cube=32", "queue.vector=32", "queue.mte1=32", "queue.mte2=32", "queue.mte3=32", "queue.fixpipe=32"});
  // clang-format on
  if (spec.architecture == isa::Architecture::A2A3) {
    for (const char* off : {"vector.remask_cycles=0", "vector.write_delay_cycles=0"}) apply_setting(spec, off);
  }
  if (spec.architecture == isa::Architecture::A5) apply_setting(spec, "sync.intra_block_cycles=100");
  for (const std::string& key : models::figure_keys(spec.architecture)) {
    if (key.ends_with("deeper_by_cycles")) apply_setting(spec, key + "=0");
  }
  for (const std::string_view change : changes) apply_setting(spec, change);
  return spec;
}

inline Times times_of(const std::vector<models::Event>& events, models::Cycles models::Event::*time) {
  Times times;
  for (const models::Event& event : events) times.push_back((event.*time).count());
  return times;
}

inline Times starts(const std::vector<models::Event>& events) { return times_of(events, &models::Event::started); }
inline Times ends(const std::vector<models::Event>& events) { return times_of(events, &models::Event::end); }
inline Times stalls(const std::vector<models::Event>& events) { return times_of(events, &models::Event::stalled); }

inline std::vector<models::Event> of_kind(const Bench& bench, models::EventKind kind) {
  std::vector<models::Event> chosen = bench.events;
  std::erase_if(chosen, [&](const models::Event& event) { return event.kind != kind; });
  return chosen;
}

inline int64_t last_launch_cycles(const Bench& bench) { return bench.session.launches().back().duration.count(); }

inline bool all_equal(std::span<const float> values, float expected) {
  return std::ranges::all_of(values, [&](float value) { return value == expected; });
}

}  // namespace ascsim::test

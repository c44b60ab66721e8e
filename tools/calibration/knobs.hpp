// The figures that a fit may move, each within what is physically plausible. All others stay as they are.
#pragma once

#include <cmath>
#include <optional>
#include <string_view>

#include "ascsim/vocabulary.hpp"

namespace ascsim::calibration {

struct Knob {
  std::string_view key;
  double least;
  double most;
  std::optional<isa::Architecture> only_on = {};
  std::optional<double> of_vendor = {};

  // What one would take without any measurement.
  double guess() const { return of_vendor.value_or(std::sqrt(least * most)); }
};

inline constexpr auto kA2A3 = isa::Architecture::A2A3, kA5 = isa::Architecture::A5;

inline constexpr Knob kKnobs[] = {
    {"hbm.gb_per_s", 500, 4500},
    {"hbm.latency_cycles", 100, 1200},
    {"hbm.queue_cycles", 20, 1000},
    {"hbm.write_cost", 1, 3},
    {"l2.gb_per_s", 5000, 8000},
    {"l2.queue_cycles", 10, 400},
    {"l2.split_bytes", 16, 1024},
    {"l2.fill_cycles", 40, 300},
    {"l2.turn_cycles", 0.05, 2},
    {"l2.write_cost", 1, 2.5, kA2A3},
    {"l1.conflict_share", 0.05, 1},
    {"path.gm_to_ub.setup_cycles", 4, 60},
    {"path.gm_to_ub.requests_in_flight", 16, 256},
    {"path.gm_to_l1.requests_in_flight", 32, 256},
    {"path.gm_to_l1.fractalising_bytes_per_cycle", 64, 164},
    {"path.gm_to_l1.fractalising_request_bytes", 192, 512},
    {"scalar.memory_access_cycles", 1, 30},
    {"launch.core_interval_cycles", 10, 200},
    {"launch.cold_fetch_cycles", 30, 1500},
    {"launch.gap_us", 1, 12, kA2A3},
    {"sync.cross_core_cycles", 200, 1000, kA2A3},
    {"sync.ffts_interval_cycles", 8, 100, kA2A3},
    {"vector.sort.cycles_per_repeat_32bit", 16, 200, kA2A3, 16},
    {"vector.sort.cycles_per_repeat_16bit", 16, 200, kA2A3, 16},
    {"vector.drain_cycles", 12, 80, kA5},
    {"vector.strided_cycles_per_repeat", 1.5, 3, kA5},
};

}  // namespace ascsim::calibration

// The figures that a fit may move, each within what is physically plausible. All others stay as they are.
#pragma once

#include "ascsim/vocabulary.hpp"
#include "tools/calibration/measurement.hpp"

namespace ascsim::calibration {

struct Knob {
  std::string_view key;
  double least;
  double most;
  Stage stage;
  std::optional<isa::Architecture> only_on = {};
};

inline constexpr auto kA2A3 = isa::Architecture::A2A3, kA5 = isa::Architecture::A5;

inline constexpr Knob kKnobs[] = {
    {"hbm.gb_per_s", 500, 4500, Stage::Micro},
    {"hbm.latency_cycles", 100, 1200, Stage::Micro},
    {"hbm.write_cost", 1, 3, Stage::Micro},
    {"hbm.turnaround_bytes", 512, 16384, Stage::Micro},
    {"hbm.fractalising_cost", 1, 1.3, Stage::Micro, kA2A3},
    {"l2.gb_per_s", 4000, 8000, Stage::Micro},
    {"l2.split_bytes", 16, 1024, Stage::Micro},
    {"l2.fill_cycles", 10, 300, Stage::Micro},
    {"l2.turn_cycles", 0.05, 2, Stage::Micro},
    {"path.gm_to_ub.setup_cycles", 4, 60, Stage::Micro},
    {"path.gm_to_ub.requests_in_flight", 16, 256, Stage::Micro},
    {"path.gm_to_l1.requests_in_flight", 16, 256, Stage::Micro},
    {"path.gm_to_l1.fractalising_bytes_per_cycle", 64, 164, Stage::Micro},
    {"scalar.memory_access_cycles", 1, 30, Stage::Micro},
    {"vector.rewrite_cycles", 8, 60, Stage::Micro, kA2A3},
    {"vector.drain_cycles", 12, 80, Stage::Micro, kA5},
    {"vector.strided_cycles_per_repeat", 1.5, 3, Stage::Micro, kA5},
    {"launch.core_interval_cycles", 10, 400, Stage::Micro, kA5},
    {"launch.core_interval_cycles", 10, 400, Stage::Whole, kA2A3},
    {"launch.gap_us", 1, 12, Stage::Whole, kA2A3},
    {"sync.cross_core_cycles", 100, 1500, Stage::Whole, kA2A3},
    {"l2.write_cost", 1, 2.5, Stage::Whole, kA2A3},
    {"l2.crowding_cycles", 1, 30, Stage::Whole, kA2A3},
    {"l1.conflict_share", 0.1, 1, Stage::Whole, kA2A3},
    {"l1.conflict_share", 0.01, 1, Stage::Whole, kA5},
};

}  // namespace ascsim::calibration

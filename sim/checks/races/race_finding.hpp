// Puts a race into words.
#pragma once

#include <span>

#include "sim/checks/races/race_log.hpp"

namespace ascsim::sim {

inline bool is_on_one_core(const Race& race) {
  return race.earlier.touch.id.core == race.later.touch.id.core && race.earlier.touch.block == race.later.touch.block;
}

// The first is explained, and the lines of the others are added to it.
Finding explain_races(std::span<const Race* const> races, const DeviceMemory& memory, const FlagLedger& flags,
                      isa::Architecture architecture, const Findings& findings);

}  // namespace ascsim::sim

// When two instructions of one pipe need a barrier. A pipe starts them in order, but lets them overlap.
#pragma once

#include "models/chips/chip_spec.hpp"
#include "sim/checks/races/touch.hpp"

namespace ascsim::sim {

// Documented: the vendor asks for a barrier, but its own library does without. Neither race nor advice comes of it.
enum class Hazard : uint8_t { None, Documented, Real };

// `later` touches `region`, which overlaps that of the `earlier` touch of `entry`.
Hazard hazard_within_pipe(const TouchedRegion& entry, const Touch& earlier, const isa::Work& work,
                          const isa::Region& region, const Touch& later, const models::ChipSpec& chip);

}  // namespace ascsim::sim

// Puts into a warm L2 what a board's would hold before a launch.
#pragma once

#include "models/chips/chip_spec.hpp"
#include "sim/device_memory.hpp"
#include "sim/kernel_context/launch.hpp"

namespace ascsim::sim {

// While all of a run's data fit in L2, they are there. If those of its first launch do not, L2 holds what the same
// launch leaves in a cold one. If a later launch outgrows L2, it finds only what the launches before it left.
// `is_repeat` says that the kernel has been launched with as many blocks before. Returns false if a rehearsal was
// needed and gave no answer. Then, as for a late repeat, new lines count as being there until L2 is full.
bool warm_l2_for(const Launch& launch, size_t launches_before, bool is_repeat, const models::ChipSpec& chip,
                 DeviceMemory& memory);

}  // namespace ascsim::sim

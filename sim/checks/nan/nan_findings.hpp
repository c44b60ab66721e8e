// Puts into words what --trap-nan has found.
#pragma once

#include "sim/checks/findings.hpp"
#include "sim/checks/nan/taints.hpp"
#include "sim/device_memory.hpp"

namespace ascsim::sim {

// One finding for each line whose NaNs or infinities are left in global memory, unread, at the end of the launch.
void report_nans(const Taints& taints, int64_t launch, const DeviceMemory& memory, Findings& findings);

}  // namespace ascsim::sim

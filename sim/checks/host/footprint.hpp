#pragma once

#include "sim/device_memory.hpp"
#include "sim/operation.hpp"

namespace ascsim::sim {

// Tells the memory which bytes of it an instruction has used, for the checks of the host and its streams.
void note_footprint(const Operation& operation, DeviceMemory& memory);

}  // namespace ascsim::sim

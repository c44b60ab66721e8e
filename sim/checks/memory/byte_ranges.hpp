// Bytes of a buffer or of an allocation, in words.
#pragma once

#include "isa/machine/names.hpp"
#include "sim/device_memory.hpp"

namespace ascsim::sim {

// "UB", "global memory"
std::string_view describe_space(isa::Space space);

// "UB bytes 0 to 8192", "bytes 512 to 4224 of 'x' (8 runs of 128)"
std::string describe_bytes(const isa::Region& region, const DeviceMemory& memory);

}  // namespace ascsim::sim

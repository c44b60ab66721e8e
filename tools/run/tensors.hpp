#pragma once

#include "kernels/builtin.hpp"
#include "sim/device_memory.hpp"

namespace ascsim::runner {

// Allocates the workload's tensors. With `has_values` it also fills the inputs, from the NAME=FILE pairs or else with
// data seeded by their names, and marks the outputs as unwritten. Throws RequestError.
void prepare_tensors(kernels::Workload& workload, sim::DeviceMemory& memory, const std::vector<std::string>& inputs,
                     bool has_values);

}  // namespace ascsim::runner

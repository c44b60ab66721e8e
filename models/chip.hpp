// The simulated device. A process has one, as SystemC elaborates once; it takes on any chip's figures in turn.
#pragma once

#include "models/chip_spec.hpp"
#include "models/launch.hpp"

namespace ascsim::models {

// From here on the device is this chip, with cleared buffers.
void configure_chip(const ChipSpec& spec);

// Runs a launch to its end, or until nothing can move. Either way the device is ready for the next.
LaunchResult run_on_chip(const Launch& launch);

}  // namespace ascsim::models

// The footprint of instructions on the vector pipe or the scalar unit, as other calls meet it.
#pragma once

#include "isa/machine/part.hpp"
#include "isa/machine/pattern.hpp"

namespace ascsim::isa {

// Exact to the byte. Reading what an earlier one of them wrote is no use of a source, and each region says which
// barriers among them it lies between.
Footprint joint_footprint(std::span<const MachineInstruction> instructions, std::span<const TileOperand> tiles);

}  // namespace ascsim::isa

// Finds what an instruction's operands make it lose on a chip. No time depends on the answer; it only explains one.
#pragma once

#include "isa/machine/part.hpp"
#include "models/chips/chip_spec.hpp"
#include "models/event.hpp"

namespace ascsim::models {

// The cause that loses most, if it loses much.
Waste waste_of(const isa::Part& part, const ChipSpec& chip);

}  // namespace ascsim::models

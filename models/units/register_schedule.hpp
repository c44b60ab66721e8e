// How the 950's vector unit runs a vector function: out of order within a window, on two arithmetic units and two
// ports.
#pragma once

#include "isa/machine/function/register_work.hpp"
#include "models/chips/chip_spec.hpp"

namespace ascsim::models {

struct RegisterSchedule {
  Cycles cycles;        // until its last instruction is complete
  std::string account;  // what bounds it, and then the time of each line
};

RegisterSchedule schedule(const isa::RegisterWork& work, const ChipSpec& chip);

}  // namespace ascsim::models

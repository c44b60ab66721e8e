// How a vector call's count or mask reaches its instructions.
#pragma once

#include "ascendc/lanes.hpp"
#include "isa/ascendc/call.hpp"
#include "isa/machine/vector/instructions.hpp"

namespace ascsim::ascendc {

// Runs `body` under the call's mask, for instructions whose widest elements are of that type. On A2/A3 a count form
// leaves the mask normal and full, and a mask form leaves its own.
void under_mask(Lowering& out, const Lanes& lanes, DType widest, const std::function<void()>& body);

// In a count form, the operand's elements follow each other.
VectorOperand operand_of(Call& call, const Strided& operand, const Lanes& lanes, DType widest);

constexpr Lanes first_lanes(int64_t count, int64_t repeats = 1) {
  return {Lanes::Form::FirstOfRepeat, true, static_cast<uint64_t>(count), 0, repeats};
}

}  // namespace ascsim::ascendc

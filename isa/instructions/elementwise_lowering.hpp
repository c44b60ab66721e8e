// What the elementwise instructions become on each chip. `part` is the destination's valid region.
#pragma once

#include "isa/instructions/lowering.hpp"

namespace ascsim::isa::lower {

using Rule = Lowering(const Instruction& instruction, const Rectangle& part, Architecture architecture);

template <VectorClass Class>
Lowering single(const Instruction& instruction, const Rectangle& part, Architecture /*architecture*/) {
  return {chain(instruction, part, {{Class}})};
}

Rule mask_with_scalar, exclusive_or, shift_by_tile, prelu, divide_scalar, remainder, fmod, power, rsqrt;
Rule subtract_relu, multiply_add_relu, relu_convert;

// In place, A2/A3 multiplies by the scalar's reciprocal, as it has nowhere to spread the scalar.
bool divides_by_multiplying(const Instruction& instruction, Architecture architecture);

}  // namespace ascsim::isa::lower

// What the elementwise instructions become on each chip. `part` is the destination's valid region.
#pragma once

#include <span>

#include "isa/instructions/lowering.hpp"

namespace ascsim::isa::lower {

using Rule = Chain(const Instruction& instruction, const Rectangle& part, Architecture architecture);

template <VectorClass Class>
Chain single(const Instruction& instruction, const Rectangle& part, Architecture /*architecture*/) {
  VectorWork work = chain(instruction, part, {{Class}});
  // The slower classes leave the banks time to catch up.
  if (Class == VectorClass::Exp || Class == VectorClass::MultiplyAdd) return {work};
  const bool by_strips = goes_by_strips(work.steps[0], instruction.tiles[0].type, part);
  for (const TileOperand& tile : std::span(instruction.tiles).first(3)) {
    if (tile.rows != 0) work.steps.back().streams.push_back(stream_of(tile, by_strips));
  }
  return {work};
}

Rule mask_with_scalar, exclusive_or, shift_by_tile, prelu, divide_scalar, remainder, fmod, power, rsqrt;
Rule subtract_relu, multiply_add_relu, relu_convert;

// In place, A2/A3 multiplies by the scalar's reciprocal, as it has nowhere to spread the scalar.
bool divides_by_multiplying(const Instruction& instruction, Architecture architecture);

}  // namespace ascsim::isa::lower

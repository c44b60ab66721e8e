// How vector instructions over a rectangle break into hardware instructions and repeats.
#pragma once

#include "isa/pto/tile_geometry.hpp"

namespace ascsim::isa {

constexpr int64_t elements_per_repeat(DType type) { return kRepeatBytes / size_of(type); }

inline VectorStep step(VectorClass operation, DType type, int64_t instructions, int64_t repeats) {
  return {operation, size_of(type) <= 2, instructions, repeats};
}

// One pass over `part`: an instruction per column strip or per row, whichever are fewer.
VectorStep strided_pass(VectorClass operation, DType type, const Rectangle& part);

// The same, as a single instruction if the rows of every tile operand follow each other without a gap.
VectorStep pass(VectorClass operation, const Instruction& instruction, const Rectangle& part);

// A row-major tile under a step whose repeats go down a strip, or else along the rows.
UbStream stream_of(const TileOperand& tile, bool by_strips);

// Whether a step of pass() or strided_pass() over `part` goes down the strips.
bool goes_by_strips(const VectorStep& step, DType type, const Rectangle& part);

// A plan for the vector pipe. On A5 an instruction is one vector function, which has no barriers inside and which
// the hardware orders against the next.
Plan vector_plan(Architecture architecture, VectorWork work, std::initializer_list<Region> footprint);

}  // namespace ascsim::isa

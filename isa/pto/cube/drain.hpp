// What the moves and the store of an accumulator share.
#pragma once

#include "ascsim/cube/accumulator.hpp"
#include "isa/machine/cube/instructions.hpp"
#include "isa/pto/tile_geometry.hpp"

namespace ascsim::isa {

// Writes the register that gives the scale, and returns a move of the tile's valid part that lacks its destination.
// `first_col` is the column of the scales at which it starts.
FixPipeMove begin_drain(Lowering& out, const TileOperand& src, const TileOperand& scales, const DrainOptions& options,
                        DType to, int64_t first_col = 0);

// Sets the registers for one matrix of ND or DN.
void prepare_lines(Lowering& out, Layout layout);

}  // namespace ascsim::isa

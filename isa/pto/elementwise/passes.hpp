// How A2/A3's elementwise instructions cut up their tiles. Each pass covers the valid part of dst, and chooses its way
// by the tiles' capacities and by whether their types give the valid shape.
#pragma once

#include "isa/pto/vector/pass.hpp"

namespace ascsim::isa {

// dst = a op b.
void pass_over_tiles(Lowering& out, VectorOpcode opcode, const TileOperand& dst, const TileOperand& a,
                     const TileOperand& b);

// dst = a op scalar.
void pass_with_scalar(Lowering& out, VectorOpcode opcode, const TileOperand& dst, const TileOperand& a,
                      ScalarOperand scalar, Pass::Expansion expand = nullptr);

// dst = op a.
void pass_over_tile(Lowering& out, VectorOpcode opcode, const TileOperand& dst, const TileOperand& a);

// dst = scalar, for a row-major tile.
void fill_rows(Lowering& out, const TileOperand& dst, ScalarOperand scalar);

// The tile's bytes as 16-bit elements, which is all that the bitwise instructions take.
TileOperand as_halfwords(const TileOperand& tile);

}  // namespace ascsim::isa

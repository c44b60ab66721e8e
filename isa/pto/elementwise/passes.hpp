// How A2/A3's elementwise instructions cut up their tiles.
#pragma once

#include "isa/pto/vector/pass.hpp"

namespace ascsim::isa {

// dst = a op b, over the valid part of dst.
void pass_over_tiles(Lowering& out, VectorOpcode opcode, const TileOperand& dst, const TileOperand& a,
                     const TileOperand& b);

}  // namespace ascsim::isa

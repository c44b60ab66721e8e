// What FixPipe does to an accumulator's values on their way out.
#pragma once

#include <cstddef>
#include <vector>

#include "ascsim/quantisation.hpp"
#include "isa/pto/tile_geometry.hpp"

namespace ascsim::isa {

// Throws unless the tile is laid out as FixPipe reads L0C.
void require_accumulator_layout(const TileOperand& tile);

// The parameters that draining `part` reads from the FixPipe buffer; empty unless they are per column.
Region quantisation_table(const Quantisation& quantisation, const Rectangle& part);

// Reads `part` of an accumulator row by row, and applies the instruction's ReLU, the quantisation and the conversion.
std::vector<std::byte> drain_accumulator(const Instruction& instruction, const CoreMemory& memory,
                                         const TileOperand& accumulator, const Rectangle& part, DType to,
                                         const Quantisation& quantisation = {});

// Writes elements to global memory, or adds them to what is there.
void store_elements(DType type, const std::byte* from, std::byte* to, int64_t count, bool atomic_add);

}  // namespace ascsim::isa

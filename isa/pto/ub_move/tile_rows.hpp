// A rectangle of a tile in any layout, exchanged with plain rows that follow each other.
#pragma once

#include <vector>

#include "isa/pto/tile_geometry.hpp"

namespace ascsim::isa {

std::vector<std::byte> read_rows(const CoreMemory& memory, const TileOperand& tile, const Rectangle& part);
void write_rows(const CoreMemory& memory, const TileOperand& tile, const Rectangle& part, const std::byte* rows);

// The bytes that those two touch. Unlike region_of it keeps a ragged height, and lets `part` start inside a block.
Region lines_of(const TileOperand& tile, Access access, const Rectangle& part);

// Tiles of 4-bit floats in fractals count their columns in values, two to a byte.
constexpr int64_t values_per_element(DType type) { return type == DType::F4E2M1 || type == DType::F4E1M2 ? 2 : 1; }

}  // namespace ascsim::isa

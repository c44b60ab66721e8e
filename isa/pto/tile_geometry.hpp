// Where a tile's elements lie, and which bytes a rectangle of them covers.
#pragma once

#include <string_view>

#include "ascsim/signature.hpp"
#include "isa/machine/definition.hpp"
#include "isa/machine/names.hpp"

namespace ascsim::isa {

struct Rectangle {
  int64_t rows = 0;
  int64_t cols = 0;
  int64_t row = 0;
  int64_t col = 0;
};

constexpr bool has_fractals(const TileOperand& tile) { return tile.layout != Layout::Nd && tile.layout != Layout::Dn; }

// Whether fractals, or without fractals the elements, follow each other along a row.
constexpr bool runs_along_rows(const TileOperand& tile) {
  return tile.layout == Layout::Nd || tile.layout == Layout::Zz || tile.layout == Layout::Zn;
}

// Whether neighbours in a row are neighbours in memory.
constexpr bool rows_are_contiguous(const TileOperand& tile) {
  return tile.layout == Layout::Nd || tile.layout == Layout::Zz || tile.layout == Layout::Nz;
}

// The element's address in the tile's buffer.
inline int64_t address_of(const TileOperand& tile, int64_t row, int64_t col) {
  const int64_t height = tile.fractal_rows, width = tile.fractal_cols;
  const int64_t fractal = runs_along_rows(tile) ? row / height * (tile.cols / width) * height + col / width * height
                                                : col / width * tile.rows + row / height * height;
  const int64_t inside = rows_are_contiguous(tile) ? row % height * width + col % width  //
                                                   : col % width * height + row % height;
  return tile.address + (fractal * width + inside) * size_of(tile.type);
}

// The same, for a machine instruction. It remembers the tile, so that the call is held to call_tiles.hpp.
inline Address at(const TileOperand& tile, int64_t row = 0, int64_t col = 0) {
  return {address_of(tile, row, col), tile.space, tile.owner, tile.number};
}

inline std::byte* element(const CoreMemory& memory, const TileOperand& tile, int64_t row, int64_t col) {
  return memory.of(tile.owner).at(tile.space, address_of(tile, row, col));
}

// The valid region, after checking that it fits the capacity.
Rectangle valid_part(const TileOperand& tile);

// The same bytes, seen with rows and columns exchanged.
TileOperand transposed(const TileOperand& tile);

// The tile with its capacity cut to the whole fractals of rows x cols.
TileOperand packed(const TileOperand& tile, int64_t rows, int64_t cols);

// The tile as the movers address it: packed by its valid shape if it is compact.
TileOperand as_stored(const TileOperand& tile);

// The bytes of a rectangle, widened to whole fractals where the tile has them.
Region region_of(const TileOperand& tile, Access access, const Rectangle& part);

// A plain run of bytes in a tile's buffer, such as an instruction's scratch.
Region run_of(Space space, Access access, int64_t address, int64_t bytes);

// Throws unless `part` lies within the tile's capacity. `role` names the operand in the message.
void require_inside(const TileOperand& tile, const Rectangle& part, std::string_view role);

// For a tile instruction, which is named by its row.
template <typename Record, typename Lower>
DefinitionOf<Record> define(const Signature& signature, Lower lower) {
  return define<Record>(signature.name, std::move(lower), &signature);
}

}  // namespace ascsim::isa

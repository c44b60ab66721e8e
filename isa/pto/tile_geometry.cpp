#include "isa/pto/tile_geometry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "isa/machine/problem.hpp"

namespace ascsim::isa {
Rectangle valid_part(const TileOperand& tile) {
  if (tile.valid_rows == -1 || tile.valid_cols == -1) {
    throw OperandError(OperandError::Kind::OutOfBounds, "a tile's DYNAMIC valid shape was never set",
                       "pass it to the tile's constructor, or call SetValidShape");
  }
  Rectangle valid{tile.valid_rows, tile.valid_cols};
  // A shape without elements fits any tile, whatever its other extent.
  if (valid.rows == 0 || valid.cols == 0)
    valid = {std::min(tile.valid_rows, tile.rows), std::min(tile.valid_cols, tile.cols)};
  require_inside(tile, valid, "valid region");
  return valid;
}

TileOperand transposed(const TileOperand& tile) {
  constexpr std::array kMirrored = {Layout::Dn, Layout::Nd, Layout::Zn, Layout::Nn, Layout::Nz, Layout::Zz};
  TileOperand result = tile;
  result.layout = kMirrored[index_of(tile.layout)];
  std::swap(result.rows, result.cols);
  std::swap(result.fractal_rows, result.fractal_cols);
  std::swap(result.valid_rows, result.valid_cols);
  return result;
}

TileOperand packed(const TileOperand& tile, int64_t rows, int64_t cols) {
  TileOperand result = tile;
  result.rows = static_cast<int32_t>(round_up(rows, tile.fractal_rows));
  result.cols = static_cast<int32_t>(round_up(cols, tile.fractal_cols));
  return result;
}

TileOperand as_stored(const TileOperand& tile) {
  if (!tile.compact || !has_fractals(tile)) return tile;
  const Rectangle valid = valid_part(tile);
  return packed(tile, valid.rows, valid.cols);
}

Region region_of(const TileOperand& tile, Access access, const Rectangle& part) {
  if (runs_along_rows(tile)) return region_of(transposed(tile), access, {part.cols, part.rows, part.col, part.row});

  // Now the tile is a sequence of column strips, each one fractal (or one element) wide.
  const int64_t height = tile.fractal_rows, width = tile.fractal_cols;
  if (tile.layout == Layout::Nn && tile.rows % height != 0) {
    throw OperandError(OperandError::Kind::OutOfBounds,
                       "a partial fractal that lies column by column reaches past its tile",
                       fmt::format("give the tile a multiple of {} rows", height));
  }
  const int64_t top = part.row / height * height, left = part.col / width * width;
  // Without fractals, a line that is too long goes on into the next.
  const int64_t end = round_up(part.row + part.rows, height),
                bottom = has_fractals(tile) ? std::min<int64_t>(end, tile.rows) : end;
  const int64_t line_bytes = width * size_of(tile.type);
  Region region = run_of(tile.space, access, address_of(tile, top, left), (bottom - top) * line_bytes);
  region.repetitions[0] = {part.rows == 0 ? 0 : ceil_div(part.col + part.cols - left, width), tile.rows * line_bytes};
  region.owner = tile.owner;
  region.tile = tile.number;
  return region;
}

Region run_of(Space space, Access access, int64_t address, int64_t bytes) {
  return run_at({address, space}, access, bytes);
}

void require_inside(const TileOperand& tile, const Rectangle& part, std::string_view role) {
  const bool inside = std::min({part.rows, part.cols, part.row, part.col}) >= 0 && part.row <= tile.rows - part.rows &&
                      part.col <= tile.cols - part.cols;
  if (inside) return;
  const std::string origin = part.row == 0 && part.col == 0 ? "" : fmt::format(" at ({}, {})", part.row, part.col);
  throw OperandError(OperandError::Kind::OutOfBounds,
                     fmt::format("the {} of {} x {}{} does not fit its tile of {} x {} in {}", role, part.rows,
                                 part.cols, origin, tile.rows, tile.cols, name_of(tile.space)),
                     "enlarge the tile, or shrink the region");
}

}  // namespace ascsim::isa

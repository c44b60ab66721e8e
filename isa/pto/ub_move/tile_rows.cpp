#include "isa/pto/ub_move/tile_rows.hpp"

#include <algorithm>

#include "isa/machine/values/lanes.hpp"

namespace ascsim::isa {
namespace {

// Visits each run of neighbours in a row, with its place in the tile and its offset among the plain rows.
template <typename Visit>
void for_each_run(const CoreMemory& memory, const TileOperand& tile, const Rectangle& part, Visit visit) {
  const int64_t size = size_of(tile.type);
  const int64_t width = tile.layout == Layout::Nd ? tile.cols : rows_are_contiguous(tile) ? tile.fractal_cols : 1;
  for (int64_t row = 0; row < part.rows; ++row) {
    for (int64_t col = 0; col < part.cols;) {
      const int64_t count = std::min(part.cols - col, width - (part.col + col) % width);
      visit(element(memory, tile, part.row + row, part.col + col), (row * part.cols + col) * size, count * size);
      col += count;
    }
  }
}

}  // namespace

std::vector<std::byte> read_rows(const CoreMemory& memory, const TileOperand& tile, const Rectangle& part) {
  auto rows = make_lanes<std::byte>(part.rows * part.cols * size_of(tile.type));
  for_each_run(memory, tile, part, [&](const std::byte* run, int64_t offset, int64_t bytes) {
    copy_bytes(run, rows.data() + offset, bytes);
  });
  return rows;
}

void write_rows(const CoreMemory& memory, const TileOperand& tile, const Rectangle& part, const std::byte* rows) {
  for_each_run(memory, tile, part,
               [&](std::byte* run, int64_t offset, int64_t bytes) { copy_bytes(rows + offset, run, bytes); });
}

Region lines_of(const TileOperand& tile, Access access, const Rectangle& part) {
  if (tile.layout == Layout::Zn) return lines_of(transposed(tile), access, {part.cols, part.rows, part.col, part.row});
  Region region = region_of(tile, access, part);
  if (tile.layout == Layout::Nz) {
    region.base = address_of(tile, part.row, part.col / tile.fractal_cols * tile.fractal_cols);
    region.burst = part.cols == 0 ? 0 : part.rows * tile.fractal_cols * size_of(tile.type);
  }
  if ((region.base - tile.address) % region.alignment != 0) region.alignment = size_of(tile.type);
  return region;
}

}  // namespace ascsim::isa

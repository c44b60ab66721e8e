#include "isa/pto/values/window.hpp"

#include "isa/machine/values/lanes.hpp"

namespace ascsim::isa {
namespace {

bool moves_whole_fractals(const TileOperand& from, const Rectangle& window, const TileOperand& to) {
  const int64_t height = to.fractal_rows, width = to.fractal_cols;
  return has_fractals(from) && has_fractals(to) && from.fractal_rows == height && from.fractal_cols == width &&
         height * width * size_of(to.type) == kFractalBytes && from.rows % height == 0 && to.rows % height == 0 &&
         window.row % height == 0 && window.rows % height == 0 && window.col % width == 0 && window.cols % width == 0;
}

// The bytes from one fractal to the next on its right.
int64_t fractal_step(const TileOperand& tile) { return address_of(tile, 0, tile.fractal_cols) - tile.address; }

void copy_fractals(const CoreMemory& memory, const TileOperand& from, const Rectangle& window, const TileOperand& to) {
  const int64_t count = window.cols / to.fractal_cols, from_step = fractal_step(from), to_step = fractal_step(to);
  for (int64_t row = 0; row < window.rows && count > 0; row += to.fractal_rows) {
    const std::byte* in = element(memory, from, window.row + row, window.col);
    std::byte* out = element(memory, to, row, 0);
    if (rows_are_contiguous(from) != rows_are_contiguous(to)) {
      simd::transpose_fractals(in, from_step, out, to_step, count);
    } else {
      for (int64_t i = 0; i < count; ++i) copy_bytes(in + i * from_step, out + i * to_step, kFractalBytes);
    }
  }
}

}  // namespace

void copy_window(const CoreMemory& memory, const TileOperand& from, const Rectangle& window, const TileOperand& to) {
  if (moves_whole_fractals(from, window, to)) return copy_fractals(memory, from, window, to);
  const int64_t run = from.layout == Layout::Nd && to.layout == Layout::Nd ? window.cols : 1;
  for (int64_t row = 0; row < window.rows; ++row) {
    for (int64_t col = 0; col < window.cols; col += run) {
      copy_bytes(element(memory, from, window.row + row, window.col + col), element(memory, to, row, col),
                 run * size_of(to.type));
    }
  }
}

}  // namespace ascsim::isa

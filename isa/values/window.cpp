#include "isa/values/window.hpp"

#include "isa/values/lanes.hpp"

namespace ascsim::isa {
namespace {

bool moves_whole_fractals(const TileOperand& from, const Rectangle& window, const TileOperand& to) {
  const int64_t height = to.fractal_rows, width = to.fractal_cols;
  return has_fractals(from) && has_fractals(to) && from.fractal_rows == height && from.fractal_cols == width &&
         height * width * size_of(to.type) == kFractalBytes && from.rows % height == 0 && to.rows % height == 0 &&
         window.row % height == 0 && window.rows % height == 0 && window.col % width == 0 && window.cols % width == 0;
}

}  // namespace

void copy_window(const CoreMemory& memory, const TileOperand& from, const Rectangle& window, const TileOperand& to) {
  const auto each_piece = [&](int64_t height, int64_t width, auto copy) {
    for (int64_t row = 0; row < window.rows; row += height) {
      for (int64_t col = 0; col < window.cols; col += width) {
        copy(element(memory, from, window.row + row, window.col + col), element(memory, to, row, col));
      }
    }
  };
  const auto plain_pieces = [&](int64_t height, int64_t width) {
    const int64_t bytes = height * width * size_of(to.type);
    each_piece(height, width, [bytes](const std::byte* in, std::byte* out) { copy_bytes(in, out, bytes); });
  };

  if (from.layout == Layout::Nd && to.layout == Layout::Nd) return plain_pieces(1, window.cols);
  if (!moves_whole_fractals(from, window, to)) return plain_pieces(1, 1);
  if (rows_are_contiguous(from) == rows_are_contiguous(to)) return plain_pieces(to.fractal_rows, to.fractal_cols);
  each_piece(kFractalLines, kFractalLines, simd::transpose_fractal);
}

}  // namespace ascsim::isa

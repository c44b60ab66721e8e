// Softmax in tile style: many rows at a time, with no addresses and no flags. It needs --cce-pto-auto-enable.
#include <pto/pto-inst.hpp>

#include "softmax_kernel.hpp"

namespace softmax {

using namespace pto;

template <int Width>
class TileSoftmax {
 public:
  static constexpr int kRows = kTileElements / Width;
  using Values = Tile<TileType::Vec, float, kRows, Width, BLayout::RowMajor, DYNAMIC, DYNAMIC>;

  AICORE TileSoftmax(const Params& params, __gm__ float* x, __gm__ float* y) : params_(params), x_(x), y_(y) {}

  // Computes the tile that starts at row `top`.
  AICORE void compute(int64_t top, Values& input, Values& output) {
    const int rows = params_.rows - top < kRows ? static_cast<int>(params_.rows - top) : kRows, cols = params_.cols;
    input.SetValidShape(rows, cols);
    output.SetValidShape(rows, cols);
    per_row_.SetValidRow(rows);
    View from(x_ + top * cols, Extent(rows, cols), Pitch(cols)), to(y_ + top * cols, Extent(rows, cols), Pitch(cols));

    TLOAD(input, from);
    TROWMAX(per_row_, input, scratch_);
    TROWEXPANDSUB(output, input, per_row_);
    TEXP(output, output);
    TROWSUM(per_row_, output, scratch_);
    TROWEXPANDDIV(output, output, per_row_);
    TSTORE(to, output);
  }

 private:
  using Extent = Shape<1, 1, 1, DYNAMIC, DYNAMIC>;
  using Pitch = Stride<1, 1, 1, DYNAMIC, 1>;
  using View = GlobalTensor<float, Extent, Pitch>;
  // A column fills whole blocks of 32 bytes.
  using Column = Tile<TileType::Vec, float, (kRows + 7) / 8 * 8, 1, BLayout::ColMajor, DYNAMIC, 1>;

  Params params_;
  __gm__ float* x_;
  __gm__ float* y_;
  Column per_row_{kRows};
  Values scratch_{kRows, Width};
};

// A variable keeps its address, so a second pair of variables is all that double buffering takes.
template <int Width>
__global__ AICORE void softmax_by_tiles(Params params, bool double_buffered, __gm__ float* x, __gm__ float* y) {
  using Values = typename TileSoftmax<Width>::Values;
  constexpr int kRows = TileSoftmax<Width>::kRows;
  TileSoftmax<Width> softmax(params, x, y);
  Values input(kRows, Width), output(kRows, Width);
  Values second_input(kRows, Width), second_output(kRows, Width);

  const int64_t stride = get_block_num() * kRows;
  for (int64_t top = get_block_idx() * kRows; top < params.rows; top += stride) {
    softmax.compute(top, input, output);
    if (double_buffered && top + stride < params.rows) {
      top += stride;
      softmax.compute(top, second_input, second_output);
    }
  }
}

template <int Width>
void launch_from_width(const Params& params, bool double_buffered, int blocks, float* x, float* y, void* stream) {
  if constexpr (Width < kTileElements) {
    if (Width < tile_width(params.cols))
      return launch_from_width<2 * Width>(params, double_buffered, blocks, x, y, stream);
  }
  // clang-format off
  softmax_by_tiles<Width><<<blocks, nullptr, stream>>>(params, double_buffered, x, y);
  // clang-format on
}

void softmax_tile_launch(const Params& params, bool double_buffered, int blocks, void* x, void* y, void* stream) {
  launch_from_width<kLeastWidth>(params, double_buffered, blocks, static_cast<float*>(x), static_cast<float*>(y),
                                 stream);
}

}  // namespace softmax

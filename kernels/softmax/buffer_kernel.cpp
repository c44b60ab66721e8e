// Softmax in buffer style: one row at a time in one buffer, with its maximum and its sum read by the scalar unit.
#include <pto/pto-inst.hpp>

#include "softmax_kernel.hpp"

namespace softmax {

using namespace pto;

using Extent = Shape<1, 1, 1, 1, DYNAMIC>;
using RowInMemory = GlobalTensor<float, Extent, Stride<1, 1, 1, kTileElements, 1>>;
using Row = Tile<TileType::Vec, float, 1, kTileElements, BLayout::RowMajor, 1, DYNAMIC>;
using Result = Tile<TileType::Vec, float, 1, 8, BLayout::RowMajor, 1, 1>;

constexpr int kRowBytes = kTileElements * sizeof(float);

// Ends a step on one pipe, before the next step on another or the same.
template <pipe_t From, pipe_t To>
AICORE inline void end_step(bool full_barrier) {
  if (full_barrier) {
    pipe_barrier(PIPE_ALL);
  } else if constexpr (From == To) {
    if constexpr (From != PIPE_V || __NPU_ARCH__ == 2201) pipe_barrier(From);  // the 950 orders vector work by itself
  } else {
    set_flag(From, To, EVENT_ID0);
    wait_flag(From, To, EVENT_ID0);
  }
}

// Reads what a reduction has left. The vector pipe must not write the next result before that.
// PTO's GetValue is not const.
AICORE inline float read(Result& result, bool full_barrier) {
  const float value = result.GetValue(0);
  if (!full_barrier) end_step<PIPE_S, PIPE_V>(false);
  return value;
}

__global__ AICORE void softmax_by_rows(Params params, bool full_barriers, __gm__ float* x, __gm__ float* y) {
  Row values(params.cols), scratch(params.cols);
  Result result;
  TASSIGN(values, 0);
  TASSIGN(scratch, kRowBytes);
  TASSIGN(result, 2 * kRowBytes);

  for (int64_t row = get_block_idx(); row < params.rows; row += get_block_num()) {
    RowInMemory from(x + row * params.cols, Extent(params.cols)), to(y + row * params.cols, Extent(params.cols));
    TLOAD(values, from);
    end_step<PIPE_MTE2, PIPE_V>(full_barriers);
    TROWMAX(result, values, scratch);
    end_step<PIPE_V, PIPE_S>(full_barriers);
    TADDS(values, values, -read(result, full_barriers));
    end_step<PIPE_V, PIPE_V>(full_barriers);
    TEXP(values, values);
    end_step<PIPE_V, PIPE_V>(full_barriers);
    TROWSUM(result, values, scratch);
    end_step<PIPE_V, PIPE_S>(full_barriers);
    TMULS(values, values, 1.0F / read(result, full_barriers));
    end_step<PIPE_V, PIPE_MTE3>(full_barriers);
    TSTORE(to, values);
    end_step<PIPE_MTE3, PIPE_MTE2>(full_barriers);
  }
}

void softmax_buffer_launch(const Params& params, bool full_barriers, int blocks, void* x, void* y, void* stream) {
  // clang-format off
  softmax_by_rows<<<blocks, nullptr, stream>>>(params, full_barriers, static_cast<float*>(x), static_cast<float*>(y));
  // clang-format on
}

}  // namespace softmax

// Softmax in the 950's registers: each row is one vector function, and two rows are in flight.
#include <pto/pto-inst.hpp>

#include "softmax_kernel.hpp"

namespace softmax {

using namespace pto;

using Extent = Shape<1, 1, 1, 1, DYNAMIC>;
using RowInMemory = GlobalTensor<float, Extent, Stride<1, 1, 1, kTileElements, 1>>;
using Row = Tile<TileType::Vec, float, 1, kTileElements, BLayout::RowMajor, 1, DYNAMIC>;

constexpr int kRowBytes = kTileElements * sizeof(float);
constexpr int kLanes = 64;

AICORE inline void normalise(__ubuf__ float* y, __ubuf__ float* x, uint32_t cols) {
  const auto vectors = static_cast<uint16_t>((cols + kLanes - 1) / kLanes);
  __VEC_SCOPE__ {
    RegTensor<float> value, power, largest, sum;
    const MaskReg all = pset_b32(PAT_ALL);
    uint32_t left = cols;
    vlds(largest, x, 0, BRC_B32);
    for (uint16_t at = 0; at < vectors; ++at) {
      vlds(value, x, int64_t{at} * kLanes, NORM);
      vmax(largest, largest, value, CreatePredicate<float>(left), MODE_MERGING);
    }
    vcmax(largest, largest, all, MODE_ZEROING);
    vdup(largest, largest, all, POS_LOWEST, MODE_ZEROING);

    left = cols;
    vbr(sum, 0.0F);
    for (uint16_t at = 0; at < vectors; ++at) {
      const MaskReg lanes = CreatePredicate<float>(left);
      vlds(value, x, int64_t{at} * kLanes, NORM);
      vexpdif(power, value, largest, lanes, PART_EVEN);
      vadd(sum, sum, power, all, MODE_ZEROING);
      vsts(power, y, int64_t{at} * kLanes, NORM_B32, lanes);
    }
    vcadd(sum, sum, all, MODE_ZEROING);
    vdup(sum, sum, all, POS_LOWEST, MODE_ZEROING);
    vbr(value, 1.0F);
    vdiv(sum, value, sum, all, MODE_ZEROING);
    mem_bar(VST_VLD);

    left = cols;
    for (uint16_t at = 0; at < vectors; ++at) {
      const MaskReg lanes = CreatePredicate<float>(left);
      vlds(value, y, int64_t{at} * kLanes, NORM);
      vmul(value, value, sum, lanes, MODE_ZEROING);
      vsts(value, y, int64_t{at} * kLanes, NORM_B32, lanes);
    }
  }
}

__global__ AICORE void softmax_in_registers(Params params, __gm__ float* x, __gm__ float* y) {
  const int64_t step = get_block_num();
  int pass = 0;
  for (int64_t row = get_block_idx(); row < params.rows; row += step, ++pass) {
    const auto slot = static_cast<event_t>(pass % 2);
    const bool was_used = pass >= 2, is_used_again = row + 2 * step < params.rows;
    Row input(params.cols), output(params.cols);
    TASSIGN(input, pass % 2 * kRowBytes);
    TASSIGN(output, (2 + pass % 2) * kRowBytes);
    RowInMemory from(x + row * params.cols, Extent(params.cols)), to(y + row * params.cols, Extent(params.cols));

    if (was_used) wait_flag(PIPE_V, PIPE_MTE2, slot);
    TLOAD(input, from);
    set_flag(PIPE_MTE2, PIPE_V, slot);
    wait_flag(PIPE_MTE2, PIPE_V, slot);
    if (was_used) wait_flag(PIPE_MTE3, PIPE_V, slot);
    normalise(output.data(), input.data(), static_cast<uint32_t>(params.cols));
    if (is_used_again) set_flag(PIPE_V, PIPE_MTE2, slot);
    set_flag(PIPE_V, PIPE_MTE3, slot);
    wait_flag(PIPE_V, PIPE_MTE3, slot);
    TSTORE(to, output);
    if (is_used_again) set_flag(PIPE_MTE3, PIPE_V, slot);
  }
}

void softmax_register_launch(const Params& params, int blocks, void* x, void* y, void* stream) {
  // clang-format off
  softmax_in_registers<<<blocks, nullptr, stream>>>(params, static_cast<float*>(x), static_cast<float*>(y));
  // clang-format on
}

}  // namespace softmax

// y = x / (1 + exp(-x)), with its check. The defaults of the three macros make it slow; tuning.md mends that.
#include <acl/acl.h>

#include <cmath>
#include <pto/pto-inst.hpp>
#include <vector>

#ifndef BUFFERS
#define BUFFERS 1
#endif
#ifndef ROWS
#define ROWS 4
#endif
#ifndef BLOCKS
#define BLOCKS 8
#endif

using namespace pto;

constexpr int kCols = 256, kTile = ROWS * kCols, kTileBytes = kTile * 4;
constexpr int kCount = 6144 * kCols, kTiles = kCount / kTile;

using View = GlobalTensor<float, Shape<1, 1, 1, ROWS, kCols>, Stride<1, 1, 1, kCols, 1>>;
using Values = Tile<TileType::Vec, float, ROWS, kCols>;

AICORE void activate(Values& values, Values& scratch) {
#pragma ascsim stage activate
  TMULS(scratch, values, -1.0F);
  pipe_barrier(PIPE_V);
  TEXP(scratch, scratch);
  pipe_barrier(PIPE_V);
  TADDS(scratch, scratch, 1.0F);
  pipe_barrier(PIPE_V);
  TDIV(values, values, scratch);
  pipe_barrier(PIPE_V);
}

__global__ AICORE void silu(__gm__ float* y, __gm__ float* x) {
#pragma ascsim stage move
  Values values, scratch;
  TASSIGN(scratch, BUFFERS * kTileBytes);
  for (int buffer = 0; buffer < BUFFERS; ++buffer) set_flag(PIPE_MTE3, PIPE_MTE2, event_t(buffer));
  for (int64_t tile = get_block_idx(); tile < kTiles; tile += BLOCKS) {
    const auto buffer = event_t(tile / BLOCKS % BUFFERS);
    View from(x + tile * kTile), to(y + tile * kTile);
    TASSIGN(values, buffer * kTileBytes);

    wait_flag(PIPE_MTE3, PIPE_MTE2, buffer);
    TLOAD(values, from);
    set_flag(PIPE_MTE2, PIPE_V, buffer);
    wait_flag(PIPE_MTE2, PIPE_V, buffer);
    activate(values, scratch);
    set_flag(PIPE_V, PIPE_MTE3, buffer);
    wait_flag(PIPE_V, PIPE_MTE3, buffer);
    TSTORE(to, values);
    set_flag(PIPE_MTE3, PIPE_MTE2, buffer);
  }
  for (int buffer = 0; buffer < BUFFERS; ++buffer) wait_flag(PIPE_MTE3, PIPE_MTE2, event_t(buffer));
}

int main() {
  constexpr size_t kBytes = kCount * sizeof(float);
  std::vector<float> inputs(kCount), outputs(kCount);
  for (size_t i = 0; i < inputs.size(); ++i) inputs[i] = static_cast<float>(i % 1001) / 100 - 5;

  aclInit(nullptr);
  aclrtSetDevice(0);
  void *x = nullptr, *y = nullptr;
  aclrtMalloc(&x, kBytes, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMalloc(&y, kBytes, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemcpy(x, kBytes, inputs.data(), kBytes, ACL_MEMCPY_HOST_TO_DEVICE);
  // clang-format off
  silu<<<BLOCKS, nullptr, nullptr>>>(static_cast<float*>(y), static_cast<float*>(x));
  // clang-format on
  aclrtSynchronizeDevice();
  aclrtMemcpy(outputs.data(), kBytes, y, kBytes, ACL_MEMCPY_DEVICE_TO_HOST);

  for (size_t i = 0; i < inputs.size(); ++i) {
    if (!(std::abs(outputs[i] - inputs[i] / (1 + std::exp(-inputs[i]))) < 1e-5F)) return 1;
  }
  return 0;
}

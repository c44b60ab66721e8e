// expect: flag-misuse
// The last iteration's "input tile is free" flag is never waited for, so the kernel ends with
// V->MTE2 event 0 still set. The values are right; the stale flag is left to the next kernel.
#include <pto/pto-inst.hpp>
#include "harness.hpp"

using namespace pto;

constexpr int kRows = 16, kCols = 64, kCount = kRows * kCols, kChunks = 3;

// Vector kernel: dst = the element-wise maximum of kChunks tiles of positive numbers.
__global__ AICORE void max_chunks(__gm__ float* dst, __gm__ float* src) {
  using View = GlobalTensor<float, Shape<1, 1, 1, kRows, kCols>, Stride<kCount, kCount, kCount, kCols, 1>>;
  Tile<TileType::Vec, float, kRows, kCols> x, best;
  TASSIGN(x, 0x0000);
  TASSIGN(best, 0x1000);

  TEXPANDS(best, 0.0f);
  set_flag(PIPE_V, PIPE_MTE2, EVENT_ID0);
  for (int chunk = 0; chunk < kChunks; ++chunk) {
    View in(src + chunk * kCount);
    wait_flag(PIPE_V, PIPE_MTE2, EVENT_ID0);
    TLOAD(x, in);
    set_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
    wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
    pipe_barrier(PIPE_V);
    TMAX(best, best, x);
    set_flag(PIPE_V, PIPE_MTE2, EVENT_ID0);  // <- blame
  }
#ifdef FIXED
  wait_flag(PIPE_V, PIPE_MTE2, EVENT_ID0);
#endif

  View out(dst);
  set_flag(PIPE_V, PIPE_MTE3, EVENT_ID1);
  wait_flag(PIPE_V, PIPE_MTE3, EVENT_ID1);
  TSTORE(out, best);
}

int main() {
  harness::Device dev;
  const std::vector<float> x = harness::numbers(kChunks * kCount, 1);
  float* src = dev.upload(x);
  float* dst = dev.output<float>(kCount);

  max_chunks<<<1, nullptr, dev.stream>>>(dst, src);

  std::vector<float> want(kCount);
  for (int i = 0; i < kChunks * kCount; ++i)
    if (x[i] > want[i % kCount]) want[i % kCount] = x[i];
  return dev.verdict(dst, want);
}

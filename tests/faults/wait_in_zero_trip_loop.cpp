// expect: race
// The first load relies on the MTE2->V wait inside the loop. The first launch runs the loop and is
// correct; the second runs it zero times, so the final multiply races with that load.
#include <pto/pto-inst.hpp>
#include "harness.hpp"

using namespace pto;

constexpr int kRows = 16, kCols = 64, kCount = kRows * kCols;

// Vector kernel: dst = 2 * (the sum of `parts` tiles).
__global__ AICORE void merge_parts(__gm__ float* dst, __gm__ float* src, int parts) {
  using View = GlobalTensor<float, Shape<1, 1, 1, kRows, kCols>, Stride<kCount, kCount, kCount, kCols, 1>>;
  Tile<TileType::Vec, float, kRows, kCols> sum, part, result;
  TASSIGN(sum, 0x0000);
  TASSIGN(part, 0x1000);
  TASSIGN(result, 0x2000);
  View first(src), out(dst);

  TLOAD(sum, first);  // <- blame
#ifdef FIXED
  set_flag(PIPE_MTE2, PIPE_V, EVENT_ID1);
  wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID1);
#endif
  for (int p = 1; p < parts; ++p) {
    View next(src + p * kCount);
    TLOAD(part, next);
    set_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
    wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
    TADD(sum, sum, part);
    pipe_barrier(PIPE_V);
    set_flag(PIPE_V, PIPE_MTE2, EVENT_ID0);
    wait_flag(PIPE_V, PIPE_MTE2, EVENT_ID0);
  }
  TMULS(result, sum, 2.0f);  // <- blame
  set_flag(PIPE_V, PIPE_MTE3, EVENT_ID1);
  wait_flag(PIPE_V, PIPE_MTE3, EVENT_ID1);
  TSTORE(out, result);
}

int main() {
  harness::Device dev;
  const std::vector<float> x = harness::numbers(3 * kCount, 1);
  float* src = dev.upload(x);
  float* dst = dev.output<float>(2 * kCount);

  merge_parts<<<1, nullptr, dev.stream>>>(dst, src, 3);
  merge_parts<<<1, nullptr, dev.stream>>>(dst + kCount, src, 1);

  std::vector<float> want(2 * kCount);
  for (int i = 0; i < kCount; ++i) {
    want[i] = 2 * (x[i] + x[kCount + i] + x[2 * kCount + i]);
    want[kCount + i] = 2 * x[i];
  }
  return dev.verdict(dst, want);
}

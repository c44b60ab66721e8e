// expect: race
// The vector pipe reads a tile that MTE2 may still be filling: no MTE2->V flag lies between
// the load and its first use (read after write in UB).
#include <pto/pto-inst.hpp>
#include "harness.hpp"

using namespace pto;

constexpr int kRows = 32, kCols = 64, kCount = kRows * kCols;

// Vector kernel: dst = src + 3.
__global__ AICORE void add_three(__gm__ float* dst, __gm__ float* src) {
  using View = GlobalTensor<float, Shape<1, 1, 1, kRows, kCols>, Stride<kCount, kCount, kCount, kCols, 1>>;
  Tile<TileType::Vec, float, kRows, kCols> x, y;
  TASSIGN(x, 0x0000);
  TASSIGN(y, 0x2000);
  View in(src), out(dst);

  TLOAD(x, in);  // <- blame
#ifdef FIXED
  set_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
  wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
#endif
  TADDS(y, x, 3.0f);  // <- blame
  set_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
  wait_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
  TSTORE(out, y);
}

int main() {
  harness::Device dev;
  const std::vector<float> x = harness::numbers(kCount, 1);
  float* src = dev.upload(x);
  float* dst = dev.output<float>(kCount);

  add_three<<<1, nullptr, dev.stream>>>(dst, src);

  std::vector<float> want(kCount);
  for (int i = 0; i < kCount; ++i) want[i] = x[i] + 3;
  return dev.verdict(dst, want);
}

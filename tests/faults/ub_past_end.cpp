// expect: out-of-bounds
// The 32 KiB result tile is placed at 168 KiB. It starts inside the 192 KiB UB, but its last
// 8 KiB lie past the end, and the add writes them.
#include <pto/pto-inst.hpp>
#include "harness.hpp"

using namespace pto;

constexpr int kRows = 64, kCols = 128, kCount = kRows * kCols;
#ifdef FIXED
constexpr int kResultAt = 152 * 1024;  // ends where the PTO library's scratch area (184 KiB) begins
#else
constexpr int kResultAt = 168 * 1024;
#endif

// Vector kernel: dst = src + 1.
__global__ AICORE void add_one(__gm__ float* dst, __gm__ float* src) {
  using View = GlobalTensor<float, Shape<1, 1, 1, kRows, kCols>, Stride<kCount, kCount, kCount, kCols, 1>>;
  Tile<TileType::Vec, float, kRows, kCols> x, y;
  TASSIGN(x, 0);
  TASSIGN(y, kResultAt);
  View in(src), out(dst);

  TLOAD(x, in);
  set_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
  wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
  TADDS(y, x, 1.0f);  // <- blame
  set_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
  wait_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
  TSTORE(out, y);
}

int main() {
  harness::Device dev;
  const std::vector<float> x = harness::numbers(kCount, 1);
  float* src = dev.upload(x);
  float* dst = dev.output<float>(kCount);

  add_one<<<1, nullptr, dev.stream>>>(dst, src);

  std::vector<float> want(kCount);
  for (int i = 0; i < kCount; ++i) want[i] = x[i] + 1;
  return dev.verdict(dst, want);
}

// expect: deadlock
// The vector pipe waits for MTE2->V event 1, which nothing sets. MTE3 then blocks behind it on
// the V->MTE3 flag; that second wait is a victim, not the cause.
#include <pto/pto-inst.hpp>
#include "harness.hpp"

using namespace pto;

constexpr int kRows = 16, kCols = 64, kCount = kRows * kCols;

// Vector kernel: dst = 2 * lhs + rhs. Scaling lhs overlaps the load of rhs.
__global__ AICORE void scale_add(__gm__ float* dst, __gm__ float* lhs, __gm__ float* rhs) {
  using View = GlobalTensor<float, Shape<1, 1, 1, kRows, kCols>, Stride<kCount, kCount, kCount, kCols, 1>>;
  Tile<TileType::Vec, float, kRows, kCols> a, b, scaled, result;
  TASSIGN(a, 0x0000);
  TASSIGN(b, 0x1000);
  TASSIGN(scaled, 0x2000);
  TASSIGN(result, 0x3000);
  View inA(lhs), inB(rhs), out(dst);

  TLOAD(a, inA);
  set_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
  TLOAD(b, inB);
#ifdef FIXED
  set_flag(PIPE_MTE2, PIPE_V, EVENT_ID1);
#endif
  wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
  TMULS(scaled, a, 2.0f);
  pipe_barrier(PIPE_V);
  wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID1);  // <- blame
  TADD(result, scaled, b);
  set_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
  wait_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
  TSTORE(out, result);
}

int main() {
  harness::Device dev;
  const std::vector<float> a = harness::numbers(kCount, 1), b = harness::numbers(kCount, 2);
  float* lhs = dev.upload(a);
  float* rhs = dev.upload(b);
  float* dst = dev.output<float>(kCount);

  scale_add<<<1, nullptr, dev.stream>>>(dst, lhs, rhs);

  std::vector<float> want(kCount);
  for (int i = 0; i < kCount; ++i) want[i] = 2 * a[i] + b[i];
  return dev.verdict(dst, want);
}

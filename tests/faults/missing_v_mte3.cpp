// expect: race
// MTE3 copies the result tile to GM while the vector pipe may still be computing it: no
// V->MTE3 flag lies between the multiply and the store (read after write in UB).
#include <pto/pto-inst.hpp>
#include "harness.hpp"

using namespace pto;

constexpr int kRows = 32, kCols = 64, kCount = kRows * kCols;

// Vector kernel: dst = lhs * rhs, element by element.
__global__ AICORE void multiply(__gm__ float* dst, __gm__ float* lhs, __gm__ float* rhs) {
  using View = GlobalTensor<float, Shape<1, 1, 1, kRows, kCols>, Stride<kCount, kCount, kCount, kCols, 1>>;
  Tile<TileType::Vec, float, kRows, kCols> a, b, product;
  TASSIGN(a, 0x0000);
  TASSIGN(b, 0x2000);
  TASSIGN(product, 0x4000);
  View inA(lhs), inB(rhs), out(dst);

  TLOAD(a, inA);
  TLOAD(b, inB);
  set_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
  wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
  TMUL(product, a, b);  // <- blame
#ifdef FIXED
  set_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
  wait_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
#endif
  TSTORE(out, product);  // <- blame
}

int main() {
  harness::Device dev;
  const std::vector<float> a = harness::numbers(kCount, 1), b = harness::numbers(kCount, 2);
  float* lhs = dev.upload(a);
  float* rhs = dev.upload(b);
  float* dst = dev.output<float>(kCount);

  multiply<<<1, nullptr, dev.stream>>>(dst, lhs, rhs);

  std::vector<float> want(kCount);
  for (int i = 0; i < kCount; ++i) want[i] = a[i] * b[i];
  return dev.verdict(dst, want);
}

// expect: race
// Two products share one accumulator. No FIX->M flag follows the first store, so the second
// matmul can overwrite L0C while the fixpipe still reads it (write after read).
#include <pto/pto-inst.hpp>
#include "harness.hpp"

using namespace pto;

constexpr int kN = 64, kCount = kN * kN;

// Cube kernel: dst[0] = A * B, dst[1] = B * A.
__global__ AICORE void both_products(__gm__ float* dst, __gm__ half* lhs, __gm__ half* rhs) {
  using Extent = Shape<1, 1, 1, kN, kN>;
  using Pitch = Stride<kCount, kCount, kCount, kN, 1>;
  GlobalTensor<half, Extent, Pitch> inA(lhs), inB(rhs);
  GlobalTensor<float, Extent, Pitch> outAB(dst), outBA(dst + kCount);
  Tile<TileType::Mat, half, kN, kN, BLayout::ColMajor, kN, kN, SLayout::RowMajor, 512> a, b;
  TileLeft<half, kN, kN> leftA, leftB;
  TileRight<half, kN, kN> rightA, rightB;
  TileAcc<float, kN, kN> acc;
  TASSIGN(a, 0x0000);
  TASSIGN(b, 0x2000);
  TASSIGN(leftA, 0x0000);
  TASSIGN(leftB, 0x2000);
  TASSIGN(rightA, 0x0000);
  TASSIGN(rightB, 0x2000);
  TASSIGN(acc, 0x0000);

  TLOAD(a, inA);
  TLOAD(b, inB);
  set_flag(PIPE_MTE2, PIPE_MTE1, EVENT_ID0);
  wait_flag(PIPE_MTE2, PIPE_MTE1, EVENT_ID0);
  TMOV(leftA, a);
  TMOV(leftB, b);
  TMOV(rightA, a);
  TMOV(rightB, b);
  set_flag(PIPE_MTE1, PIPE_M, EVENT_ID0);
  wait_flag(PIPE_MTE1, PIPE_M, EVENT_ID0);

  TMATMUL(acc, leftA, rightB);
  set_flag(PIPE_M, PIPE_FIX, EVENT_ID0);
  wait_flag(PIPE_M, PIPE_FIX, EVENT_ID0);
  TSTORE(outAB, acc);  // <- blame
#ifdef FIXED
  set_flag(PIPE_FIX, PIPE_M, EVENT_ID0);
  wait_flag(PIPE_FIX, PIPE_M, EVENT_ID0);
#endif
  pipe_barrier(PIPE_M);
  TMATMUL(acc, leftB, rightA);  // <- blame
  set_flag(PIPE_M, PIPE_FIX, EVENT_ID1);
  wait_flag(PIPE_M, PIPE_FIX, EVENT_ID1);
  TSTORE(outBA, acc);
}

int main() {
  harness::Device dev;
  const std::vector<float> a = harness::numbers(kCount, 1, 9), b = harness::numbers(kCount, 2, 9);
  uint16_t* lhs = dev.upload(harness::to_half(a));
  uint16_t* rhs = dev.upload(harness::to_half(b));
  float* dst = dev.output<float>(2 * kCount);

  both_products<<<1, nullptr, dev.stream>>>(dst, (half*)lhs, (half*)rhs);

  std::vector<float> want(2 * kCount);
  harness::add_product(want.data(), a.data(), b.data(), kN);
  harness::add_product(want.data() + kCount, b.data(), a.data(), kN);
  return dev.verdict(dst, want);
}

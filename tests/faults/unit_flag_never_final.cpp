// expect: deadlock
// The unit flag, not an M->FIX event, hands L0C to the store. The last matmul is marked Partial
// instead of Final, so L0C never becomes readable and the fixpipe waits for ever.
#include <pto/pto-inst.hpp>
#include "harness.hpp"

using namespace pto;

constexpr int kN = 64, kCount = kN * kN;

// Cube kernel: dst = A[0] * B[0] + A[1] * B[1].
__global__ AICORE void split_k(__gm__ float* dst, __gm__ half* lhs, __gm__ half* rhs) {
  using Extent = Shape<1, 1, 1, kN, kN>;
  using Pitch = Stride<kCount, kCount, kCount, kN, 1>;
  Tile<TileType::Mat, half, kN, kN, BLayout::ColMajor, kN, kN, SLayout::RowMajor, 512> a[2], b[2];
  TileLeft<half, kN, kN> left[2];
  TileRight<half, kN, kN> right[2];
  TileAcc<float, kN, kN> acc;
  TASSIGN(acc, 0x0000);

  for (int k = 0; k < 2; ++k) {
    GlobalTensor<half, Extent, Pitch> inA(lhs + k * kCount), inB(rhs + k * kCount);
    TASSIGN(a[k], k * 0x4000);
    TASSIGN(b[k], k * 0x4000 + 0x2000);
    TASSIGN(left[k], k * 0x2000);
    TASSIGN(right[k], k * 0x2000);
    TLOAD(a[k], inA);
    TLOAD(b[k], inB);
    set_flag(PIPE_MTE2, PIPE_MTE1, static_cast<event_t>(k));
    wait_flag(PIPE_MTE2, PIPE_MTE1, static_cast<event_t>(k));
    TMOV(left[k], a[k]);
    TMOV(right[k], b[k]);
  }
  set_flag(PIPE_MTE1, PIPE_M, EVENT_ID0);
  wait_flag(PIPE_MTE1, PIPE_M, EVENT_ID0);

  TMATMUL<AccPhase::Partial>(acc, left[0], right[0]);
  pipe_barrier(PIPE_M);
#ifdef FIXED
  TMATMUL_ACC<AccPhase::Final>(acc, acc, left[1], right[1]);
#else
  TMATMUL_ACC<AccPhase::Partial>(acc, acc, left[1], right[1]);  // <- blame
#endif
  GlobalTensor<float, Extent, Pitch> out(dst);
  TSTORE<STPhase::Final>(out, acc);  // <- blame
}

int main() {
  harness::Device dev;
  const std::vector<float> a = harness::numbers(2 * kCount, 1, 9), b = harness::numbers(2 * kCount, 2, 9);
  uint16_t* lhs = dev.upload(harness::to_half(a));
  uint16_t* rhs = dev.upload(harness::to_half(b));
  float* dst = dev.output<float>(kCount);

  split_k<<<1, nullptr, dev.stream>>>(dst, (half*)lhs, (half*)rhs);

  std::vector<float> want(kCount);
  for (int k = 0; k < 2; ++k) harness::add_product(want.data(), &a[k * kCount], &b[k * kCount], kN);
  return dev.verdict(dst, want);
}

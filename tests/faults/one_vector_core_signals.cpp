// expect: deadlock
// A mode-2 wait on the cube core is released only when both of its vector cores have signalled.
// Both write their half of the workspace, but only sub-block 0 signals, so the cube waits for ever.
#include <pto/pto-inst.hpp>
#include "harness.hpp"
#include "runtime/rt.h"

using namespace pto;

constexpr int kN = 64, kCount = kN * kN, kHalf = kCount / 2, kReady = 3;

// Mixed kernel, one cube and two vector cores: work = A + A, then dst = work * work.
__global__ AICORE void double_then_square(__gm__ float* dst, __gm__ half* src, __gm__ half* work, uint64_t ffts) {
  using Pitch = Stride<kCount, kCount, kCount, kN, 1>;
  set_ffts_base_addr(ffts);
#if defined(__DAV_VEC__)
  const int sub = get_subblockid();
  GlobalTensor<half, Shape<1, 1, 1, kN / 2, kN>, Pitch> in(src + sub * kHalf), mine(work + sub * kHalf);
  Tile<TileType::Vec, half, kN / 2, kN> x, y;
  TASSIGN(x, 0x0000);
  TASSIGN(y, 0x1000);
  TLOAD(x, in);
  set_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
  wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
  TADD(y, x, x);
  set_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
  wait_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
  TSTORE(mine, y);
#ifndef FIXED
  if (sub == 0)
#endif
    ffts_cross_core_sync(PIPE_MTE3, 1 | (2 << 4) | (kReady << 8));  // count 1, mode 2, flag kReady
#endif
#if defined(__DAV_CUBE__)
  GlobalTensor<half, Shape<1, 1, 1, kN, kN>, Pitch> whole(work);
  GlobalTensor<float, Shape<1, 1, 1, kN, kN>, Pitch> out(dst);
  Tile<TileType::Mat, half, kN, kN, BLayout::ColMajor, kN, kN, SLayout::RowMajor, 512> m;
  TileLeft<half, kN, kN> left;
  TileRight<half, kN, kN> right;
  TileAcc<float, kN, kN> acc;
  TASSIGN(m, 0);
  TASSIGN(left, 0);
  TASSIGN(right, 0);
  TASSIGN(acc, 0);
  wait_flag_dev(kReady);  // <- blame
  TLOAD(m, whole);
  set_flag(PIPE_MTE2, PIPE_MTE1, EVENT_ID0);
  wait_flag(PIPE_MTE2, PIPE_MTE1, EVENT_ID0);
  TMOV(left, m);
  TMOV(right, m);
  set_flag(PIPE_MTE1, PIPE_M, EVENT_ID0);
  wait_flag(PIPE_MTE1, PIPE_M, EVENT_ID0);
  TMATMUL(acc, left, right);
  set_flag(PIPE_M, PIPE_FIX, EVENT_ID0);
  wait_flag(PIPE_M, PIPE_FIX, EVENT_ID0);
  TSTORE(out, acc);
#endif
}

int main() {
  harness::Device dev;
  std::vector<float> a = harness::numbers(kCount, 1, 9), want(kCount);
  uint16_t* src = dev.upload(harness::to_half(a));
  uint16_t* work = dev.upload(std::vector<uint16_t>(kCount));
  float* dst = dev.output<float>(kCount);
  uint64_t ffts = 0;
  uint32_t fftsBytes = 0;
  harness::check(rtGetC2cCtrlAddr(&ffts, &fftsBytes), "rtGetC2cCtrlAddr");

  double_then_square<<<1, nullptr, dev.stream>>>(dst, (half*)src, (half*)work, ffts);

  for (float& v : a) v += v;
  harness::add_product(want.data(), a.data(), a.data(), kN);
  return dev.verdict(dst, want);
}

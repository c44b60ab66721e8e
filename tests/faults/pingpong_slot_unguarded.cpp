// expect: race
// Two input slots alternate, but only slot 0 is handed back to MTE2 with a V->MTE2 flag. The load
// of chunk 3 can overwrite slot 1 while the vector pipe still reads chunk 1 (write after read).
#include <pto/pto-inst.hpp>
#include "harness.hpp"

using namespace pto;

constexpr int kRows = 16, kCols = 64, kCount = kRows * kCols, kChunks = 4;
#ifdef FIXED
constexpr int kGuardedSlots = 2;
#else
constexpr int kGuardedSlots = 1;
#endif

// Vector kernel: dst = the sum of kChunks tiles.
__global__ AICORE void sum_chunks(__gm__ float* dst, __gm__ float* src) {
  using View = GlobalTensor<float, Shape<1, 1, 1, kRows, kCols>, Stride<kCount, kCount, kCount, kCols, 1>>;
  Tile<TileType::Vec, float, kRows, kCols> slot[2], sum;
  TASSIGN(slot[0], 0x0000);
  TASSIGN(slot[1], 0x1000);
  TASSIGN(sum, 0x2000);

  TEXPANDS(sum, 0.0f);
  for (int s = 0; s < kGuardedSlots; ++s) set_flag(PIPE_V, PIPE_MTE2, static_cast<event_t>(s));
  for (int chunk = 0; chunk < kChunks; ++chunk) {
    const int s = chunk % 2;
    View in(src + chunk * kCount);
    if (s < kGuardedSlots) wait_flag(PIPE_V, PIPE_MTE2, static_cast<event_t>(s));
    TLOAD(slot[s], in);  // <- blame
    // One id per chunk, so that no flag can be set twice however far MTE2 runs ahead.
    set_flag(PIPE_MTE2, PIPE_V, static_cast<event_t>(chunk));
    wait_flag(PIPE_MTE2, PIPE_V, static_cast<event_t>(chunk));
    pipe_barrier(PIPE_V);
    TADD(sum, sum, slot[s]);  // <- blame
    if (s < kGuardedSlots) set_flag(PIPE_V, PIPE_MTE2, static_cast<event_t>(s));
  }
  for (int s = 0; s < kGuardedSlots; ++s) wait_flag(PIPE_V, PIPE_MTE2, static_cast<event_t>(s));

  View out(dst);
  set_flag(PIPE_V, PIPE_MTE3, EVENT_ID2);
  wait_flag(PIPE_V, PIPE_MTE3, EVENT_ID2);
  TSTORE(out, sum);
}

int main() {
  harness::Device dev;
  const std::vector<float> x = harness::numbers(kChunks * kCount, 1);
  float* src = dev.upload(x);
  float* dst = dev.output<float>(kCount);

  sum_chunks<<<1, nullptr, dev.stream>>>(dst, src);

  std::vector<float> want(kCount);
  for (int i = 0; i < kChunks * kCount; ++i) want[i % kCount] += x[i];
  return dev.verdict(dst, want);
}

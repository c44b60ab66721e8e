// expect: flag-misuse
// The chunk number is used as the event id. A2/A3 has ids 0 to 7, so the ninth chunk uses id 8,
// which does not exist. The id is a run-time value, so no compiler can reject it.
#include <pto/pto-inst.hpp>
#include "harness.hpp"

using namespace pto;

constexpr int kRows = 8, kCols = 64, kCount = kRows * kCols, kChunks = 9;

// Vector kernel: dst = 5 * src, one chunk at a time.
__global__ AICORE void times_five(__gm__ float* dst, __gm__ float* src, int chunks) {
  using View = GlobalTensor<float, Shape<1, 1, 1, kRows, kCols>, Stride<kCount, kCount, kCount, kCols, 1>>;
  Tile<TileType::Vec, float, kRows, kCols> x, y;
  TASSIGN(x, 0x0000);
  TASSIGN(y, 0x1000);

  for (int chunk = 0; chunk < chunks; ++chunk) {
#ifdef FIXED
    const event_t loaded = static_cast<event_t>(chunk % 8);
#else
    const event_t loaded = static_cast<event_t>(chunk);
#endif
    View in(src + chunk * kCount), out(dst + chunk * kCount);
    TLOAD(x, in);
    set_flag(PIPE_MTE2, PIPE_V, loaded);  // <- blame
    wait_flag(PIPE_MTE2, PIPE_V, loaded);
    TMULS(y, x, 5.0f);
    pipe_barrier(PIPE_V);
    set_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
    wait_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
    TSTORE(out, y);
    // The next load, and through it the next multiply, waits for this store.
    set_flag(PIPE_MTE3, PIPE_MTE2, EVENT_ID0);
    wait_flag(PIPE_MTE3, PIPE_MTE2, EVENT_ID0);
  }
}

int main() {
  harness::Device dev;
  const std::vector<float> x = harness::numbers(kChunks * kCount, 1);
  float* src = dev.upload(x);
  float* dst = dev.output<float>(kChunks * kCount);

  times_five<<<1, nullptr, dev.stream>>>(dst, src, kChunks);

  std::vector<float> want(kChunks * kCount);
  for (int i = 0; i < kChunks * kCount; ++i) want[i] = 5 * x[i];
  return dev.verdict(dst, want);
}

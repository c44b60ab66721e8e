// y = x * log(x), with two faults that debugging.md finds: an input below zero, and under -DNO_FLAG a race.
#include <acl/acl.h>

#include <pto/pto-inst.hpp>
#include <vector>

using namespace pto;

constexpr int kRows = 4, kCols = 8, kTiles = 3, kBlocks = 2;

using View = GlobalTensor<float, Shape<1, 1, 1, kRows, kCols>, Stride<1, 1, 1, kCols, 1>>;

AICORE void hand_over(pipe_t from, pipe_t to) {
  set_flag(from, to, EVENT_ID0);
  wait_flag(from, to, EVENT_ID0);
}

__global__ AICORE void x_log_x(__gm__ float* y, __gm__ float* x) {
  Tile<TileType::Vec, float, kRows, kCols> values, logs;
  TASSIGN(values, 0);
  TASSIGN(logs, 256);
  for (int tile = 0; tile < kTiles; ++tile) {
    const int64_t first = (get_block_idx() * kTiles + tile) * kRows * kCols;
    View from(x + first), to(y + first);
    TLOAD(values, from);
#ifndef NO_FLAG
    hand_over(PIPE_MTE2, PIPE_V);
#endif
    TLOG(logs, values);
    pipe_barrier(PIPE_V);
    TMUL(values, values, logs);
    hand_over(PIPE_V, PIPE_MTE3);
    TSTORE(to, values);
    hand_over(PIPE_MTE3, PIPE_MTE2);
  }
}

int main() {
  std::vector<float> host(size_t{kBlocks} * kTiles * kRows * kCols, 2);
  host[149] = -0.25F;
  const size_t bytes = host.size() * sizeof(float);

  aclInit(nullptr);
  aclrtSetDevice(0);
  void *x = nullptr, *y = nullptr;
  aclrtMalloc(&x, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMalloc(&y, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemcpy(x, bytes, host.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE);
  // clang-format off
  x_log_x<<<kBlocks, nullptr, nullptr>>>(static_cast<float*>(y), static_cast<float*>(x));
  // clang-format on
  aclrtSynchronizeDevice();
  aclrtMemcpy(host.data(), bytes, y, bytes, ACL_MEMCPY_DEVICE_TO_HOST);
  return host[0] > 1.386F && host[0] < 1.387F ? 0 : 1;
}

// For the benchmark: a run of any length over the same few regions.
#include <acl/acl.h>

#include <pto/pto-inst.hpp>

#ifndef PASSES
#define PASSES 1
#endif

using namespace pto;

__global__ AICORE void double_repeatedly(__gm__ float* data) {
  Tile<TileType::Vec, float, 32, 64> tile;
  TASSIGN(tile, 0);
  GlobalTensor<float, Shape<1, 1, 1, 32, 64>, Stride<1, 1, 1, 64, 1>> global(data);
  for (int pass = 0; pass < PASSES; ++pass) {
    TLOAD(tile, global);
    PtoSetWaitFlag<PIPE_MTE2, PIPE_V>();
    TADD(tile, tile, tile);
    PtoSetWaitFlag<PIPE_V, PIPE_MTE3>();
    TSTORE(global, tile);
    PtoSetWaitFlag<PIPE_MTE3, PIPE_MTE2>();
  }
}

int main() {
  constexpr size_t kBytes = sizeof(float) * 32 * 64;
  void* data = nullptr;
  aclrtMalloc(&data, kBytes, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemset(data, kBytes, 0, kBytes);
  double_repeatedly<<<1, nullptr, nullptr>>>(static_cast<float*>(data));
  return aclrtSynchronizeStream(nullptr);
}

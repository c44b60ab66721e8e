// Launches the kernel of another file by its declaration, and as the vendor's CPU build does.
#include <tikicpulib.h>

#include "../../faults/harness.hpp"

extern "C" __global__ __aicore__ void scale(GM_ADDR values, GM_ADDR tiling_data, int count);

int main() {
  harness::Device device;
  float* values = device.upload(std::vector<float>(8, 2));
  auto* tiling = reinterpret_cast<uint8_t*>(device.upload(std::vector<float>{3}));
  // clang-format off
  scale<<<1, nullptr, device.stream>>>(reinterpret_cast<uint8_t*>(values), tiling, 8);
  // clang-format on
  if (device.verdict(values, std::vector<float>(8, 6)) != 0) return 1;

  auto* shared = static_cast<float*>(AscendC::GmAlloc(8 * sizeof(float)));
  for (int at = 0; at < 8; ++at) shared[at] = 5;
#ifndef __clang_analyzer__  // The macro hides a launch, which is rewritten only in a real build.
  ICPU_RUN_KF(scale, 1, reinterpret_cast<uint8_t*>(shared), tiling, 8);
#endif
  const bool is_right = shared[7] == 15;
  AscendC::GmFree(shared);
  return is_right ? 0 : 1;
}

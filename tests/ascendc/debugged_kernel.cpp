// Two small kernels for --dump, --trap-nan and gdb. Comments that start with a colon name lines for the tests.
#include <kernel_operator.h>

#include "../faults/harness.hpp"

using namespace AscendC;

constexpr int kCount = 256, kRows = 20, kDepth = 32, kCols = 48;

__aicore__ inline void take_logs(const LocalTensor<float>& values) {
  Adds(values, values, -1.0F, kCount);
  PipeBarrier<PIPE_V>();
  Ln(values, values, kCount);  // :log
}

__global__ __vector__ void logs(__gm__ float* data) {
  GlobalTensor<float> global;
  global.SetGlobalBuffer(data + GetBlockIdx() * kCount, kCount);
  const LocalTensor<float> values(TPosition::VECIN, 0, kCount);
  DataCopy(values, global, kCount);
  PipeBarrier<PIPE_ALL>();
  take_logs(values);  // :helper
  PipeBarrier<PIPE_ALL>();
  DataCopy(global, values, kCount);
}

// c = a * transposed b, which stays in L0C.
__global__ __cube__ void product(__gm__ half* a, __gm__ half* b) {
  constexpr int kPaddedRows = 32;
  GlobalTensor<half> from_a, from_b;
  from_a.SetGlobalBuffer(a);
  from_b.SetGlobalBuffer(b);
  const LocalTensor<half> a1(TPosition::A1, 0, 4096), b1(TPosition::B1, 8192, 4096);
  const LocalTensor<half> a2(TPosition::A2, 0, 4096), b2(TPosition::B2, 0, 4096);
  const LocalTensor<float> c(TPosition::CO1, 0, 4096);
  DataCopy(a1, from_a, Nd2NzParams{1, kRows, kDepth, 0, kDepth, kPaddedRows, 1, 0});  // :fractals
  DataCopy(b1, from_b, Nd2NzParams{1, kCols, kDepth, 0, kDepth, kCols, 1, 0});
  PipeBarrier<PIPE_ALL>();
#if __NPU_ARCH__ == 2201
  for (uint32_t band = 0; band < 2; ++band)
    LoadData(a2[band * 512], a1[band * 256], LoadData2DParams{0, 2, 2, 0, 0, false, 0});
  LoadData(b2, b1, LoadData2DParams{0, 6, 1, 0, 0, false, 0});
#else
  LoadData(a2, a1, LoadData2DParamsV2{0, 0, 2, 2, 2, 2, false, 0});
  LoadData(b2, b1, LoadData2DParamsV2{0, 0, 3, 2, 3, 3, false, 0});
#endif
  PipeBarrier<PIPE_ALL>();
  Mmad(c, a2, b2, MmadParams{kRows, kCols, kDepth, 0, false, true});  // :product
}

int main() {
  harness::Device device;
  std::vector<float> x(size_t{2} * kCount, 2), a(size_t{kRows} * kDepth), b(size_t{kCols} * kDepth);
  x[kCount + 70] = 0.5F;
  for (size_t i = 0; i < a.size(); ++i) a[i] = static_cast<float>(1 + i % 7);
  for (size_t i = 0; i < b.size(); ++i) b[i] = static_cast<float>(1 + i % 5);
  float* data = device.upload(x);
  auto *halves_a = reinterpret_cast<half*>(device.upload(harness::to_half(a))),
       *halves_b = reinterpret_cast<half*>(device.upload(harness::to_half(b)));
  // clang-format off
  logs<<<2, nullptr, device.stream>>>(data);
  product<<<1, nullptr, device.stream>>>(halves_a, halves_b);
  // clang-format on
  return device.verdict(data, std::vector<float>(kCount, 0));
}

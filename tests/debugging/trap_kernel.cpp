// Launches that store something which looks like a NaN or infinity. A comment marks each line that --trap-nan must
// name.
#include <kernel_operator.h>

#include <cmath>

#include "../faults/harness.hpp"

using namespace AscendC;

enum class Case : uint8_t { Sum, FromIntegers, ScalarDivision, SortedIndices, Mask };

constexpr int kCount = 64;

__global__ __vector__ void compute(__gm__ float* data, Case which) {
  GlobalTensor<float> global;
  global.SetGlobalBuffer(data);
  const LocalTensor<float> source(TPosition::VECIN, 0, kCount), result(TPosition::VECIN, 1024, kCount);
  const LocalTensor<float> scratch(TPosition::VECIN, 2048, kCount);
  const LocalTensor<int32_t> integers(TPosition::VECIN, 3072, kCount);
  const LocalTensor<half> halves = result.ReinterpretCast<half>();
  Duplicate(source, which == Case::Sum ? 3e38F : 0.0F, kCount);
  Duplicate(result, 0.0F, kCount);
  Duplicate(integers, which == Case::ScalarDivision ? -1 : which == Case::SortedIndices ? 0x7e00 : 100000, kCount);
  SetDeqScale(half(1));
  PipeBarrier<PIPE_ALL>();
  if (which == Case::Sum) {
    ReduceSum(result, source, scratch, kCount);  // :sum :alarm
  } else if (which == Case::FromIntegers) {
    Cast(halves, integers, RoundMode::CAST_NONE, kCount);  // :alarm
  } else if (which == Case::ScalarDivision) {
    // As a float, the bits of -1 would be a NaN.
    source.SetValue(0, static_cast<float>(integers.GetValue(0)));  // :set
    const float divisor = source.GetValue(1);
    PipeBarrier<PIPE_ALL>();
    Muls(result, source, 1 / divisor, 1);  // :alarm
  } else if (which == Case::SortedIndices) {
    Sort32(halves, source.ReinterpretCast<half>(), integers.ReinterpretCast<uint32_t>(), 1);
  } else {
    const LocalTensor<uint8_t> mask = scratch.ReinterpretCast<uint8_t>();
    Duplicate(scratch, 0.0F, kCount);
    PipeBarrier<PIPE_ALL>();
    Select(result, mask, source, -INFINITY, SELMODE::VSEL_TENSOR_SCALAR_MODE, kCount);
  }
  PipeBarrier<PIPE_ALL>();
  DataCopy(global, result, kCount);
  data[kCount] = 1;  // :pointer
}

int main() {
  harness::Device device;
  for (const Case which : {Case::Sum, Case::FromIntegers, Case::ScalarDivision, Case::SortedIndices, Case::Mask}) {
    float* data = device.upload(std::vector<float>(size_t{2} * kCount));
    // clang-format off
    compute<<<1, nullptr, device.stream>>>(data, which);
    // clang-format on
  }
  return aclrtSynchronizeStream(device.stream);
}

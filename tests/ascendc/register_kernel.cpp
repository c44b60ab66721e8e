// y = 2 * (x + 1) in Ascend C's registers. The argument chooses how, or a fault.
#include <kernel_operator.h>

#include <string>

#include "../faults/harness.hpp"

using namespace AscendC;

constexpr uint32_t kCount = 4000, kLanes = 64;
constexpr uint16_t kVectors = (kCount + kLanes - 1) / kLanes;

enum class Way : uint8_t { Fused, Separate, ThroughMemory, NoBarrier, NoFlag };

__simd_vf__ inline void add_and_scale(__ubuf__ float* y, __ubuf__ float* x, bool adds, bool scales) {
  Reg::RegTensor<float> value;
  uint32_t left = kCount;
  for (uint16_t at = 0; at < kVectors; ++at) {
    const Reg::MaskReg lanes = Reg::UpdateMask<float>(left);
    const Reg::AddrReg offset = Reg::CreateAddrReg<float>(at, kLanes);
    Reg::LoadAlign(value, x, offset);
    if (adds) Reg::Adds(value, value, 1.0F, lanes);
    if (scales) Reg::Muls(value, value, 2.0F, lanes);
    Reg::StoreAlign(y, value, offset, lanes);
  }
}

// With the older names.
__aicore__ inline void through_memory(__ubuf__ float* y, __ubuf__ float* x, bool has_barrier) {
  MicroAPI::RegTensor<float> sum, again;
  uint32_t left = kCount;
  for (uint16_t at = 0; at < kVectors; ++at, x += kLanes, y += kLanes) {
    const MicroAPI::MaskReg lanes = MicroAPI::UpdateMask<float>(left);
    MicroAPI::DataCopy(sum, x);
    MicroAPI::Adds(sum, sum, 1.0F, lanes);
    MicroAPI::DataCopy(y, sum, lanes);
    if (has_barrier) MicroAPI::LocalMemBar<MicroAPI::MemType::VEC_STORE, MicroAPI::MemType::VEC_LOAD>();
    MicroAPI::DataCopy(again, y);
    MicroAPI::Add(again, again, again, lanes);
    MicroAPI::DataCopy(y, again, lanes);
  }
}

__global__ __vector__ void compute(__gm__ float* data, Way way) {
  GlobalTensor<float> global;
  global.SetGlobalBuffer(data);
  const LocalTensor<float> input(TPosition::VECIN, 0, kCount),
      output(TPosition::VECOUT, kCount * sizeof(float), kCount);
  auto *x = (__ubuf__ float*)input.GetPhyAddr(),
       *y = (__ubuf__ float*)output.GetPhyAddr();  // NOLINT(performance-no-int-to-ptr)
  DataCopy(input, global, kCount);
  if (way != Way::NoFlag) {
    SetFlag<HardEvent::MTE2_V>(EVENT_ID0);
    WaitFlag<HardEvent::MTE2_V>(EVENT_ID0);
  }
  if (way == Way::ThroughMemory || way == Way::NoBarrier) {
    VF_CALL<through_memory>(y, x, way == Way::ThroughMemory);
  } else {
    asc_vf_call<add_and_scale>(y, x, true, way != Way::Separate);
    if (way == Way::Separate) add_and_scale(y, y, false, true);
  }
  SetFlag<HardEvent::V_MTE3>(EVENT_ID0);
  WaitFlag<HardEvent::V_MTE3>(EVENT_ID0);
  DataCopy(global, output, kCount);
}

int main(int /*count*/, char** arguments) {
  harness::Device device;
  std::vector<float> values = harness::numbers(kCount, 1);
  float* data = device.upload(values);
  // clang-format off
  compute<<<1, nullptr, device.stream>>>(data, static_cast<Way>(std::stoi(arguments[1])));
  // clang-format on
  for (float& value : values) value = 2 * (value + 1);
  return device.verdict(data, values);
}

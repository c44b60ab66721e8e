// A product on the cube, doubled by its vector cores, in each kind of mixed kernel. Only the signals ask which core
// they are on: every other call vanishes where it does not belong.
#include <kernel_operator.h>
#include <tiling/platform/platform_ascendc.h>
#if __NPU_ARCH__ != 2201
#include <tensor_api/tensor.h>
#endif

#include "../faults/harness.hpp"

using namespace AscendC;

constexpr int kSide = 16, kCount = kSide * kSide, kBlocks = 2;

#if __NPU_ARCH__ == 2201
__aicore__ inline void multiply(__gm__ float* c, __gm__ half* a, __gm__ half* b) {
  GlobalTensor<half> of_a, of_b;
  GlobalTensor<float> of_c;
  of_a.SetGlobalBuffer(a);
  of_b.SetGlobalBuffer(b);
  of_c.SetGlobalBuffer(c);
  const LocalTensor<half> chunk(TPosition::A1, 0, 2 * kCount), left(TPosition::A2, 0, kCount),
      right(TPosition::B2, 0, kCount);
  const LocalTensor<float> sum(TPosition::CO1, 0, kCount);
  DataCopy(chunk, of_a, kCount);
  DataCopy(chunk[kCount], of_b, kCount);
  PipeBarrier<PIPE_ALL>();
  LoadData(left, chunk, LoadData2DParams(0, 1, 1, 0, 0, false, 0));
  LoadData(right, chunk, LoadData2DParams(1, 1, 1, 0, 0, true, 0));
  SetFlag<HardEvent::MTE1_M>(0);
  WaitFlag<HardEvent::MTE1_M>(0);
  Mmad(sum, left, right, MmadParams(kSide, kSide, kSide, 3, false, true));
  FixpipeParamsV220 store(kSide, kSide, kSide, kSide, false);
  store.unitFlag = 3;
  Fixpipe(of_c, sum, store);
}
#else
__aicore__ inline void multiply(__gm__ float* c, __gm__ half* a, __gm__ half* b) {
  using namespace Te;
  const auto rows = MakeFrameLayout<NDExtLayoutPtn>(kSide, kSide);
  const auto fractals = MakeFrameLayout<NZLayoutPtn, LayoutTraitDefault<half>>(kSide, kSide);
  const auto of_a = MakeTensor(MakeMemPtr<Location::L1, half>(0), fractals);
  const auto of_b = MakeTensor(MakeMemPtr<Location::L1, half>(kCount * sizeof(half)), fractals);
  const auto left = MakeTensor(MakeMemPtr<Location::L0A, half>(0), fractals);
  const auto right = MakeTensor(MakeMemPtr<Location::L0B, half>(0),
                                MakeFrameLayout<ZNLayoutPtn, LayoutTraitDefault<half>>(kSide, kSide));
  const auto sum =
      MakeTensor(MakeMemPtr<Location::L0C, float>(0), MakeFrameLayout<NZLayoutPtn, Std::Int<kSide>>(kSide, kSide));
  Te::Copy(MakeCopy(CopyGM2L1{}), of_a, MakeTensor(MakeMemPtr<Location::GM>(a), rows));
  Te::Copy(MakeCopy(CopyGM2L1{}), of_b, MakeTensor(MakeMemPtr<Location::GM>(b), rows));
  PipeBarrier<PIPE_ALL>();
  Te::Copy(MakeCopy(CopyL12L0A{}), left, of_a);
  Te::Copy(MakeCopy(CopyL12L0B{}), right, of_b);
  PipeBarrier<PIPE_ALL>();
  Te::Mmad(MakeMmad(MmadOperation{}, MmadTraitDefault{}).with(Te::MmadParams{kSide, kSide, kSide, 3, true}), sum, left,
           right);
#ifdef SPLIT
  FixpipeParamsArch3510<CO2Layout::ROW_MAJOR> store;
  store.nSize = store.mSize = store.srcStride = store.dstStride = kSide;
  store.params.ndNum = 1;
  store.unitFlag = 3;
  store.dualDstCtl = SPLIT;
  GlobalTensor<float> of_c;
  of_c.SetGlobalBuffer(c);
  Fixpipe(of_c, LocalTensor<float>(TPosition::CO1, 0, kCount), store);
#else
  Te::Copy(MakeCopy(CopyL0C2GM{}).with(Te::FixpipeParams{3}), MakeTensor(MakeMemPtr<Location::GM>(c), rows), sum);
#endif
}
#endif

// Each vector core takes a share of its cube's product, and adds it to itself.
__aicore__ inline void twice_the_product(__gm__ float* c, __gm__ half* a, __gm__ half* b) {
  const int64_t share = kCount / GetTaskRatio();
  multiply(c + GetBlockIdx() * kCount, a, b);
  if (g_coreType == AIC) {
    CrossCoreSetFlag<2, PIPE_FIX>(1);
  } else {
    CrossCoreWaitFlag(1);
  }
  GlobalTensor<float> own;
  own.SetGlobalBuffer(c + GetBlockIdx() * share);
  const LocalTensor<float> values = LocalMemAllocator<>().Alloc<float>(share);
  DataCopy(values, own, share);
  SetFlag<HardEvent::MTE2_MTE3>(0);
  WaitFlag<HardEvent::MTE2_MTE3>(0);
  SetAtomicAdd<float>();
  DataCopy(own, values, share);
  SetAtomicNone();
}

__global__ __mix__(1, 2) void by_attribute(__gm__ float* c, __gm__ half* a, __gm__ half* b) {
  twice_the_product(c, a, b);
}

__global__ __aicore__ void by_task_type(__gm__ float* c, __gm__ half* a, __gm__ half* b) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_1);
  twice_the_product(c, a, b);
}

__global__ __aicore__ void by_what_it_uses(__gm__ float* c, __gm__ half* a, __gm__ half* b) {
  twice_the_product(c, a, b);
}

int main() {
  harness::Device device;
  const std::vector<float> x = harness::numbers(kCount, 1, 9), y = harness::numbers(kCount, 2, 9);
  auto* a = reinterpret_cast<half*>(device.upload(harness::to_half(x)));
  auto* b = reinterpret_cast<half*>(device.upload(harness::to_half(y)));
  std::vector<float> want(kBlocks * kCount);
  for (int turn = 0; turn < 2 * kBlocks; ++turn)
    harness::add_product(&want[turn / 2 * kCount], x.data(), y.data(), kSide);

  float* c[3] = {};
  for (float*& output : c) output = device.output<float>(want.size());
  // clang-format off
  by_attribute<<<kBlocks, 0, device.stream>>>(c[0], a, b);
  by_task_type<<<kBlocks, 0, device.stream>>>(c[1], a, b);
  by_what_it_uses<<<kBlocks, 0, device.stream>>>(c[2], a, b);
  // clang-format on
  const uint32_t cubes = platform_ascendc::PlatformAscendCManager::GetInstance()->GetCoreNumAic();
  if (cubes != (__NPU_ARCH__ == 2201 ? 24 : 32)) return 1;
  return device.verdict(c[0], want) | device.verdict(c[1], want) | device.verdict(c[2], want);
}

// Each family of Ascend C's vector calls, against a formula for its result. Prints the families that differ.
#include <kernel_operator.h>

#include <algorithm>
#include <functional>
#include <numeric>

#include "../faults/harness.hpp"

using namespace AscendC;

constexpr int kCount = 512;
constexpr float kKept = -1;

enum class Family : uint8_t {
  Count,
  Mask,
  Bits,
  CoreMask,
  Cast,
  Select,
  SelectScalar,
  Groups,
  Whole,
  Brcb,
  Gather,
  GatherMask,
  Sort,
  Pad,
  Transpose,
  Scalar,
  Gaps,
  End
};

struct Tensors {
  LocalTensor<float> y, a, b, scratch;
  GlobalTensor<float> input;
};

__aicore__ inline void compute(Family family, const Tensors& tensors) {
  const auto& [y, a, b, scratch, input] = tensors;
  const LocalTensor<int32_t> words = scratch.ReinterpretCast<int32_t>();
  const LocalTensor<uint8_t> bits = scratch.ReinterpretCast<uint8_t>();
  const LocalTensor<half> halves = scratch.ReinterpretCast<half>();
  uint64_t every_other[2] = {0x5555555555555555, 0}, kept = 0;
  switch (family) {
    case Family::Count: return Add(y, a, b, 100);
    case Family::Mask: return Sub(y, a, b, 10, 3, BinaryRepeatParams(1, 2, 1, 8, 16, 0));
    case Family::Bits: return Muls(y, a, 3.0F, every_other, 2, UnaryRepeatParams());
    case Family::CoreMask:
      SetMaskCount();
      SetVectorMask<float, MaskMode::COUNTER>(70);
      Max<float, false>(y, a, b, MASK_PLACEHOLDER, 1, BinaryRepeatParams());
      SetMaskNorm();
      return ResetMask();
    case Family::Cast:
      Muls(y, a, 0.25F, kCount);
      Cast(words, y, RoundMode::CAST_CEIL, kCount);
      return Cast(y, words, RoundMode::CAST_NONE, kCount);
    case Family::Select:
      Compare(bits, a, b, CMPMODE::LT, kCount);
      return Select(y, bits, a, b, SELMODE::VSEL_TENSOR_TENSOR_MODE, kCount);
    case Family::SelectScalar:
#if __NPU_ARCH__ == 2201
      Compares(bits, a, b.GetValue(0), CMPMODE::GT, kCount);
#else
      Compares(bits, a, b[0], CMPMODE::GT, kCount);
#endif
      return Select(y, bits, a, 7.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, kCount);
    case Family::Groups: WholeReduceSum(y, a, 50, 8, 1, 1, 8); return BlockReduceMax(y[64], a, 8, 64, 1, 1, 8);
    case Family::Whole: ReduceSum(y, a, scratch, 300); return ReduceMin(y[8], a, scratch, 300);
    case Family::Brcb: return Brcb(y, a, 8, BrcbRepeatParams(1, 8));
    case Family::Gather:
      CreateVecIndex(words, 0, kCount);
      Muls(words, words, -4, kCount);
      Adds(words, words, 4 * (kCount - 1), kCount);
      return Gather(y, a, scratch.ReinterpretCast<uint32_t>(), 0, kCount);
    case Family::GatherMask: return GatherMask(y, a, uint8_t{2}, false, 0, GatherMaskParams(1, 8, 8, 0), kept);
    case Family::Sort:
      Duplicate(words, 0, kCount);
      return Sort32(y, a, scratch.ReinterpretCast<uint32_t>(), kCount / 64);
    case Family::Pad:
      PipeBarrier<PIPE_ALL>();
      DataCopyPad(y, input, DataCopyExtParams(2, 20, 12, 1, 0), DataCopyPadExtParams<float>(true, 1, 2, 9.0F));
      return PipeBarrier<PIPE_ALL>();
    case Family::Transpose:
      Cast(halves, a, RoundMode::CAST_NONE, 256);
      Transpose(halves[256], halves);
      return Cast(y, halves[256], RoundMode::CAST_NONE, 256);
    case Family::Scalar: Adds(scratch, a, 1.0F, 8); return y.SetValue(5, scratch.GetValue(3));
    case Family::Gaps: return DataCopy(y, a, DataCopyParams(3, 2, 1, 4));
    case Family::End: return;
  }
}

__global__ __vector__ void run_family(Family family, __gm__ float* output, __gm__ float* input) {
  TPipe pipe;
  TQue<TPosition::VECIN, 1> inputs;
  TQue<TPosition::VECOUT, 1> outputs;
  TBuf<TPosition::VECCALC> scratch;
  pipe.InitBuffer(inputs, 1, 2 * kCount * sizeof(float));
  pipe.InitBuffer(outputs, 1, kCount * sizeof(float));
  pipe.InitBuffer(scratch, kCount * sizeof(float));
  GlobalTensor<float> from, to;
  from.SetGlobalBuffer(input);
  to.SetGlobalBuffer(output);

  LocalTensor<float> x = inputs.AllocTensor<float>(), y = outputs.AllocTensor<float>();
  DataCopy(x, from, 2 * kCount);
  inputs.EnQue(x);
  x = inputs.DeQue<float>();
  Duplicate(y, kKept, kCount);
  compute(family, {y, x, x[kCount], scratch.Get<float>(), from});
  outputs.EnQue(y);
  inputs.FreeTensor(x);
  y = outputs.DeQue<float>();
  DataCopy(to, y, kCount);
  outputs.FreeTensor(y);
}

float expected(Family family, int at, const float* a, const float* b) {
  const int repeat = at / 64, lane = at % 64, block = at / 8;
  switch (family) {
    case Family::Count: return at < 100 ? a[at] + b[at] : kKept;
    case Family::Mask: return repeat < 3 && lane < 10 ? a[128 * repeat + lane / 8 * 16 + lane % 8] - b[lane] : kKept;
    case Family::Bits: return repeat < 2 && at % 2 == 0 ? 3 * a[at] : kKept;
    case Family::CoreMask: return at < 70 ? std::max(a[at], b[at]) : kKept;
    case Family::Cast: return static_cast<float>((static_cast<int>(a[at]) + 3) >> 2);
    case Family::Select: return std::min(a[at], b[at]);
    case Family::SelectScalar: return a[at] > b[0] ? a[at] : 7;
    case Family::Groups:
      if (repeat == 1) return *std::max_element(a + 8 * lane, a + 8 * lane + 8);
      return at < 8 ? std::accumulate(a + 64 * at, a + 64 * at + 50, 0.0F) : kKept;
    case Family::Whole:
      return at == 0 ? std::accumulate(a, a + 300, 0.0F) : at == 8 ? *std::min_element(a, a + 300) : kKept;
    case Family::Brcb: return a[block];
    case Family::Gather: return a[kCount - 1 - at];
    case Family::GatherMask: return at < kCount / 2 ? a[2 * at + 1] : kKept;
    case Family::Sort: {
      std::vector<float> run(a + 32 * repeat, a + 32 * repeat + 32);
      std::ranges::sort(run, std::greater());
      return at % 2 == 0 ? run[lane / 2] : 0;
    }
    case Family::Pad:
      return block != 0 && block != 2 ? kKept : at % 8 < 1 || at % 8 > 5 ? 9 : a[4 * block + at % 8 - 1];
    case Family::Transpose: return at < 256 ? a[at % 16 * 16 + at / 16] : kKept;
    case Family::Scalar: return at == 5 ? a[3] + 1 : kKept;
    case Family::Gaps: return block < 18 && block % 6 < 2 ? a[(block / 6 * 3 + block % 6) * 8 + at % 8] : kKept;
    case Family::End: break;
  }
  return 0;
}

int main() {
  harness::Device device;
  const std::vector<float> x = harness::numbers(2 * kCount, 1);
  float *input = device.upload(x), *output = device.output<float>(kCount);
  int failures = 0;
  for (int number = 0; number < static_cast<int>(Family::End); ++number) {
    const auto family = static_cast<Family>(number);
    // clang-format off
    run_family<<<1, nullptr, device.stream>>>(family, output, input);
    // clang-format on
    std::vector<float> want(kCount);
    for (int at = 0; at < kCount; ++at) want[at] = expected(family, at, x.data(), x.data() + kCount);
    if (device.verdict(output, want) != 0) failures += std::fprintf(stderr, "family %d differs\n", number);
  }
  return failures == 0 ? 0 : 1;
}

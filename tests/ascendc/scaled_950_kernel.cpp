// An MX product in AscendC::Te, from each layout of the scales, and with a copy of the kernel's own.
#include <tensor_api/tensor.h>

#include "../faults/harness.hpp"

using namespace AscendC::Te;

constexpr int kM = 20, kK = 128, kN = 40, kGroups = kK / 32;

// The manual's own examples.
constexpr auto kPadded = MakeLayout(MakeShape(4, 2), MakeStride(4, 1));
static_assert(kPadded.Size() == 8 && kPadded.Capacity() == 16 && kPadded(MakeCoord(1, 1)) == 5 &&
              Cosize(kPadded) == 14);
// By hand: 17 rows take two fractals, so the second strip starts at 32 * 16.
static_assert(MakeFrameLayout<NZLayoutPtn, half>(17, 20)(MakeCoord(16, 17)) == 32 * 16 + 16 * 16 + 1);
static_assert(MakeFrameLayout<NNLayoutPtn>(4, 20)(MakeCoord(3, 17)) == (1 * 2 + 1) * 32 + 1 * 2 + 1);
static_assert(GetStride<0>(MakeLayout(MakeShape(2, MakeShape(3, 4)))) == 12);
static_assert(GetTotalColumnShape(Squeeze<0>(MakeFrameLayout<NDExtLayoutPtn>(1, 5, 7))) == 7);

struct ScalesOfB {
  template <typename Trait, const Trait& Options>
  static void Copy(const auto& dst, const auto& src) {
    const auto [groups, cols] = dst.Shape();
    asc_copy_l12l0b_mx(0, src.Data().Get(), 0, 0, Get<1>(cols), Get<1>(groups), Get<1, 1>(src.Stride()) / 32,
                       Get<1>(groups));
  }
};
template <>
struct AscendC::Te::CopyTraits<ScalesOfB>
    : CopyTraits<ScalesOfB, CopyL12L0BTraitDefault, ScalesOfB, CopyL12L0BTraitDefault> {};

struct Scaled {
  using TraitType = MmadTrait;
  static constexpr MmadTrait value = {.mmadType = MmadType::MX};
};

template <typename Where, typename Pattern, typename T>
__aicore__ auto tensor_at(auto address, int rows, int cols) {
  return MakeTensor(MakeMemPtr<Where, T>(address), MakeFrameLayout<Pattern, T>(rows, cols));
}

template <typename T, typename OfA, typename OfB>
__global__ __cube__ void multiply(__gm__ T* a, __gm__ T* b, __gm__ fp8_e8m0_t* of_a, __gm__ fp8_e8m0_t* of_b,
                                  __gm__ float* c) {
  using namespace Location;
  const auto staged_a = tensor_at<L1, NZLayoutPtn, T>(0, kM, kK), left = tensor_at<L0A, NZLayoutPtn, T>(0, kM, kK);
  const auto staged_b = tensor_at<L1, ZNLayoutPtn, T>(8192, kK, kN), right = tensor_at<L0B, ZNLayoutPtn, T>(0, kK, kN);
  const auto staged_of_a = tensor_at<L1, ZZLayoutPtn, fp8_e8m0_t>(16384, kM, kGroups);
  const auto staged_of_b = tensor_at<L1, NNLayoutPtn, fp8_e8m0_t>(17408, kGroups, kN);
  const auto sums = MakeTensor(MakeMemPtr<L0C, float>(0), MakeFrameLayout<NZLayoutPtn>(kM, kN));

  Copy(MakeCopy(CopyGM2L1{}), staged_a, tensor_at<GM, NDExtLayoutPtn, T>(a, kM, kK));
  Copy(MakeCopy(CopyGM2L1{}), staged_b, tensor_at<GM, DNExtLayoutPtn, T>(b, kK, kN));
  Copy(MakeCopy(CopyGM2L1{}), staged_of_a, tensor_at<GM, OfA, fp8_e8m0_t>(of_a, kM, kGroups));
  Copy(MakeCopy(CopyGM2L1{}), staged_of_b, tensor_at<GM, OfB, fp8_e8m0_t>(of_b, kGroups, kN));
  asc_sync();
  Copy(MakeCopy(CopyL12L0A{}), left, staged_a);
  Copy(MakeCopy(CopyL12L0B{}), right, staged_b);
  Copy(MakeCopy(CopyL12L0ScaleA{}), tensor_at<L0ScaleA, ZZLayoutPtn, fp8_e8m0_t>(0, kM, kGroups), staged_of_a);
  MakeCopy(ScalesOfB{}).Call(staged_of_b, staged_of_b);
  asc_sync();
  Mmad(MakeMmad(MmadOperation{}, Scaled{}).with({kM, kN, kK, 0, true}), sums, left, right);
  asc_sync();
  Copy(MakeCopy(CopyL0C2GM{}), tensor_at<GM, NDExtLayoutPtn, float>(c, kM, kN), sums);
}

// The elements are 1 to 4, and the scales 1, 2 or 4. `place` says where a line keeps the scale of a group.
template <typename T, typename OfA, typename OfB>
int try_product(harness::Device& device, const std::vector<uint8_t>& codes,
                int (*place)(int lines, int line, int group)) {
  const auto upload = [&](int lines, std::vector<float>& values) {
    constexpr size_t kPacking = C0_ELEMENT<T> / 32;
    const std::vector numbers = harness::numbers<uint8_t>(static_cast<size_t>(lines) * kK, lines, 4);
    std::vector<uint8_t> packed(numbers.size() / kPacking), scales(size_t{64} * kGroups, 127);
    for (size_t at = 0; at < numbers.size(); ++at) {
      const int line = static_cast<int>(at / kK), group = static_cast<int>(at % kK / 32),
                exponent = (line + 2 * group) % 3;
      packed[at / kPacking] |= codes[numbers[at] - 1] << at % kPacking * 4;
      scales[place(lines, line, group)] = 127 + exponent;
      values.push_back(static_cast<float>(numbers[at] << exponent));
    }
    return std::pair(reinterpret_cast<T*>(device.upload(packed)), reinterpret_cast<fp8_e8m0_t*>(device.upload(scales)));
  };
  std::vector<float> left, right, product(size_t{kM} * kN);
  const auto a = upload(kM, left), b = upload(kN, right);
  for (size_t at = 0; at < product.size() * kK; ++at)
    product[at / kK] += left[at / kK / kN * kK + at % kK] * right[at / kK % kN * kK + at % kK];
  float* c = device.output<float>(product.size());
  // clang-format off
  multiply<T, OfA, OfB><<<1, nullptr, device.stream>>>(a.first, b.first, a.second, b.second, c);
  // clang-format on
  return device.verdict(c, product);
}

int main() {
  harness::Device device;
  const std::vector<uint8_t> fp8 = {0x38, 0x40, 0x44, 0x48}, fp4 = {2, 4, 5, 6};
  const auto by_lines = [](int /*lines*/, int line, int group) { return line * kGroups + group; };
  const auto by_pairs = [](int lines, int line, int group) { return (group / 2 * lines + line) * 2 + group % 2; };
  const auto by_bands = [](int /*lines*/, int line, int group) {
    return (line / 16 * kGroups / 2 + group / 2) * 32 + line % 16 * 2 + group % 2;
  };
  return try_product<fp8_e4m3fn_t, ScaleANDLayoutPtn, ScaleBDNLayoutPtn>(device, fp8, by_lines) +
         try_product<fp4x2_e2m1_t, ScaleADNLayoutPtn, ScaleBNDLayoutPtn>(device, fp4, by_pairs) +
         try_product<fp4x2_e2m1_t, ZZLayoutPtn, NNLayoutPtn>(device, fp4, by_bands);
}

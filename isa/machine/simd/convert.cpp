#include <cstring>

#include "ascsim/float16.hpp"
#include "isa/machine/simd/simd.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "isa/machine/simd/convert.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

// Highway's own 16-bit conversions truncate on some targets and mishandle infinities, so these work on the bits.
HWY_BEFORE_NAMESPACE();
namespace ascsim::isa::simd::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::ScalableTag<float>;
using Words = hn::RebindToSigned<Floats>;
using Shorts = hn::Rebind<uint16_t, Floats>;

HWY_INLINE hn::Vec<Words> word(uint32_t bits) { return hn::Set(Words(), static_cast<int32_t>(bits)); }

HWY_INLINE hn::Vec<Floats> from_half(hn::Vec<Shorts> packed) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2 && !defined(HWY_DISABLE_F16C)
  return hn::PromoteTo(Floats(), hn::BitCast(hn::Rebind<hwy::float16_t, Floats>(), packed));
#else
  const auto bits = hn::PromoteTo(Words(), packed);
  const auto aligned = hn::ShiftLeft<13>(hn::And(bits, word(0x7fff)));
  const auto finite = hn::BitCast(Words(), hn::Mul(hn::BitCast(Floats(), aligned), hn::Set(Floats(), 0x1p112F)));
  const auto magnitude = hn::IfThenElse(hn::Gt(aligned, word(0x0f7fffff)), hn::Or(aligned, word(0x7f800000)), finite);
  return hn::BitCast(Floats(), hn::Or(magnitude, hn::ShiftLeft<16>(hn::And(bits, word(0x8000)))));
#endif
}

// Rounds a magnitude to nearest even at `Dropped` bits from its end.
template <int Dropped>
HWY_INLINE hn::Vec<Words> round_off(hn::Vec<Words> magnitude) {
  const auto is_odd = hn::And(hn::ShiftRight<Dropped>(magnitude), word(1));
  return hn::ShiftRight<Dropped>(hn::Add(hn::Add(magnitude, is_odd), word((1U << (Dropped - 1)) - 1)));
}

template <typename Narrow>
HWY_INLINE hn::Vec<Shorts> to_narrow(hn::Vec<Floats> values) {
  const auto bits = hn::BitCast(Words(), values);
  const auto magnitude = hn::And(bits, word(0x7fffffff));
  const auto at_most_infinity = hn::Min(magnitude, word(0x7f800000));
  auto result = round_off<16>(at_most_infinity);
  if constexpr (std::is_same_v<Narrow, Half>) {
    const auto normal = hn::Min(round_off<13>(hn::Sub(at_most_infinity, word(112U << 23))), word(0x7c00));
    // Adding one half leaves the subnormal's count of 2^-24 steps, correctly rounded, in the low bits.
    const auto shifted = hn::Add(hn::BitCast(Floats(), magnitude), hn::Set(Floats(), 0.5F));
    const auto subnormal = hn::Sub(hn::BitCast(Words(), shifted), word(126U << 23));
    result = hn::IfThenElse(hn::Lt(magnitude, word(113U << 23)), subnormal, normal);
  }
  result = hn::IfThenElse(hn::Gt(magnitude, word(0x7f800000)), word(Narrow(__builtin_nanf("")).bits()), result);
  return hn::DemoteTo(Shorts(), hn::Or(result, hn::And(hn::ShiftRight<16>(bits), word(0x8000))));
}

template <typename Narrow>
HWY_INLINE void widen_from(const uint16_t* from, float* to, size_t count) {
  const size_t lanes = hn::Lanes(Floats());
  size_t i = 0;
  for (; i + lanes <= count; i += lanes) {
    const auto packed = hn::LoadU(Shorts(), from + i);
    if constexpr (std::is_same_v<Narrow, Half>) {
      hn::StoreU(from_half(packed), Floats(), to + i);
    } else {
      hn::StoreU(hn::BitCast(Floats(), hn::ShiftLeft<16>(hn::PromoteTo(Words(), packed))), Floats(), to + i);
    }
  }
  for (; i < count; ++i) to[i] = Narrow::from_bits(from[i]);
}

template <typename Narrow>
HWY_INLINE void narrow_to(const float* from, uint16_t* to, size_t count) {
  const size_t lanes = hn::Lanes(Floats());
  size_t i = 0;
  for (; i + lanes <= count; i += lanes) hn::StoreU(to_narrow<Narrow>(hn::LoadU(Floats(), from + i)), Shorts(), to + i);
  for (; i < count; ++i) to[i] = Narrow(from[i]).bits();
}

void widen_16(DType type, const uint16_t* from, float* to, size_t count) {
  type == DType::F16 ? widen_from<Half>(from, to, count) : widen_from<BFloat16>(from, to, count);
}

template <typename Narrow>
HWY_INLINE void widen_rows(const uint16_t* from, float* to, int64_t pitch) {
  constexpr int64_t kSide = 16;
  for (int64_t row = 0; row < kSide; ++row) widen_from<Narrow>(from + row * kSide, to + row * pitch, kSide);
}

void widen_16x16(DType type, const uint16_t* from, float* to, int64_t pitch) {
  type == DType::F16 ? widen_rows<Half>(from, to, pitch) : widen_rows<BFloat16>(from, to, pitch);
}

void narrow_16(DType type, const float* from, uint16_t* to, size_t count) {
  type == DType::F16 ? narrow_to<Half>(from, to, count) : narrow_to<BFloat16>(from, to, count);
}

int64_t chosen_target() { return HWY_TARGET; }

}  // namespace ascsim::isa::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascsim::isa::simd {

HWY_EXPORT(widen_16);
HWY_EXPORT(widen_16x16);
HWY_EXPORT(narrow_16);
HWY_EXPORT(chosen_target);

std::string_view target_name() { return hwy::TargetName(HWY_DYNAMIC_DISPATCH(chosen_target)()); }

void widen(DType type, const std::byte* from, std::span<float> to) {
  if (type == DType::F32) {
    if (!to.empty()) std::memmove(to.data(), from, to.size_bytes());
  } else {
    HWY_DYNAMIC_DISPATCH(widen_16)(type, reinterpret_cast<const uint16_t*>(from), to.data(), to.size());
  }
}

void widen_fractal(DType type, const std::byte* from, float* to, int64_t pitch) {
  HWY_DYNAMIC_DISPATCH(widen_16x16)(type, reinterpret_cast<const uint16_t*>(from), to, pitch);
}

void narrow(DType type, std::span<const float> from, std::byte* to) {
  if (type == DType::F32) {
    if (!from.empty()) std::memmove(to, from.data(), from.size_bytes());
  } else {
    HWY_DYNAMIC_DISPATCH(narrow_16)(type, from.data(), reinterpret_cast<uint16_t*>(to), from.size());
  }
}

}  // namespace ascsim::isa::simd
#endif

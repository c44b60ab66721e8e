// What the scalar unit does by itself: bits, conversions, limits, its data cache and its atomics.
#pragma once

#include <limits>

#include "ascendc/lanewise.hpp"
#include "ascsim/scalar_intrinsics.hpp"
#include "cce/builtins.hpp"

namespace ascsim::ascendc {

template <typename T>
T update_word(const char* name, WordUpdate::Kind kind, T* address, T value, T expected, Site site) {
  ASCSIM_CALL_OF_950(an atomic of the scalar unit);
  T old{};
  issue(ops::word_update, {name, {address}, kind, dtype_of<T>(), scalar_of(value), scalar_of(expected).bits}, site,
        &old);
  return old;
}

// The bits of a real whose exponent is all ones, and of the lowest bit of that exponent.
template <typename T>
inline constexpr uint32_t kInfinityBits = sizeof(T) == 4   ? 0x7f800000
                                          : OneOf<T, half> ? 0x7c00
                                                           : 0x7f80;
template <typename T>
inline constexpr uint32_t kExponentUnit = kInfinityBits<T> & ~(kInfinityBits<T> - 1);

template <typename T>
constexpr T real_with_bits(uint32_t bits) {
  static_assert(Real<T>, "only half, bfloat16_t and float have this limit");
  return __builtin_bit_cast(T, static_cast<std::conditional_t<sizeof(T) == 4, uint32_t, uint16_t>>(bits));
}

}  // namespace ascsim::ascendc

namespace AscendC {

template <int Bit>
int64_t GetBitCount(uint64_t bits) {
  return Bit == 0 ? bcnt0(bits) : bcnt1(bits);
}
template <int Bit>
int64_t ScalarGetCountOfValue(uint64_t bits) {
  return GetBitCount<Bit>(bits);
}
template <int Bit>
int64_t GetSFFValue(uint64_t bits) {
  return Bit == 0 ? sff0(bits) : sff1(bits);
}
template <int Bit>
int64_t ScalarGetSFFValue(uint64_t bits) {
  return GetSFFValue<Bit>(bits);
}
inline int64_t CountLeadingZero(uint64_t bits) { return clz(bits); }
inline int64_t ScalarCountLeadingZero(uint64_t bits) { return clz(bits); }
inline int64_t CountBitsCntSameAsSignBit(int64_t value) { return sflbits(value); }

template <typename From, typename To, RoundMode Mode>
To Cast(From value) {
  using enum RoundMode;
  static_assert(
      ascsim_c::OneOf<From, float> &&
          (ascsim_c::OneOf<To, half> ? Mode == CAST_ODD
                                     : ascsim_c::OneOf<To, int32_t> && Mode >= CAST_RINT && Mode <= CAST_ROUND),
      "a scalar Cast makes of a float a half, to odd, or an int32_t, by CAST_RINT, _FLOOR, _CEIL or _ROUND");
  if constexpr (Mode == CAST_ODD) return conv_f322f16o(value);
  return static_cast<To>(Mode == CAST_RINT    ? conv_f322s32r(value)
                         : Mode == CAST_FLOOR ? conv_f322s32f(value)
                         : Mode == CAST_CEIL  ? conv_f322s32c(value)
                                              : conv_f322s32a(value));
}
template <typename From, typename To, RoundMode Mode>
To ScalarCast(From value) {
  return Cast<From, To, Mode>(value);
}
inline bfloat16_t Cast(float value) { return value; }
inline float Cast(bfloat16_t value) { return value; }
inline bfloat16_t ToBfloat16(float value) { return value; }
inline float ToFloat(bfloat16_t value) { return value; }

template <typename T>
struct NumericLimits {
  static constexpr T Infinity() { return ascsim_c::real_with_bits<T>(kInfinity); }
  static constexpr T NegativeInfinity() { return -Infinity(); }
  static constexpr T QuietNaN() { return ascsim_c::real_with_bits<T>(kInfinity | kUnit / 2); }
  static constexpr T SignalingNaN() { return ascsim_c::real_with_bits<T>(kInfinity | kUnit / 4); }
  static constexpr T DeNormMin() { return ascsim_c::real_with_bits<T>(1); }
  static constexpr T Max() {
    if constexpr (ascsim_c::Real<T>) {
      return ascsim_c::real_with_bits<T>(kInfinity - 1);
    } else {
      return std::numeric_limits<T>::max();
    }
  }
  static constexpr T Min() {
    if constexpr (ascsim_c::Real<T>) {
      return ascsim_c::real_with_bits<T>(kUnit);
    } else {
      return std::numeric_limits<T>::min();
    }
  }
  static constexpr T Lowest() { return ascsim_c::Real<T> ? static_cast<T>(-Max()) : Min(); }

#define ASCSIM_FILL_WITH(limit) \
  static void limit(const LocalTensor<T>& dst, uint32_t count, ASCSIM_HERE) { Duplicate(dst, limit(), count, site); }
  ASCSIM_FILL_WITH(Infinity)
  ASCSIM_FILL_WITH(NegativeInfinity)
  ASCSIM_FILL_WITH(QuietNaN)
  ASCSIM_FILL_WITH(SignalingNaN)
  ASCSIM_FILL_WITH(DeNormMin)
  ASCSIM_FILL_WITH(Max)
  ASCSIM_FILL_WITH(Min)
  ASCSIM_FILL_WITH(Lowest)
#undef ASCSIM_FILL_WITH

 private:
  static constexpr uint32_t kInfinity = ascsim_c::kInfinityBits<T>, kUnit = ascsim_c::kExponentUnit<T>;
};

enum class CacheLine : uint8_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint8_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

template <typename T, CacheLine Lines, DcciDst Level = DcciDst::CACHELINE_ALL>
void DataCacheCleanAndInvalid(const GlobalTensor<T>& tensor, ASCSIM_HERE) {
  dcci(tensor.GetPhyAddr(), static_cast<uint64_t>(Lines), static_cast<uint64_t>(Level), site);
}

// The model's scalar unit caches nothing of UB, and its instruction cache always hits.
template <typename T, CacheLine Lines, DcciDst Level>
void DataCacheCleanAndInvalid(const LocalTensor<T>& /*tensor*/) {}
template <typename Offset>
void DataCachePreload(const GlobalTensor<uint64_t>& /*tensor*/, Offset /*offset*/) {}
inline void ICachePreLoad(int64_t /*length*/) {}
inline int64_t GetICachePreloadStatus() { return get_icache_prl_st(); }

template <typename T>
void WriteGmByPassDCache(T* address, std::type_identity_t<T> value, ASCSIM_HERE) {
  st_dev<T>(value, address, 0, site);
}
template <typename T>
T ReadGmByPassDCache(T* address, ASCSIM_HERE) {
  return ld_dev<T>(address, 0, site);
}

#define ASCSIM_ATOMIC(name, kind)                                                                     \
  template <typename T>                                                                               \
  T name(T* address, std::type_identity_t<T> value, ASCSIM_HERE) {                                    \
    return ascsim_c::update_word(#name, ascsim_c::WordUpdate::Kind::kind, address, value, T{}, site); \
  }
ASCSIM_ATOMIC(AtomicAdd, Add)
ASCSIM_ATOMIC(AtomicMax, Max)
ASCSIM_ATOMIC(AtomicMin, Min)
ASCSIM_ATOMIC(AtomicExch, Exchange)
#undef ASCSIM_ATOMIC

template <typename T>
T AtomicCas(T* address, std::type_identity_t<T> expected, std::type_identity_t<T> value, ASCSIM_HERE) {
  return ascsim_c::update_word("AtomicCas", ascsim_c::WordUpdate::Kind::CompareAndSwap, address, value, expected, site);
}

}  // namespace AscendC

// Rounding by search among a format's bit patterns, which shares no method with the simulator's.
#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>

#include "pto/common/type.hpp"

namespace ascsim::test {

struct Format {
  int exponent_bits;
  int fraction_bits;

  uint32_t sign() const { return 1U << (exponent_bits + fraction_bits); }
  uint32_t infinity() const { return ((1U << exponent_bits) - 1) << fraction_bits; }
  bool is_nan(uint32_t bits) const { return (bits & ~sign()) > infinity(); }

  // Infinity's pattern counts as the next power of two, which is where rounding overflows.
  double magnitude(uint32_t bits) const {
    const int exponent = static_cast<int>(bits >> fraction_bits), bias = (1 << (exponent_bits - 1)) - 1;
    const uint32_t significand = bits % (1U << fraction_bits) + (exponent == 0 ? 0 : 1U << fraction_bits);
    return std::ldexp(significand, (exponent == 0 ? 1 : exponent) - bias - fraction_bits);
  }

  double decode(uint32_t bits) const {
    const uint32_t rest = bits & ~sign();
    const double size = is_nan(bits) ? NAN : rest == infinity() ? INFINITY : magnitude(rest);
    return bits == rest ? size : -size;
  }

  uint32_t encode(long double value, pto::RoundMode mode = pto::RoundMode::CAST_RINT) const {
    const bool negative = std::signbit(value);
    const uint32_t sign_bit = negative ? sign() : 0;
    const long double size = std::abs(value);
    if (std::isnan(value)) return sign_bit | infinity() | 1U << (fraction_bits - 1);
    if (std::isinf(value)) return sign_bit | infinity();
    uint32_t below = 0;
    for (uint32_t above = infinity(); above - below > 1;) {
      const uint32_t middle = below + (above - below) / 2;
      (magnitude(middle) <= size ? below : above) = middle;
    }
    const long double fraction = (size - magnitude(below)) / (magnitude(below + 1) - magnitude(below));
    return sign_bit | (below + (rounds_away(fraction, below % 2 == 1, negative, mode) ? 1 : 0));
  }

  // Whether a magnitude that lies `fraction` of the way to the next one takes that one.
  static bool rounds_away(long double fraction, bool odd, bool negative, pto::RoundMode mode) {
    if (fraction == 0) return false;
    switch (mode) {
      case pto::RoundMode::CAST_ROUND: return fraction >= 0.5;
      case pto::RoundMode::CAST_FLOOR: return negative;
      case pto::RoundMode::CAST_CEIL: return !negative;
      case pto::RoundMode::CAST_TRUNC: return false;
      case pto::RoundMode::CAST_ODD: return !odd;
      default: return fraction > 0.5 || (fraction == 0.5 && odd);
    }
  }
};

inline constexpr Format kHalf{5, 10}, kBFloat16{8, 7}, kFloat{8, 23};

template <typename T>
inline constexpr Format kFormatOf = sizeof(T) == 4            ? kFloat
                                    : std::is_same_v<T, half> ? kHalf
                                                              : kBFloat16;

template <typename T>
using BitsOf = std::conditional_t<sizeof(T) == 4, uint32_t, uint16_t>;

template <typename T>
long double exact(T value) {
  if constexpr (std::is_integral_v<T>) {
    return value;
  } else {
    return kFormatOf<T>.decode(__builtin_bit_cast(BitsOf<T>, value));
  }
}

// Integers must be given whole values, and keep their low bits.
template <typename T>
T rounded(long double value, pto::RoundMode mode = pto::RoundMode::CAST_RINT) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(static_cast<int64_t>(value));
  } else {
    return __builtin_bit_cast(T, static_cast<BitsOf<T>>(kFormatOf<T>.encode(value, mode)));
  }
}

}  // namespace ascsim::test

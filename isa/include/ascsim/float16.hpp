// The two 16-bit floating-point types, as classes, since host compilers disagree on which they have.
#pragma once

#include <cstdint>
#include <type_traits>

namespace ascsim::isa {

// Arithmetic goes through float and rounds to nearest even on the way back.
template <int FractionBits>
class Float16 {
 public:
  Float16() = default;

  template <typename Number, std::enable_if_t<std::is_arithmetic_v<Number>, int> = 0>
  constexpr Float16(Number value) : bits_(round(static_cast<double>(value))) {}

  template <int OtherBits>
  explicit constexpr Float16(Float16<OtherBits> other) : Float16(static_cast<float>(other)) {}

  constexpr operator float() const {
    const uint32_t sign = static_cast<uint32_t>(bits_ & kSign) << 16;
    const uint32_t magnitude = bits_ & ~kSign;
    const uint32_t aligned = magnitude << (23 - FractionBits);
    if (magnitude >= kInfinity) return __builtin_bit_cast(float, sign | aligned | 0x7f800000U);
    // Read as a float, the bits are the value under float's exponent bias; one product corrects that.
    constexpr float kRebias = __builtin_bit_cast(float, static_cast<uint32_t>(254 - kBias) << 23);
    return __builtin_bit_cast(float, sign | aligned) * kRebias;
  }

  static constexpr Float16 from_bits(uint16_t bits) { return __builtin_bit_cast(Float16, bits); }
  constexpr uint16_t bits() const { return bits_; }

  constexpr Float16 operator-() const { return from_bits(bits_ ^ kSign); }
  constexpr Float16& operator+=(float other) { return *this = static_cast<float>(*this) + other; }
  constexpr Float16& operator-=(float other) { return *this = static_cast<float>(*this) - other; }
  constexpr Float16& operator*=(float other) { return *this = static_cast<float>(*this) * other; }
  constexpr Float16& operator/=(float other) { return *this = static_cast<float>(*this) / other; }

 private:
  static constexpr int kBias = (1 << (14 - FractionBits)) - 1;
  static constexpr uint32_t kSign = 0x8000;
  static constexpr uint32_t kInfinity = (0x7fffU >> FractionBits) << FractionBits;

  static constexpr uint16_t round(double value) {
    const auto raw = __builtin_bit_cast(uint64_t, value);
    const auto sign = static_cast<uint16_t>((raw >> 48) & kSign);
    if (__builtin_isnan(value)) return sign | kInfinity | (1U << (FractionBits - 1));

    const int exponent = static_cast<int>((raw >> 52) & 0x7ff) - 1023 + kBias;
    const int dropped = 52 - FractionBits + (exponent < 1 ? 1 - exponent : 0);
    if (dropped > 53) return sign;

    const uint64_t significand = (raw & ((1ULL << 52) - 1)) | (1ULL << 52);
    const uint64_t is_odd = (significand >> dropped) & 1;
    const uint64_t kept = (significand + (1ULL << (dropped - 1)) - 1 + is_odd) >> dropped;
    // The leading one, and any carry out of the fraction, add into the exponent field.
    const uint64_t magnitude = (static_cast<uint64_t>(exponent < 1 ? 0 : exponent - 1) << FractionBits) + kept;
    return static_cast<uint16_t>(sign | (magnitude < kInfinity ? magnitude : kInfinity));
  }

  uint16_t bits_;
};

using Half = Float16<10>;
using BFloat16 = Float16<7>;

}  // namespace ascsim::isa

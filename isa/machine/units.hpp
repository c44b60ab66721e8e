// Integers that carry their unit, so that bytes cannot be added to cycles.
#pragma once

#include <compare>
#include <cstdint>

namespace ascsim::isa {

template <typename Unit>
class Quantity {
 public:
  constexpr Quantity() = default;
  explicit constexpr Quantity(int64_t count) : count_(count) {}

  constexpr int64_t count() const { return count_; }
  constexpr double real() const { return static_cast<double>(count_); }

  constexpr auto operator<=>(const Quantity&) const = default;
  constexpr Quantity& operator+=(Quantity other) { return *this = *this + other; }
  friend constexpr Quantity operator+(Quantity a, Quantity b) { return Quantity(a.count_ + b.count_); }
  friend constexpr Quantity operator-(Quantity a, Quantity b) { return Quantity(a.count_ - b.count_); }
  friend constexpr Quantity operator*(int64_t times, Quantity a) { return Quantity(times * a.count_); }

 private:
  int64_t count_ = 0;
};

using Bytes = Quantity<struct ByteUnit>;

constexpr int64_t ceil_div(int64_t value, int64_t step) { return (value + step - 1) / step; }
constexpr int64_t round_up(int64_t value, int64_t step) { return ceil_div(value, step) * step; }

// The architecture's granules.
inline constexpr int64_t kBlockBytes = 32;
inline constexpr int64_t kRepeatBytes = 256;
inline constexpr int64_t kFractalBytes = 512;
inline constexpr int64_t kFractalLines = 16;
inline constexpr int64_t kUbBankGroups = 16;
inline constexpr int64_t kUbBytesOnA2A3 = int64_t{192} << 10, kUbBytesOnA5 = int64_t{256} << 10;
inline constexpr int64_t kResultRegisterBytes = 64;

}  // namespace ascsim::isa

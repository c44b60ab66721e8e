#include "isa/machine/values/rounding.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>

#include "isa/machine/values/lanes.hpp"
#include "isa/machine/values/small_formats.hpp"

namespace ascsim::isa {
namespace {

// Holds every 64-bit integer and every float exactly.
using Exact = long double;
static_assert(std::numeric_limits<Exact>::digits >= 64);

struct RealFormat {
  int fraction_bits;
  int min_exponent;
  int max_exponent;
};

RealFormat format_of(DType type) {
  if (type == DType::F16) return {10, -14, 15};
  return {type == DType::BF16 ? 7 : 23, -126, 127};
}

Exact largest_of(const RealFormat& format) {
  return std::ldexp(2 - std::ldexp(Exact{1}, -format.fraction_bits), format.max_exponent);
}

Exact round_to_whole(Exact value, Rounding mode) {
  switch (mode) {
    case Rounding::NearestAway: return std::round(value);
    case Rounding::Floor: return std::floor(value);
    case Rounding::Ceil: return std::ceil(value);
    case Rounding::Truncate: return std::trunc(value);
    case Rounding::Odd: {
      const Exact below = std::floor(value);
      return below == value || std::fmod(below, 2) != 0 ? below : below + 1;
    }
    default: return std::nearbyint(value);
  }
}

float round_to_real(Exact value, DType type, Rounding mode) {
  if (!std::isfinite(value) || value == 0) return static_cast<float>(value);
  const RealFormat format = format_of(type);
  const int step = std::max(std::ilogb(value), format.min_exponent) - format.fraction_bits;
  const Exact rounded = std::ldexp(round_to_whole(std::ldexp(value, -step), mode), step);
  const Exact largest = largest_of(format);
  if (std::abs(rounded) <= largest) return static_cast<float>(rounded);

  const bool stays_finite =
      mode == Rounding::Truncate || mode == Rounding::Odd || mode == (value > 0 ? Rounding::Floor : Rounding::Ceil);
  return static_cast<float>(std::copysign(stays_finite ? largest : std::numeric_limits<Exact>::infinity(), value));
}

// Elements are converted so many at a time, on the stack.
constexpr int64_t kChunk = 512;

// From here on, every float is a whole number.
constexpr float kFirstWithoutFraction = 0x1p23F;

void round_to_whole(std::span<float> values, Rounding mode) {
  using simd::Function;
  switch (mode) {
    case Rounding::Floor: return simd::map(Function::Floor, values);
    case Rounding::Truncate: return simd::map(Function::Truncate, values);
    case Rounding::Ceil:
      for (const Function step : {Function::Negate, Function::Floor, Function::Negate}) simd::map(step, values);
      return;
    case Rounding::NearestAway: {
      constexpr float kJustBelowHalf = 0x1.fffffep-2F;  // one half would carry its own predecessor up to 1
      for (float& value : values) value += std::copysign(kJustBelowHalf, value);
      return simd::map(Function::Truncate, values);
    }
    default:
      for (float& value : values) {
        const float size = std::abs(value), shift = size < kFirstWithoutFraction ? kFirstWithoutFraction : 0;
        value = std::copysign(size + shift - shift, value);
      }
  }
}

template <typename Visit>
void with_integer_type(DType type, Visit visit) {
  switch (type) {
    case DType::I8: return visit(int8_t{});
    case DType::U8: return visit(uint8_t{});
    case DType::I16: return visit(int16_t{});
    case DType::U16: return visit(uint16_t{});
    case DType::I32: return visit(int32_t{});
    case DType::U32: return visit(uint32_t{});
    default: return visit(int64_t{});
  }
}

void load_integers(DType type, const std::byte* from, std::span<int64_t> to) {
  with_integer_type(type, [&]<typename T>(T value) {
    for (size_t i = 0; i < to.size(); ++i) {
      std::memcpy(&value, from + i * sizeof(T), sizeof(T));
      to[i] = value;  // NOLINT(bugprone-signed-char-misuse): it is a number
    }
  });
}

struct Range {
  int64_t lowest;
  int64_t highest;
};

Range range_of(DType type) {
  if (size_of(type) == sizeof(int64_t)) return {INT64_MIN, INT64_MAX};
  const int64_t values = int64_t{1} << (type == DType::I4 ? 4 : 8 * size_of(type));
  return is_signed(type) ? Range{-values / 2, values / 2 - 1} : Range{0, values - 1};
}

void store_integers(const Conversion& conversion, std::span<int64_t> values, std::byte* to) {
  const Range range = range_of(conversion.to);
  if (conversion.saturate) {
    for (int64_t& value : values) value = std::clamp(value, range.lowest, range.highest);
  }
  if (conversion.to == DType::I4) {
    std::array<float, kChunk> low_bits;  // NOLINT(cppcoreguidelines-pro-type-member-init): it is written first
    std::ranges::transform(values, low_bits.begin(), [](int64_t value) { return static_cast<float>(value % 16); });
    return encode_small(conversion, std::span(low_bits).first(values.size()), to);
  }
  with_integer_type(conversion.to, [&]<typename T>(T narrow) {
    for (size_t i = 0; i < values.size(); ++i) {
      narrow = static_cast<T>(values[i]);
      std::memcpy(to + i * sizeof(T), &narrow, sizeof(T));
    }
  });
}

// An infinity has no low bits to keep, so it always clamps.
int64_t integer_of(float whole, const Conversion& conversion) {
  constexpr float kPastInt64 = 0x1p63F;
  if (std::abs(whole) < kPastInt64) return static_cast<int64_t>(whole);
  if (std::isnan(whole)) return 0;
  if (conversion.saturate || std::isinf(whole))
    return whole < 0 ? range_of(conversion.to).lowest : range_of(conversion.to).highest;
  const auto size = static_cast<uint64_t>(std::fmod(std::abs(whole), 2 * kPastInt64));
  return static_cast<int64_t>(whole < 0 ? 0 - size : size);
}

bool is_integer(DType type) { return type < DType::F16 || type == DType::I4; }
bool rounds_to_even(const Conversion& conversion) { return conversion.rounding <= Rounding::NearestEven; }

void store_reals(const Conversion& conversion, std::span<float> values, std::byte* to) {
  if (is_small_format(conversion.to)) return encode_small(conversion, values, to);
  if (conversion.keep_finite && conversion.to != DType::F32) {
    const auto largest = static_cast<float>(largest_of(format_of(conversion.to)));
    for (float& value : values) value = std::isnan(value) ? 0 : std::clamp(value, -largest, largest);
  }
  write_lanes(conversion.to, values, to);
}

void convert_chunk(const Conversion& conversion, const std::byte* from, std::byte* to, size_t count) {
  // NOLINTBEGIN(cppcoreguidelines-pro-type-member-init): they are written first
  std::array<float, kChunk> real_lanes;
  std::array<int64_t, kChunk> integer_lanes;
  // NOLINTEND(cppcoreguidelines-pro-type-member-init)
  const std::span reals(real_lanes.data(), count);
  const std::span integers(integer_lanes.data(), count);

  if (conversion.from < DType::F16) {
    load_integers(conversion.from, from, integers);
    if (is_integer(conversion.to)) return store_integers(conversion, integers, to);
    const bool rounds_once =
        rounds_to_even(conversion) && (conversion.to == DType::F32 || size_of(conversion.from) <= 2);
    std::ranges::transform(integers, reals.begin(), [&](int64_t value) {
      return rounds_once ? static_cast<float>(value)
                         : round_to_real(static_cast<Exact>(value), conversion.to, conversion.rounding);
    });
    return store_reals(conversion, reals, to);
  }

  is_real(conversion.from) ? read_lanes(conversion.from, from, reals) : decode_small(conversion.from, from, reals);
  if (is_integer(conversion.to) || conversion.to == conversion.from) {
    round_to_whole(reals, conversion.rounding);
  } else if (is_real(conversion.to) && conversion.to != DType::F32 && !rounds_to_even(conversion)) {
    for (float& value : reals) value = round_to_real(value, conversion.to, conversion.rounding);
  }
  if (!is_integer(conversion.to)) return store_reals(conversion, reals, to);
  std::ranges::transform(reals, integers.begin(), [&](float whole) { return integer_of(whole, conversion); });
  store_integers(conversion, integers, to);
}

int64_t bytes_of(DType type, int64_t elements) { return is_nibble(type) ? elements / 2 : elements * size_of(type); }

}  // namespace

void convert_elements(const Conversion& conversion, const std::byte* from, std::byte* to, int64_t count) {
  // Between float and its 16-bit kin, which is what kernels mostly do, one loop goes from the source to the result.
  const auto [source, result] = std::pair(conversion.from, conversion.to);
  const bool are_apart = from + bytes_of(source, count) <= to || to + bytes_of(result, count) <= from;
  if (is_real(source) && is_real(result) && source != result && are_apart) {
    const auto size = static_cast<size_t>(count);
    if (result == DType::F32) return simd::widen(source, from, {reinterpret_cast<float*>(to), size});
    if (source == DType::F32 && rounds_to_even(conversion) && !conversion.keep_finite)
      return simd::narrow(result, {reinterpret_cast<const float*>(from), size}, to);
  }
  for (int64_t done = 0; done < count; done += kChunk) {
    convert_chunk(conversion, from + bytes_of(source, done), to + bytes_of(result, done),
                  static_cast<size_t>(std::min(kChunk, count - done)));
  }
}

}  // namespace ascsim::isa

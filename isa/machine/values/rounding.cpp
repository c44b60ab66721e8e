#include "isa/machine/values/rounding.hpp"

#include <algorithm>
#include <cmath>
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

int64_t round_to_integer(Exact value, const Conversion& conversion) {
  if (std::isnan(value)) return 0;
  const int bits = static_cast<int>(8 * size_of(conversion.to));
  const Exact lowest = is_signed(conversion.to) ? -std::ldexp(Exact{1}, bits - 1) : 0;
  const Exact range = std::ldexp(Exact{1}, bits);
  Exact whole = round_to_whole(value, conversion.rounding);
  whole = conversion.saturate || std::isinf(whole) ? std::clamp(whole, lowest, lowest + range - 1)
                                                   : std::fmod(whole, range);
  return whole < 0 ? static_cast<int64_t>(0 - static_cast<uint64_t>(-whole))
                   : static_cast<int64_t>(static_cast<uint64_t>(whole));
}

Exact read_exact(DType type, const std::byte* from) {
  if (is_real(type)) return read_lane<float>(type, from);
  const auto value = read_lane<int64_t>(type, from);
  return is_signed(type) ? static_cast<Exact>(value) : static_cast<Exact>(static_cast<uint64_t>(value));
}

}  // namespace

void convert_elements(const Conversion& conversion, const std::byte* from, std::byte* to, int64_t count) {
  if (is_small_format(conversion.from) || is_small_format(conversion.to)) {
    auto lanes = make_lanes<float>(count);
    is_real(conversion.from) ? read_lanes(conversion.from, from, lanes) : decode_small(conversion.from, from, lanes);
    return is_real(conversion.to) ? write_lanes(conversion.to, lanes, to) : encode_small(conversion, lanes, to);
  }

  const bool to_whole = conversion.from == conversion.to;
  const auto exact = [&](size_t i) {
    return read_exact(conversion.from, from + std::ptrdiff_t(i) * size_of(conversion.from));
  };

  if (!is_real(conversion.to)) {
    auto lanes = make_lanes<int64_t>(count);
    for (size_t i = 0; i < lanes.size(); ++i) lanes[i] = round_to_integer(exact(i), conversion);
    return write_lanes(conversion.to, lanes, to);
  }

  auto lanes = make_lanes<float>(count);
  if (is_real(conversion.from) && !to_whole && conversion.rounding <= Rounding::NearestEven) {
    read_lanes(conversion.from, from, lanes);
  } else {
    for (size_t i = 0; i < lanes.size(); ++i) {
      const Exact value = to_whole ? round_to_whole(exact(i), conversion.rounding) : exact(i);
      lanes[i] = round_to_real(value, conversion.to, conversion.rounding);
    }
  }
  if (conversion.keep_finite) {
    const auto largest = static_cast<float>(largest_of(format_of(conversion.to)));
    for (float& lane : lanes) lane = std::isnan(lane) ? 0 : std::clamp(lane, -largest, largest);
  }
  write_lanes(conversion.to, lanes, to);
}

}  // namespace ascsim::isa

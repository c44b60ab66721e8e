#include "isa/machine/values/small_formats.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace ascsim::isa {
namespace {

constexpr int kScaleBias = 127, kNanScale = 255;

float plain_magnitude(unsigned code, int fraction_bits, int bias) {
  const int exponent = static_cast<int>(code >> fraction_bits);
  const unsigned one = 1U << fraction_bits, significand = code % one + (exponent == 0 ? 0 : one);
  return std::ldexp(static_cast<float>(significand), std::max(exponent, 1) - bias - fraction_bits);
}

// From "Ascend HiFloat8 Format for Deep Learning": a prefix gives the width of the exponent, which is a sign and a
// magnitude whose leading one is not stored. The fraction has the bits that remain.
float hifloat_magnitude(unsigned code) {
  if (code < 8) return code == 0 ? 0 : std::ldexp(1.0F, static_cast<int>(code) - 23);
  const int exponent_bits = code >= 0x20 ? static_cast<int>(code >> 5) + 1 : static_cast<int>(code >> 4);
  const int fraction_bits = std::min(5 - exponent_bits, 3);
  int exponent = 0;
  if (exponent_bits > 0) {
    const unsigned top = 1U << (exponent_bits - 1), field = code >> fraction_bits;
    exponent = static_cast<int>(top + field % top) * ((field & top) != 0 ? -1 : 1);
  }
  const unsigned one = 1U << fraction_bits;
  return std::ldexp(static_cast<float>(one + code % one), exponent - fraction_bits);
}

struct Step {
  float magnitude;
  unsigned code;
};

struct Format {
  unsigned sign = 0x80;
  unsigned nan = 0;
  unsigned overflow = 0;    // the code one step past the largest finite value; 0 if the format has none
  std::vector<Step> steps;  // ascending, with that step
};

Format make_format(Format format, unsigned codes, auto magnitude_of) {
  for (unsigned code = 0; code < codes; ++code) format.steps.push_back({magnitude_of(code), code});
  std::ranges::sort(format.steps, {}, &Step::magnitude);
  return format;
}

const Format& format_of(DType type) {
  const auto plain = [](int fraction_bits, int bias) {
    return [=](unsigned code) { return plain_magnitude(code, fraction_bits, bias); };
  };
  static const Format e4m3 = make_format({0x80, 0x7f, 0x7f, {}}, 0x80, plain(3, 7));
  static const Format e5m2 = make_format({0x80, 0x7e, 0x7c, {}}, 0x7d, plain(2, 15));
  static const Format hif8 = make_format({0x80, 0x80, 0x6f, {}}, 0x80, hifloat_magnitude);
  static const Format e2m1 = make_format({8, 0, 0, {}}, 8, plain(1, 1));
  static const Format e1m2 = make_format({8, 0, 0, {}}, 8, plain(2, 1));
  switch (type) {
    case DType::F8E4M3: return e4m3;
    case DType::F8E5M2: return e5m2;
    case DType::HiF8: return hif8;
    case DType::F4E2M1: return e2m1;
    default: return e1m2;
  }
}

float decode(DType type, unsigned code) {
  if (type == DType::I4) return static_cast<float>(static_cast<int>(code ^ 8) - 8);
  if (type == DType::F8E8M0) return code == kNanScale ? NAN : std::ldexp(1.0F, static_cast<int>(code) - kScaleBias);
  const Format& format = format_of(type);
  const unsigned rest = code & ~format.sign;
  const auto step = std::ranges::find(format.steps, rest, &Step::code);
  if (step == format.steps.end() || (format.nan != 0 && (code == format.nan || rest == format.nan))) return NAN;
  const float magnitude = rest != 0 && rest == format.overflow ? INFINITY : step->magnitude;
  return code == rest ? magnitude : -magnitude;
}

unsigned rounded_code(std::span<const Step> steps, float value, Rounding mode) {
  const float size = std::abs(value);
  const auto above = std::ranges::upper_bound(steps, size, {}, &Step::magnitude), below = above - 1;
  if (above == steps.end() || below->magnitude == size) return below->code;
  const float middle = (below->magnitude + above->magnitude) / 2;
  bool away = size > middle || (size == middle && (mode == Rounding::NearestAway || below->code % 2 == 1));
  if (mode == Rounding::Floor || mode == Rounding::Ceil) away = (value < 0) == (mode == Rounding::Floor);
  return (away && mode != Rounding::Truncate ? above : below)->code;
}

// A scale is a power of two without a sign or a zero, so it is rounded up or down only.
unsigned encode_scale(float value, Rounding mode) {
  if (!std::isfinite(value)) return kNanScale;
  if (value == 0) return 0;
  const int exponent = std::ilogb(value);
  const bool goes_up = mode == Rounding::Ceil && std::abs(value) != std::ldexp(1.0F, exponent);
  return static_cast<unsigned>(std::clamp(exponent + kScaleBias + (goes_up ? 1 : 0), 0, kNanScale - 1));
}

using Table = std::array<float, 256>;

const Table& values_of(DType type) {
  constexpr size_t kFirst = index_of(DType::F32) + 1;
  static const auto kTables = [] {
    std::array<Table, index_of(DType::F4E1M2) + 1 - kFirst> tables{};
    for (size_t at = 0; at < tables.size(); ++at) {
      for (unsigned code = 0; code < tables[at].size(); ++code)
        tables[at][code] = decode(static_cast<DType>(kFirst + at), code);
    }
    return tables;
  }();
  return kTables[index_of(type) - kFirst];
}

unsigned encode(const Conversion& conversion, float value) {
  if (conversion.to == DType::I4) return static_cast<unsigned>(static_cast<int>(value)) % 16;
  if (conversion.to == DType::F8E8M0) return encode_scale(value, conversion.rounding);
  const Format& format = format_of(conversion.to);
  if (std::isnan(value)) return conversion.keep_finite ? 0 : format.nan;
  std::span<const Step> steps = format.steps;
  if (conversion.keep_finite && format.overflow != 0) steps = steps.first(steps.size() - 1);
  // HiF8 knows no ties to even: its nearest value is the one away from zero.
  const bool ties_away = conversion.to == DType::HiF8 && conversion.rounding <= Rounding::NearestEven;
  const unsigned code = rounded_code(steps, value, ties_away ? Rounding::NearestAway : conversion.rounding);
  const bool has_sign = code != 0 || format.nan != format.sign;  // HiF8 spends minus zero on NaN
  return std::signbit(value) && has_sign ? code | format.sign : code;
}

}  // namespace

void decode_small(DType type, const std::byte* from, std::span<float> to) {
  const Table& values = values_of(type);
  for (size_t i = 0; i < to.size(); ++i) {
    const std::byte code = is_nibble(type) ? from[i / 2] >> (i % 2 * 4) & std::byte{15} : from[i];
    to[i] = values[std::to_integer<size_t>(code)];
  }
}

void encode_small(const Conversion& conversion, std::span<const float> from, std::byte* to) {
  for (size_t i = 0; i < from.size(); ++i) {
    const auto code = static_cast<std::byte>(encode(conversion, from[i]));
    if (is_nibble(conversion.to)) {
      const size_t shift = i % 2 * 4;
      to[i / 2] = (to[i / 2] & ~(std::byte{15} << shift)) | code << shift;
    } else {
      to[i] = code;
    }
  }
}

}  // namespace ascsim::isa

// Every code of the 8-bit and 4-bit floats, against the values that their specifications list binade by binade.
#include "isa/machine/values/small_formats.hpp"

#include <cmath>
#include <map>

#include "tests/support/catch.hpp"

namespace ascsim::test {
namespace {

using isa::DType;
using Magnitudes = std::map<int, float>;  // of the finite codes without a sign

// As in OCP's 8-bit and microscaling formats, each code is one step above the last, and the step doubles with the
// binade.
Magnitudes counting_up(int codes, int codes_of_binade, float step) {
  Magnitudes values{{0, 0}};
  for (int code = 1; code < codes; ++code) {
    values[code] = values[code - 1] + step;
    if (code % codes_of_binade == 0 && code > codes_of_binade) step *= 2;
  }
  return values;
}

// "Ascend HiFloat8 Format for Deep Learning", table 1: each range of exponents has a prefix and a width of fraction.
Magnitudes hifloat() {
  struct Range {
    int prefix, least, fractions;
  };
  Magnitudes values{{0, 0}};
  for (int code = 1; code < 8; ++code) values[code] = std::ldexp(1.0F, code - 23);
  for (int fraction = 0; fraction < 8; ++fraction) values[0x08 + fraction] = 1 + static_cast<float>(fraction) / 8;
  for (const auto [prefix, least, fractions] : {Range{0x10, 1, 8}, {0x20, 2, 8}, {0x40, 4, 4}, {0x60, 8, 2}}) {
    int code = prefix;
    for (const int sign : {1, -1}) {
      for (int step = 0; step < least * fractions; ++step) {
        const float significand = 1 + static_cast<float>(step % fractions) / static_cast<float>(fractions);
        values[code++] = std::ldexp(significand, sign * (least + step / fractions));
      }
    }
  }
  values.erase(0x6f);  // infinity
  return values;
}

float decoded(DType type, int code) {
  const auto byte = static_cast<std::byte>(code);
  float value = 0;
  isa::decode_small(type, &byte, {&value, 1});
  return value;
}

int encoded(DType type, float value, isa::Rounding rounding = isa::Rounding::NearestEven) {
  std::byte code{};
  isa::encode_small({DType::F32, type, rounding}, {&value, 1}, &code);
  return std::to_integer<int>(code);
}

TEST_CASE("Every code of a small float has its value, and every gap between two rounds to the right one") {
  const auto [type, magnitudes, largest, infinity] = GENERATE(table<DType, Magnitudes, float, int>({
      {DType::F8E4M3, counting_up(0x7f, 8, 0x1p-9F), 448, -1},
      {DType::F8E5M2, counting_up(0x7c, 4, 0x1p-16F), 57344, 0x7c},
      {DType::HiF8, hifloat(), 32768, 0x6f},
      {DType::F4E2M1, counting_up(8, 2, 0.5), 6, -1},
      {DType::F4E1M2, counting_up(8, 4, 0.25), 1.75, -1},
  }));
  const int sign = is_nibble(type) ? 8 : 0x80;
  std::map<float, int> ascending;
  for (int code = 0; code < sign; ++code) {
    CAPTURE(type, code);
    const float value = magnitudes.contains(code) ? magnitudes.at(code) : code == infinity ? INFINITY : NAN;
    const float negative = type == DType::HiF8 && code == 0 ? NAN : -value;
    for (const auto& [bits, wanted] : {std::pair(code, value), {code | sign, negative}}) {
      REQUIRE((std::isnan(wanted) ? std::isnan(decoded(type, bits)) : decoded(type, bits) == wanted));
      REQUIRE((std::isnan(wanted) || encoded(type, wanted) == bits));
    }
    if (std::isfinite(value)) ascending[value] = code;
  }
  CHECK(ascending.rbegin()->first == largest);

  for (auto below = ascending.begin(), above = std::next(below); above != ascending.end(); ++below, ++above) {
    using enum isa::Rounding;
    const float middle = (below->first + above->first) / 2;
    CAPTURE(type, middle);
    REQUIRE(encoded(type, std::nextafter(middle, 0.0F)) == below->second);
    REQUIRE(encoded(type, std::nextafter(middle, INFINITY)) == above->second);
    REQUIRE(encoded(type, middle, NearestAway) == above->second);
    const int tie = type == DType::HiF8 || above->second % 2 == 0 ? above->second : below->second;
    REQUIRE((encoded(type, middle) == tie && encoded(type, middle, Default) == tie));
    REQUIRE((encoded(type, middle, Floor) == below->second && encoded(type, -middle, Floor) == (above->second | sign)));
    REQUIRE((encoded(type, middle, Ceil) == above->second && encoded(type, middle, Truncate) == below->second));
  }
}

TEST_CASE("Every code of an MX scale is twice the one before") {
  float value = 0x1p-127F;
  for (int code = 0; code < 0xff; ++code, value *= 2)
    REQUIRE((decoded(DType::F8E8M0, code) == value && encoded(DType::F8E8M0, value) == code));
  CHECK((std::isnan(decoded(DType::F8E8M0, 0xff)) && encoded(DType::F8E8M0, NAN) == 0xff));
}

}  // namespace
}  // namespace ascsim::test

// The 16-bit types, and the SIMD loops on every target that the host has.
#include <hwy/targets.h>

#include <bit>
#include <cstring>
#include <random>

#include "isa/machine/simd/simd.hpp"
#include "tests/isa/reference.hpp"
#include "tests/support/catch.hpp"

namespace ascsim::test {
namespace {

namespace simd = isa::simd;
using simd::Binary;

void on_every_target(const std::function<void()>& body) {
  struct Restore {
    ~Restore() { hwy::SetSupportedTargetsForTest(0); }
  } restore;
  const auto targets = hwy::SupportedAndGeneratedTargets();
  REQUIRE(!targets.empty());
  for (const int64_t target : targets) {
    hwy::SetSupportedTargetsForTest(target);
    INFO(hwy::TargetName(target));
    REQUIRE(simd::target_name() == hwy::TargetName(target));
    body();
  }
}

bool same(double a, double b) { return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b); }

struct Narrowing {
  std::vector<float> values;
  std::vector<uint16_t> bits;
};

// Every finite value, the tie above it and that tie's two neighbours, with both signs.
Narrowing rounding_cases(Format format) {
  Narrowing cases;
  const auto add = [&](float value, uint32_t bits) {
    cases.values.insert(cases.values.end(), {value, -value});
    cases.bits.insert(cases.bits.end(), {static_cast<uint16_t>(bits), static_cast<uint16_t>(bits | format.sign())});
  };
  add(INFINITY, format.infinity());
  add(3.4e38F, format.infinity());
  add(1e-45F, 0);
  add(std::bit_cast<float>(0x7f800001U), format.encode(NAN));
  add(std::bit_cast<float>(0x7fffffffU), format.encode(NAN));
  for (uint32_t bits = 0; bits < format.infinity(); ++bits) {
    const auto tie = static_cast<float>((format.magnitude(bits) + format.magnitude(bits + 1)) / 2);
    add(static_cast<float>(format.magnitude(bits)), bits);
    add(tie, bits + bits % 2);
    add(std::nextafter(tie, 0.0F), bits);
    add(std::nextafter(tie, INFINITY), bits + 1);
  }
  return cases;
}

std::vector<float> seeded(size_t count, unsigned seed) {
  std::minstd_rand random(seed);
  std::vector<float> values(count);
  for (float& value : values) value = static_cast<float>(static_cast<int>(random() % 2001) - 1000) / 64 + 0x1p-7F;
  return values;
}

float combined(Binary operation, double a, double b) {
  if (std::isnan(a) || std::isnan(b)) return NAN;
  const double results[] = {a + b, a - b, a * b, a / b, a > b ? a : b, a < b ? a : b};
  return static_cast<float>(results[static_cast<int>(operation)]);
}

TEMPLATE_TEST_CASE("Every 16-bit pattern widens to its value and narrows back", "", half, bfloat16_t) {
  const Format format = kFormatOf<TestType>;
  int wrong = 0;
  for (uint32_t bits = 0; bits < 65536; ++bits) {
    const float wide = TestType::from_bits(static_cast<uint16_t>(bits));
    const uint16_t back = TestType(wide).bits();
    wrong += same(wide, format.decode(bits)) && (format.is_nan(bits) ? format.is_nan(back) : back == bits) ? 0 : 1;
  }
  CHECK(wrong == 0);
}

TEMPLATE_TEST_CASE("A 16-bit type rounds to nearest even from subnormals to overflow", "", half, bfloat16_t) {
  const Narrowing cases = rounding_cases(kFormatOf<TestType>);
  int wrong = 0;
  for (size_t i = 0; i < cases.bits.size(); ++i) wrong += TestType(cases.values[i]).bits() == cases.bits[i] ? 0 : 1;
  CHECK(wrong == 0);
}

TEST_CASE("A double is rounded to half once and not through float") {
  CHECK(half(1 + 0x1p-11 + 0x1p-40).bits() == 0x3c01);
  CHECK(half(1e300).bits() == 0x7c00);
  CHECK(half(-1e-300).bits() == 0x8000);
}

TEMPLATE_TEST_CASE("Every SIMD target widens and narrows exactly", "", half, bfloat16_t) {
  const Format format = kFormatOf<TestType>;
  const auto type = std::is_same_v<TestType, half> ? isa::DType::F16 : isa::DType::BF16;
  const Narrowing cases = rounding_cases(format);
  std::vector<uint16_t> patterns(65536 + 7);
  for (size_t i = 0; i < patterns.size(); ++i) patterns[i] = static_cast<uint16_t>(i);
  on_every_target([&] {
    std::vector<uint16_t> narrow(cases.bits.size() + 1, 0xabcd);
    simd::narrow(type, cases.values, reinterpret_cast<std::byte*>(narrow.data()));
    CHECK(std::memcmp(narrow.data(), cases.bits.data(), 2 * cases.bits.size()) == 0);
    CHECK(narrow.back() == 0xabcd);

    std::vector<float> wide(patterns.size() + 1, 5);
    simd::widen(type, reinterpret_cast<const std::byte*>(patterns.data()), std::span(wide).first(patterns.size()));
    int wrong = 0;
    for (size_t i = 0; i < patterns.size(); ++i) wrong += same(wide[i], format.decode(patterns[i])) ? 0 : 1;
    CHECK(wrong == 0);
    CHECK(wide.back() == 5);
  });
}

TEST_CASE("Every SIMD target combines and folds any length and propagates NaN") {
  std::vector<float> a = seeded(80, 1), b = seeded(80, 2);
  a[2] = b[5] = a[33] = b[34] = NAN;
  a[7] = INFINITY;
  b[9] = -INFINITY;
  on_every_target([&] {
    for (int code = 0; code <= static_cast<int>(Binary::Min); ++code) {
      const auto operation = static_cast<Binary>(code);
      int wrong = 0;
      for (size_t count = 0; count < 40; ++count) {
        std::vector<float> out = a, folded = a;
        simd::apply(operation, out.data(), b.data(), std::span(out).first(count));
        simd::fold_pairs(operation, folded.data(), std::span(folded).first(count));
        for (size_t i = 0; i < a.size(); ++i) {
          wrong += same(out[i], i < count ? combined(operation, a[i], b[i]) : a[i]) ? 0 : 1;
          wrong += same(folded[i], i < count ? combined(operation, a[2 * i], a[2 * i + 1]) : a[i]) ? 0 : 1;
        }
      }
      CAPTURE(code);
      CHECK(wrong == 0);
    }
  });
}

TEST_CASE("Every SIMD target takes exp within one step from underflow to overflow") {
  std::vector<float> inputs;
  for (int i = -11000; i <= 11000; ++i) inputs.push_back(static_cast<float>(i) / 100);
  on_every_target([&] {
    std::vector<float> results = inputs;
    simd::exp(results);
    int64_t worst = 0;
    for (size_t i = 0; i < inputs.size(); ++i) {
      const auto expected = static_cast<float>(std::exp(double{inputs[i]}));
      worst = std::max(worst, std::abs(int64_t{std::bit_cast<int32_t>(results[i])} - std::bit_cast<int32_t>(expected)));
    }
    CHECK(worst <= 1);
  });
}

TEST_CASE("Every SIMD target takes exp of the special values in its body and its tail") {
  const std::pair<float, float> cases[] = {{INFINITY, INFINITY}, {-INFINITY, 0}, {NAN, NAN}, {-3.4e38F, 0},
                                           {3.4e38F, INFINITY},  {89, INFINITY}, {0, 1},     {-0.0F, 1}};
  on_every_target([&] {
    for (const auto& [input, expected] : cases) {
      std::vector<float> values(17, input);
      simd::exp(values);
      CHECK(same(values.front(), expected));
      CHECK(same(values.back(), expected));
    }
  });
}

TEST_CASE("Every SIMD target transposes fractals") {
  // The first and the third of the source become neighbours.
  std::array<uint16_t, 768> from{};
  std::array<uint16_t, 512> expected{};
  for (size_t i = 0; i < expected.size(); ++i) {
    const size_t fractal = i / 256, row = i / 16 % 16, col = i % 16;
    from[fractal * 512 + col * 16 + row] = expected[i] = static_cast<uint16_t>(i * 251);
  }
  on_every_target([&] {
    std::array<uint16_t, 512> to{};
    simd::transpose_fractals(reinterpret_cast<const std::byte*>(from.data()), 1024,
                             reinterpret_cast<std::byte*>(to.data()), 512, 2);
    CHECK(to == expected);
  });
}

TEST_CASE("Every SIMD target multiplies panels in the order of k") {
  constexpr size_t kM = 23, kK = 21, kN = 48, kPitch = 24;
  const bool accumulate = GENERATE(false, true);
  // Each product of these values is exact, so fusing it with the sum changes nothing.
  const std::vector<float> a = seeded(kM * kPitch, 1), b = seeded(kPitch * kN, 2), before = seeded(kM * kN + 16, 3);
  std::vector<float> expected = before;
  for (size_t row = 0; row < kM; ++row) {
    for (size_t col = 0; col < kN; ++col) {
      float& sum = expected[(col / 16 * kM + row) * 16 + col % 16];
      if (!accumulate) sum = 0;
      for (size_t k = 0; k < kK; ++k) sum += a[row * kPitch + k] * b[(col / 16 * kPitch + k) * 16 + col % 16];
    }
  }
  on_every_target([&] {
    std::vector<float> c = before;
    simd::multiply({a.data(), b.data(), c.data(), kM, kK, kN, kPitch, kPitch, accumulate});
    CHECK(c == expected);
  });
}

}  // namespace
}  // namespace ascsim::test

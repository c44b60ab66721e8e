// TCVT under each rounding and saturation mode.
#include <optional>

#include "tests/isa/image.hpp"

namespace ascsim::test {
namespace {

constexpr int kSrc = 8192, kRows = 3, kCols = 75, kPitch = 96;

long double whole(long double value, RoundMode mode) {
  const long double size = std::abs(value), below = std::floor(size);
  const bool away = Format::rounds_away(size - below, std::fmod(below, 2) == 1, value < 0, mode);
  return std::copysign(below + (away ? 1 : 0), value);
}

// Ties of each format, the ends of each range and seeded values of many sizes.
template <typename T>
void fill_inputs(std::span<T> values) {
  const double edges[] = {0,     0.25,      0.5,       1.5,         2.5,         127.5,      128,     255.5, 300,
                          2049,  2051,      32767.5,   40000,       65504,       1 + 0x1p-8, 0x1p-25, 3e-6,  257,
                          65520, 0x1000001, 0x1000003, 1 + 0x1p-11, 1 + 0x3p-11, 3e9,        1e15};
  std::minstd_rand random(5);
  for (size_t i = 0; i < values.size(); ++i) {
    const auto significand = static_cast<double>(random());
    double size = i / 2 < std::size(edges) ? edges[i / 2] : std::ldexp(significand, -static_cast<int>(random() % 40));
    if (std::is_same_v<T, half>) size = std::min(size, 65504.0);
    values[i] = rounded<T>(i % 2 == 0 ? size : -size);
  }
}

template <typename From, typename To>
To converted(From from, RoundMode mode, bool clamps) {
  const bool has_odd = std::is_same_v<From, float> && std::is_same_v<To, half>;
  if (mode == RoundMode::CAST_NONE || (mode == RoundMode::CAST_ODD && !has_odd)) {
    mode = std::is_integral_v<To> ? RoundMode::CAST_TRUNC : RoundMode::CAST_RINT;
  }
  if constexpr (std::is_integral_v<To>) {
    const long double value = whole(exact(from), mode);
    using Limits = std::numeric_limits<To>;
    return rounded<To>(clamps ? std::clamp<long double>(value, Limits::min(), Limits::max()) : value);
  } else {
    return rounded<To>(std::is_same_v<From, To> ? whole(exact(from), mode) : exact(from), mode);
  }
}

// Each of the seven modes writes a tile of its own.
template <typename From, typename To>
void check_conversion(bool clamps = true, std::optional<SaturationMode> saturation = {}) {
  CAPTURE(sizeof(From), sizeof(To), clamps);
  Image image;
  const auto src = image.view<From>(0, kRows * kPitch);
  fill_inputs(src);
  const auto target = [](int mode) { return kSrc * (mode + 1); };
  image.run_on_ub([&] {
    for (int mode = 0; mode < 7; ++mode) {
      auto in = tile_at<Vec<From, 4, kPitch>>(0, kRows, kCols);
      auto out = tile_at<Vec<To, 4, 128>>(target(mode), kRows, kCols);
      saturation ? TCVT(out, in, RoundMode(mode), *saturation) : TCVT(out, in, RoundMode(mode));
    }
  });
  for (int mode = 0; mode < 7; ++mode) {
    for_each_cell(kRows, kCols, [&](int row, int col) {
      image.view<To>(target(mode), 512)[row * 128 + col] =
          converted<From, To>(src[row * kPitch + col], RoundMode(mode), clamps);
    });
  }
  image.check();
}

TEST_CASE("TCVT rounds between real types in every mode") {
  check_conversion<float, half>();
  check_conversion<float, bfloat16_t>();
  check_conversion<half, float>();
  check_conversion<float, float>();
}

TEST_CASE("TCVT rounds integers to real types in every mode") {
  check_conversion<int64_t, float>();
  check_conversion<int16_t, half>();
  check_conversion<uint8_t, half>();
}

TEST_CASE("TCVT to an integer clamps by default") {
  check_conversion<float, int32_t>();
  check_conversion<bfloat16_t, int32_t>();
  check_conversion<float, int64_t>();
}

TEST_CASE("Six narrowings of TCVT wrap by default") {
  check_conversion<half, int8_t>(false);
  check_conversion<half, uint8_t>(false);
  check_conversion<half, int16_t>(false);
  check_conversion<float, int16_t>(false);
  check_conversion<int32_t, int16_t>(false);
  check_conversion<int64_t, int32_t>(false);
}

TEST_CASE("A saturation mode overrides the default of TCVT") {
  check_conversion<half, uint8_t>(true, SaturationMode::ON);
  check_conversion<int64_t, int32_t>(true, SaturationMode::ON);
}

TEST_CASE("Without tmp A2/A3 clamps the other pairs even when asked not to") {
  check_conversion<float, int32_t>(true, SaturationMode::OFF);
}

TEST_CASE("TCVT to an integer clamps infinities and makes NaN zero") {
  Image image;
  std::ranges::copy(std::array{INFINITY, -INFINITY, NAN}, image.view<float>(0, 3).begin());
  image.run_on_ub([] {
    auto in = tile_at<Vec<float, 4, kPitch>>(0, 1, 3);
    auto out = tile_at<Vec<int32_t, 4, 128>>(kSrc, 1, 3);
    TCVT(out, in, RoundMode::CAST_RINT);
  });
  std::ranges::copy(std::array{INT32_MAX, INT32_MIN, 0}, image.view<int32_t>(kSrc, 3).begin());
  image.check();
}

TEST_CASE("With tmp a wrapping TCVT clamps to int32 first") {
  Image image;
  std::ranges::copy(std::array{INFINITY, -INFINITY, 40000.0F}, image.view<float>(0, 3).begin());
  image.run_on_ub([] {
    auto in = tile_at<Vec<float, 4, kPitch>>(0, 1, 3), tmp = tile_at<Vec<float, 4, kPitch>>(2 * kSrc, 1, 3);
    auto out = tile_at<Vec<int16_t, 4, 128>>(kSrc, 1, 3);
    TCVT(out, in, tmp, RoundMode::CAST_RINT);
  });
  std::ranges::copy(std::array<int16_t, 3>{-1, 0, 40000 - 65536}, image.view<int16_t>(kSrc, 3).begin());
  std::ranges::copy(std::array{INT32_MAX, INT32_MIN, 40000}, image.view<int32_t>(2 * kSrc, 3).begin());
  image.check();
}

// One row through TCVT's definition, as the wrapper is compiled for A2/A3 here.
template <typename From, typename To>
std::vector<To> convert_row(std::string_view chip_name, isa::DType from, isa::DType to, const std::vector<From>& input,
                            int count, size_t outputs, isa::Saturation saturation = isa::Saturation::Default) {
  Image image(chip_name);
  std::ranges::copy(input, image.view<From>(0, input.size()).begin());
  image.run_on_ub([&] {
    const isa::TileOperand in{.type = from, .rows = 1, .cols = 256, .valid_rows = 1, .valid_cols = count};
    isa::TileOperand out = in;
    out.type = to;
    out.address = kSrc;
    issue(isa::ops::tcvt, {out, in, {}, isa::Rounding::NearestEven, saturation}, isa::Site{});
  });
  std::vector<To> result(outputs);
  for (size_t i = 0; i < outputs; ++i) result[i] = image.result<To>(kSrc, static_cast<int>(i));
  return result;
}

using Codes = std::vector<uint8_t>;
using isa::DType;

TEST_CASE("TCVT packs two 4-bit values into a byte with the first one low") {
  const std::vector<half> values{1, -2, 2.5, 100, -100, -0.25};
  const Codes integers{0xe1, 0x72, 0x08};
  CHECK(convert_row<half, uint8_t>("910b1", DType::F16, DType::I4, values, 6, 3) == integers);
  const auto back = convert_row<uint8_t, half>("910b1", DType::I4, DType::F16, integers, 6, 6);
  CHECK(std::vector<float>(back.begin(), back.end()) == std::vector<float>{1, -2, 2, 7, -8, 0});
  const std::vector<bfloat16_t> reals(values.begin(), values.end());
  CHECK(convert_row<bfloat16_t, uint8_t>("950", DType::BF16, DType::F4E2M1, reals, 6, 3) == Codes{0xc2, 0x74, 0x8f});
  CHECK(convert_row<bfloat16_t, uint8_t>("950", DType::BF16, DType::F4E1M2, reals, 6, 3) == Codes{0xf4, 0x77, 0x9f});
}

TEST_CASE("The 8-bit reals have their published landmarks") {
  const auto check = [](DType type, const std::vector<float>& values, const Codes& codes) {
    const auto count = static_cast<int>(codes.size());
    CHECK(convert_row<float, uint8_t>("950", DType::F32, type, values, count, codes.size()) == codes);
    CHECK(convert_row<uint8_t, float>("950", type, DType::F32, codes, count, codes.size()) == values);
  };
  check(DType::F8E4M3, {0, 0x1p-9F, 0x1p-6F, 1, -448}, {0, 1, 8, 0x38, 0xfe});
  check(DType::F8E5M2, {0, 0x1p-16F, 0x1p-14F, 1, -57344}, {0, 1, 4, 0x3c, 0xfb});
  check(DType::HiF8, {0, 0x1p-22F, 0x1p-15F, 0.5, 1, 2, 4, 16, -32768}, {0, 1, 0x7e, 0x18, 8, 0x10, 0x20, 0x40, 0xee});
}

TEST_CASE("On A5 a narrowed real stays finite unless saturation is off") {
  const std::vector<float> values{1.0625, 1e9, -1e9};
  const auto off = isa::Saturation::Off;
  CHECK(convert_row<float, uint16_t>("950", DType::F32, DType::F16, values, 3, 3)[1] == 0x7bff);
  CHECK(convert_row<float, uint16_t>("950", DType::F32, DType::F16, values, 3, 3, off)[1] == 0x7c00);
  CHECK(convert_row<float, uint8_t>("950", DType::F32, DType::F8E4M3, values, 3, 3) == Codes{0x38, 0x7e, 0xfe});
  CHECK(convert_row<float, uint8_t>("950", DType::F32, DType::HiF8, values, 3, 3, off) == Codes{9, 0x6f, 0xef});
}

}  // namespace
}  // namespace ascsim::test

// The scalar functions that need no header, against loops over bits and searches over all halves.
#include "cce/builtins.hpp"

#include <bitset>
#include <cmath>
#include <random>

#include "pto/common/mask_helpers.hpp"
#include "tests/isa/image.hpp"

namespace ascsim::test {
namespace {

// How many bits equal `value`, going from `first` in steps of `step`.
int run_of(const std::bitset<64>& bits, bool value, int first, int step) {
  int length = 0;
  for (int at = first; at >= 0 && at < 64 && bits[at] == value; at += step) ++length;
  return length;
}

TEST_CASE("The bit helpers count and find bits") {
  std::mt19937_64 random(1);
  std::vector<uint64_t> words = {0, 1, uint64_t{1} << 63};
  for (int shift = 0; shift < 64; ++shift) words.insert(words.end(), {random() >> shift, random() << shift});
  for (const uint64_t plain : words) {
    for (const uint64_t word : {plain, ~plain}) {
      CAPTURE(word);
      const std::bitset<64> bits(word);
      const auto or_none = [](int found, int all) { return found == all ? -1 : found; };
      CHECK(bcnt1(word) == static_cast<int64_t>(bits.count()));
      CHECK(bcnt0(word) == static_cast<int64_t>(64 - bits.count()));
      CHECK(clz(word) == run_of(bits, false, 63, -1));
      CHECK(sff0(word) == or_none(run_of(bits, true, 0, 1), 64));
      CHECK(sff1(word) == or_none(run_of(bits, false, 0, 1), 64));
      CHECK(sflbits(static_cast<int64_t>(word)) == or_none(run_of(bits, bits[63], 62, -1), 63));
      const int index = static_cast<int>(random() % 256) - 128, wrapped = (index + 128) % 64;
      CHECK(sbitset1(word, index) == std::bitset<64>(bits).set(wrapped).to_ullong());
      CHECK(sbitset0(word, index) == std::bitset<64>(bits).reset(wrapped).to_ullong());
    }
  }
}

TEST_CASE("A float becomes an integer by each rounding, and saturates") {
  using Results = std::array<int64_t, 4>;
  const auto [x, expected] = GENERATE(table<float, Results>({{2.5F, {2, 3, 2, 3}},
                                                             {3.5F, {4, 4, 3, 4}},
                                                             {-2.5F, {-2, -3, -3, -2}},
                                                             {0.49999997F, {0, 0, 0, 1}},
                                                             {-7.0F, {-7, -7, -7, -7}},
                                                             {3e9F, {INT32_MAX, INT32_MAX, INT32_MAX, INT32_MAX}},
                                                             {-INFINITY, {INT32_MIN, INT32_MIN, INT32_MIN, INT32_MIN}},
                                                             {NAN, {0, 0, 0, 0}}}));
  CHECK(Results{conv_f322s32r(x), conv_f322s32a(x), conv_f322s32f(x), conv_f322s32c(x)} == expected);
}

TEST_CASE("Rounding to odd keeps a half, and otherwise takes the odd one of its two neighbours") {
  int wrong = 0;
  for (uint16_t bits = 0; bits < 0x7c00; ++bits) {
    const float low = half::from_bits(bits), high = half::from_bits(bits + 1);
    for (const int sign : {0, 0x8000}) {
      const auto converted = [&](float x) { return conv_f322f16o(sign == 0 ? x : -x).bits() ^ sign; };
      wrong += converted(low) != bits;
      for (const float between : {std::nextafter(low, high), std::nextafter(high, low)})
        wrong += converted(between) != (bits | 1);
    }
  }
  CHECK(wrong == 0);
  CHECK(conv_f322f16o(INFINITY).bits() == 0x7c00);
  CHECK(std::isnan(static_cast<float>(conv_f322f16o(NAN))));
}

TEST_CASE("min and max give the type of their arguments' sum") {
  enum { kFour = 4 };
  STATIC_REQUIRE(std::is_same_v<decltype(min(uint16_t{1}, int8_t{2})), int>);
  STATIC_REQUIRE(std::is_same_v<decltype(max(1U, int64_t{2})), int64_t>);
  STATIC_REQUIRE(std::is_same_v<decltype(max(sizeof(int), 2)), size_t>);
  CHECK((min(-3, 2L) == -3 && max(-3L, 2) == 2 && min(7, kFour) == 4 && max(UINT64_MAX, 1ULL) == UINT64_MAX));
  CHECK((min(half(1.5F), half(-2)) == -2 && max(1, 1.25) == 1.25));
  CHECK((abs(-1.5F) == 1.5F && abs(int64_t{-5000000000}) == 5000000000 && !std::signbit(abs(-0.0F))));
  CHECK((builtins::math::sqrt(6.25F) == 2.5F && builtins::math::sqrt(half(9)) == 3));
}

TEST_CASE("get_imm points into UB, where SetContinuousMask lets a fill reach so many lanes") {
  const unsigned lanes = GENERATE(1U, 63U, 64U, 65U, 128U);
  Image image;
  image.run_on_ub([&] {
    SetContinuousMask(lanes);
    vector_dup(reinterpret_cast<int16_t*>(get_imm(512)), int16_t{7}, 1, 1, 1, 8, 8);
    SetFullVecMaskByDType<int16_t>();
  });
  std::ranges::fill(image.view<int16_t>(512, lanes), 7);
  image.check();
}

}  // namespace
}  // namespace ascsim::test

// TQUANT to MX and the move of its exponents, the interleavings and THISTOGRAM, against values worked out by hand.
#include <cmath>
#include <numeric>
#include <pto/pto-inst.hpp>

#include "tests/support/bare_core.hpp"
#include "tests/support/catch.hpp"

namespace ascsim::test {
namespace {

using namespace pto;

struct Tiles {
  template <typename T>
  std::span<typename T::DType> place(T& tile) {
    TASSIGN(tile, next += 4096);
    return core.view<typename T::DType>(isa::Space::Ub, next, T::Numel);
  }

  BareCore core{isa::Architecture::A5};
  int64_t next = 0;
};

template <typename T, int Rows, int Cols>
using Plain = Tile<TileType::Vec, T, Rows, Cols>;

TEST_CASE_METHOD(Tiles, "TQUANT scales each group by its largest magnitude") {
  Plain<half, 2, 64> x;
  Plain<uint8_t, 2, 64> y;
  Plain<uint8_t, 1, 32> e;
  Plain<half, 1, 16> maxima, factors;
  const auto values = place(x);
  const auto codes = place(y), exponents = place(e);
  place(maxima);
  place(factors);
  values[0] = 1;
  values[1] = -7.5;
  values[64] = 1024;
  values[96] = NAN;
  const auto first_of = [](std::span<uint8_t> bytes) { return std::vector<int>(bytes.begin(), bytes.begin() + 4); };

  // 7.5 times 64 is cut to 448, which the NV algorithm avoids by a scale that is twice as large.
  TQUANT<QuantType::MXFP8>(y, x, &e, &maxima, &factors);
  CHECK(first_of(exponents) == std::vector{121, 0, 129, 255});
  CHECK((first_of(codes) == std::vector{0x68, 0xFE, 0, 0} && codes[64] == 0x78 && codes[97] == 0x7F));
  TQUANT<1, MxQuantAlg::NvMxFp8E4M3>(y, x, &e, &maxima, &factors);
  CHECK((exponents[0] == 122 && first_of(codes) == std::vector{0x60, 0xF7, 0, 0}));
  TQUANT<QuantType::MXFP4_E2M1>(y, x, &e, &maxima, &factors);
  CHECK(first_of(exponents) == std::vector{127, 0, 135, 255});
  CHECK((codes[0] == 0xF2 && codes[32] == 0x06));
  CHECK(core.problems.empty());
}

TEST_CASE_METHOD(Tiles, "TMOV puts exponents into bands of 16 rows") {
  Plain<uint8_t, 1, 128> rows, tmp;
  Tile<TileType::Vec, uint8_t, 32, 4, BLayout::RowMajor, 17, 4, SLayout::RowMajor, 32> bands;
  const auto from = place(rows), to = place(bands);
  place(tmp);
  std::iota(from.begin(), from.end(), 1);
  TMOV(bands, rows, tmp);
  CHECK(std::vector<int>{to[0], to[1], to[2], to[32], to[35], to[64], to[66], to[97]} ==
        std::vector{1, 2, 5, 3, 8, 65, 0, 68});
}

TEST_CASE_METHOD(Tiles, "TQUANT and TMOV also take groups down the columns") {
  Plain<half, 64, 32> x;
  Plain<uint8_t, 64, 32> y;
  Plain<uint8_t, 2, 32> e, tmp;
  Plain<uint8_t, 1, 64> pairs;
  Plain<half, 2, 32> maxima, factors;
  Tile<TileType::Vec, uint8_t, 32, 2, BLayout::RowMajor, 32, 2, SLayout::RowMajor, 32> bands;
  const auto values = place(x), largest = place(maxima);
  const auto codes = place(y), exponents = place(e), paired = place(pairs), banded = place(bands);
  place(factors);
  place(tmp);
  const auto at = [](size_t row, size_t col) { return 32 * row + col; };
  values[at(0, 17)] = 1;
  values[at(5, 17)] = -4;
  values[at(40, 17)] = 1024;
  TQUANT<0, MxQuantAlg::OcpMxFp8E4M3>(y, x, &e, &maxima, &factors);
  CHECK((exponents[at(0, 17)] == 121 && exponents[at(1, 17)] == 129 && exponents[at(0, 16)] == 0 &&
         largest[17].bits() == 0x4080));
  CHECK((codes[at(0, 17)] == 0x68 && codes[at(5, 17)] == 0xF8 && codes[at(40, 17)] == 0x78));
  TQUANT<0, MxQuantAlg::OcpMxFp8E4M3, true>(y, x, &pairs, &maxima, &factors);
  TMOV<0>(bands, e, tmp);
  CHECK((paired[34] == 121 && paired[35] == 129 && std::ranges::equal(banded, paired)));
}

TEST_CASE_METHOD(Tiles, "TCVT to fp4 gives zero for an odd last column, and says so") {
  Tile<TileType::Vec, bfloat16_t, 1, 64, BLayout::RowMajor, 1, 3> x;
  Tile<TileType::Vec, float4_e2m1x2_t, 1, 64, BLayout::RowMajor, 1, 3> y;
  std::ranges::fill(place(x), bfloat16_t(1));
  place(y);
  core.view<uint16_t>(isa::Space::Ub, next, 1)[0] = 0xffff;
  TCVT(y, x, RoundMode::CAST_RINT);
  CHECK((core.view<uint16_t>(isa::Space::Ub, next, 1)[0] == 0x22 && core.problems.size() == 1));
}

TEST_CASE_METHOD(Tiles, "TRANDOM gives the known answers of Philox") {
  // From the test vectors of Random123. The counter of the second four words has wrapped round to zero.
  Plain<uint32_t, 1, 8> tile;
  const auto words = place(tile);
  TRANDOM(tile, {~0U, ~0U}, {~0U, ~0U, ~0U, ~0U});
  CHECK(std::ranges::equal(words.first(4), std::array{0x408f276dU, 0x41c83b0eU, 0xa20bc7c6U, 0x6d5451fdU}));
  TRANDOM(tile, {0, 0}, {~0U, ~0U, ~0U, ~0U});
  CHECK(std::ranges::equal(words.last(4), std::array{0x6627e8d5U, 0xe169c58dU, 0xbc57ac4cU, 0x9b00dbd8U}));
}

TEST_CASE_METHOD(Tiles, "TDEINTERLEAVE undoes TINTERLEAVE") {
  Plain<int32_t, 2, 8> a, b, low, high, even, odd;
  const auto as = place(a), bs = place(b), lows = place(low), highs = place(high), evens = place(even),
             odds = place(odd);
  std::iota(as.begin(), as.end(), 0);
  std::iota(bs.begin(), bs.end(), 100);
  TINTERLEAVE(high, low, b, a);
  CHECK(std::vector{lows[1], lows[2], highs[0], highs[15]} == std::vector{100, 1, 4, 115});
  TDEINTERLEAVE(odd, even, high, low);
  CHECK((std::ranges::equal(evens, as) && std::ranges::equal(odds, bs)));
  TDEINTERLEAVE(odd, even, b);
  CHECK(std::vector{evens[3], odds[3], evens[8]} == std::vector{106, 107, 108});
}

TEST_CASE_METHOD(Tiles, "THISTOGRAM counts up to each value, among the elements that pass its filter") {
  Plain<uint32_t, 1, 8> x;
  Plain<uint32_t, 1, 256> counts;
  Plain<uint8_t, 1, 32> filter;
  const auto totals = place(counts);
  std::ranges::copy(std::array<uint32_t, 4>{0x07010000, 0x07030000, 0x07030000, 0x08020000}, place(x).begin());
  place(filter)[0] = 7;
  THISTOGRAM<HistByte::BYTE_3>(counts, x, filter);
  CHECK(std::vector{totals[6], totals[7], totals[255]} == std::vector<uint32_t>{4, 7, 8});
  THISTOGRAM<HistByte::BYTE_2>(counts, x, filter);
  CHECK(std::vector{totals[0], totals[2], totals[3]} == std::vector<uint32_t>{0, 1, 3});
}

}  // namespace
}  // namespace ascsim::test

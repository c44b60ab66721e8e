// MX products from global memory to the accumulator, against the formula, with the scales in each of their layouts.
#include <cmath>
#include <pto/pto-inst.hpp>
#include <random>

#include "isa/machine/problem.hpp"
#include "tests/support/bare_core.hpp"
#include "tests/support/catch.hpp"

namespace ascsim::test {
namespace {

using namespace pto;
using isa::Space;

constexpr int kM = 32, kK = 128, kN = 48, kGroups = kK / 32;
constexpr int kB = 8192, kAScales = 16384, kBScales = 20480;  // in global memory and in L1

template <typename T, int Rows, int Cols, Layout Order>
using View = GlobalTensor<T, TileShape2D<T, Rows, Cols, Order>, BaseShape2D<T, Rows, Cols, Order>, Order>;

int place_in(Layout order, int line, int group, int lines) {
  if (order == Layout::MX_A_ND || order == Layout::MX_B_DN) return line * kGroups + group;
  if (order == Layout::MX_A_DN || order == Layout::MX_B_ND) return (group / 2 * lines + line) * 2 + group % 2;
  return (line / 16 * kGroups / 2 + group / 2) * 32 + line % 16 * 2 + group % 2;
}

template <typename T, Layout AOrder, Layout BOrder>
struct Product {
  static constexpr bool kHasNibbles = isa::is_float4(T::kFormat);

  Product() : core(isa::Architecture::A5), bytes(core.view<uint8_t>(Space::Gm, 0, 32 << 10)) {
    isa::core_registers.core_kind = isa::CoreKind::Cube;
    std::mt19937 random(kM);  // NOLINT(bugprone-random-generator-seed): the test repeats
    for (size_t at = 0; at < bytes.size(); ++at)
      bytes[at] = static_cast<uint8_t>(at >= kAScales ? 126 + random() % 3
                                       : kHasNibbles  ? random()
                                                      : 0x38 + random() % 16);
  }

  // e4m3 from 1 to 3.75, and all of the two 4-bit formats.
  double element(int base, int index) const {
    if (!kHasNibbles) return std::ldexp(1 + (bytes[base + index] & 7) / 8.0, (bytes[base + index] >> 3) - 7);
    const int code = bytes[base + index / 2] >> index % 2 * 4;
    constexpr std::array kOfE2M1{0.0, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0};
    const double size = T::kFormat == isa::DType::F4E1M2 ? (code & 7) / 4.0 : kOfE2M1[code & 7];
    return (code & 8) != 0 ? -size : size;
  }

  double reference(int row, int col) const {
    double sum = 0;
    for (int k = 0; k < kK; ++k) {
      const int exponents =
          bytes[kAScales + place_in(AOrder, row, k / 32, kM)] + bytes[kBScales + place_in(BOrder, col, k / 32, kN)];
      sum += std::ldexp(element(0, row * kK + k) * element(kB, col * kK + k), exponents - 2 * 127);
    }
    return sum;
  }

  template <typename Global, typename Mat, typename Operand>
  void bring(int at, Operand& operand) {
    Global global(reinterpret_cast<typename Global::DType*>(&bytes[at]));
    Mat staged;
    TASSIGN(staged, at);
    TLOAD(staged, global);
    TMOV(operand, staged);
  }

  // Returns how many sums differ from twice the product.
  int run(int misplacement = 0) {
    using Scale = float8_e8m0_t;
    TileLeft<T, kM, kK> a;
    TileRight<T, kK, kN> b;
    TileLeftScale<Scale, kM, kGroups> a_scales;
    TileRightScale<Scale, kGroups, kN> b_scales;
    TileAcc<float, kM, kN> c;
    TASSIGN(a, 4096);
    TASSIGN(b, 8192);
    TASSIGN(c, 0);
    TASSIGN(a_scales, 256 + misplacement);
    TGET_SCALE_ADDR(b_scales, b);
    using enum BLayout;
    bring<View<T, kM, kK, Layout::ND>, Tile<TileType::Mat, T, kM, kK, ColMajor, kM, kK, SLayout::RowMajor>>(0, a);
    bring<View<T, kK, kN, Layout::DN>, Tile<TileType::Mat, T, kK, kN, RowMajor, kK, kN, SLayout::ColMajor>>(kB, b);
    bring<View<Scale, kM, kGroups, AOrder>,
          Tile<TileType::Mat, Scale, kM, kGroups, RowMajor, kM, kGroups, SLayout::RowMajor, 32>>(kAScales, a_scales);
    bring<View<Scale, kGroups, kN, BOrder>,
          Tile<TileType::Mat, Scale, kGroups, kN, ColMajor, kGroups, kN, SLayout::ColMajor, 32>>(kBScales, b_scales);
    TMATMUL_MX(c, a, a_scales, b, b_scales);
    TMATMUL_MX(c, c, a, a_scales, b, b_scales);
    const auto sums = core.view<float>(Space::L0c, 0, size_t{kM} * kN);
    int wrong = 0;
    for (int at = 0; at < kM * kN; ++at)
      wrong += sums[at] != 2 * reference(at / 16 % kM, at / 16 / kM * 16 + at % 16) ? 1 : 0;
    return wrong;
  }

  BareCore core;
  std::span<uint8_t> bytes;
};

template <typename T, Layout AOrder, Layout BOrder>
void check_product() {
  Product<T, AOrder, BOrder> product;
  CHECK(product.run() == 0);
  CHECK(product.core.problems.empty());
}

TEST_CASE("An MX product scales each group of 32") {
  check_product<float8_e4m3_t, Layout::MX_A_ND, Layout::MX_B_ND>();
  check_product<float4_e2m1x2_t, Layout::MX_A_DN, Layout::MX_B_DN>();
  check_product<float4_e1m2x2_t, Layout::MX_A_ZZ, Layout::MX_B_NN>();
}

TEST_CASE("Scales that lie where the product does not look give wrong values, and are named") {
  Product<float8_e4m3_t, Layout::MX_A_ND, Layout::MX_B_ND> product;
  CHECK(product.run(512) > 0);
  REQUIRE_FALSE(product.core.problems.empty());
  CHECK_THAT(product.core.problems[0].text, Mentions("at byte 768") && Mentions("looks at byte 256"));
}

}  // namespace
}  // namespace ascsim::test

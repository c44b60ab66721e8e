// The values of the conversions that scale, add or subtract, on seeded valid shapes.
#include "pto/instructions/quantise.hpp"

#include "pto/instructions/convert.hpp"
#include "tests/isa/pto/seeded_ub.hpp"

namespace ascsim::test {
namespace {

using namespace isa;
using enum DType;

constexpr int kRows = 8, kCols = 288;

// Tiles of one seeded valid shape, and a scale and an offset for each row.
struct Tiles {
  explicit Tiles(SeededUb& memory) : ub(memory), rows(ub.draw(1, kRows)), cols(ub.draw(1, kCols)) {
    for (int row = 0; row < kRows; ++row) {
      for (const TileOperand& factors : {scales, offsets})
        ub.at<float>(factors, row, 0) = static_cast<float>(ub.draw(-40, 40)) / 4;
    }
  }

  TileOperand plain(DType type, int slot) const { return SeededUb::tile(type, slot, kRows, kCols, rows, cols); }

  template <typename T>
  TileOperand filled(int slot, int limit, double step) {
    const TileOperand tile = plain(dtype_of<T>(), slot);
    SeededUb::for_each_cell(
        rows, cols, [&](int row, int col) { ub.at<T>(tile, row, col) = rounded<T>(ub.draw(-limit, limit) * step); });
    return tile;
  }

  template <typename T>
  void expect(const TileOperand& dst, const std::function<long double(int, int)>& value) {
    SeededUb::for_each_cell(rows, cols, [&](int row, int col) {
      long double result = value(row, col);
      if constexpr (std::is_integral_v<T>)
        result = std::clamp<long double>(std::nearbyint(result), std::numeric_limits<T>::min(),
                                         std::numeric_limits<T>::max());
      ub.at<T>(dst, row, col) = rounded<T>(result);
    });
  }

  SeededUb& ub;
  int rows, cols;
  TileOperand scales = SeededUb::in(Layout::Dn, SeededUb::tile(F32, 4, kRows, 1));
  TileOperand offsets = SeededUb::in(Layout::Dn, SeededUb::tile(F32, 5, kRows, 1));
};

template <typename From, typename To>
void check_relu_conversions(SeededUb& ub, double step) {
  Tiles tiles(ub);
  const TileOperand a = tiles.filled<From>(1, 400, step), b = tiles.filled<From>(2, 400, step);
  for (const int sign : {1, -1}) {
    const TileOperand dst = tiles.plain(dtype_of<To>(), sign > 0 ? 0 : 3);
    ub.run(sign > 0 ? ops::taddreluconv : ops::tsubreluconv, {dst, a, b});
    tiles.expect<To>(dst, [&](int row, int col) {
      return std::max(0.0L, exact(ub.at<From>(a, row, col)) + sign * exact(ub.at<From>(b, row, col)));
    });
  }
  ub.check();
}

TEST_CASE("The narrowing forms of ReLU round and clamp to their type") {
  FOR_SEEDED_UBS(ub);
  if (seed == 0) check_relu_conversions<half, int8_t>(ub, 0.25);
  if (seed == 1) check_relu_conversions<int16_t, int8_t>(ub, 1);
  if (seed == 2) check_relu_conversions<float, half>(ub, 9);
}

TEST_CASE("TADDDEQRELU scales a sum, and only on A2/A3 spoils its sources") {
  FOR_SEEDED_UBS(ub);
  Tiles tiles(ub);
  const TileOperand dst = tiles.plain(F16, 0), tmp = tiles.plain(I32, 3);
  const TileOperand a = tiles.filled<int32_t>(1, 100000, 1), b = tiles.filled<int32_t>(2, 100000, 1);
  ub.run(ops::tadddeqrelu, {dst, a, b, tmp, scalar_operand(0.0625F)});
  tiles.expect<half>(dst, [&](int row, int col) {
    return std::max(0, ub.at<int32_t>(a, row, col) + ub.at<int32_t>(b, row, col)) / 16.0L;
  });
  SeededUb::for_each_cell(on_a5 ? 0 : tiles.rows, tiles.cols, [&](int row, int col) {
    const float scaled = static_cast<float>(ub.at<int32_t>(a, row, col) + ub.at<int32_t>(b, row, col)) / 16;
    ub.at<float>(a, row, col) = scaled;
    ub.at<float>(b, row, col) = std::max(0.0F, scaled);
    ub.at<float>(tmp, row, col) = 0;
  });
  ub.check();
}

TEST_CASE("TQUANT uses the factors of each row") {
  FOR_SEEDED_UBS(ub);
  const bool is_asymmetric = seed != 0;
  Tiles tiles(ub);
  const TileOperand dst = tiles.plain(is_asymmetric ? U8 : I8, 0), src = tiles.filled<float>(1, 200, 0.25),
                    tmp = tiles.plain(F32, 2);
  ub.run(ops::tquant, {dst, src, tiles.scales, is_asymmetric ? tiles.offsets : TileOperand{}, tmp, is_asymmetric});
  const auto value = [&](int row, int col) {
    return exact(ub.at<float>(src, row, col) * ub.at<float>(tiles.scales, row, 0) +
                 (is_asymmetric ? ub.at<float>(tiles.offsets, row, 0) : 0));
  };
  is_asymmetric ? tiles.expect<uint8_t>(dst, value) : tiles.expect<int8_t>(dst, value);
  if (!on_a5) ub.accept(src), ub.accept(tmp);
  ub.check();
}

TEST_CASE("TDEQUANT uses the factors of each row") {
  FOR_SEEDED_UBS(ub);
  Tiles tiles(ub);
  const bool of_bytes = seed != 0;
  const TileOperand dst = tiles.plain(F32, 0), src = tiles.plain(of_bytes ? I8 : I16, 1);
  ub.run(ops::tdequant, {dst, src, tiles.scales, tiles.offsets});
  tiles.expect<float>(dst, [&](int row, int col) {
    const long double value = of_bytes ? exact(ub.at<int8_t>(src, row, col)) : exact(ub.at<int16_t>(src, row, col));
    return (value - ub.at<float>(tiles.offsets, row, 0)) * ub.at<float>(tiles.scales, row, 0);
  });
  ub.check();
}

TEST_CASE("With tmp, halves wrap to their low bits through int32") {
  FOR_SEEDED_UBS(ub);
  Tiles tiles(ub);
  const TileOperand src = tiles.filled<half>(1, 2000, 32), bytes = tiles.plain(I8, 0), shorts = tiles.plain(I16, 2);
  const TileOperand tmp = SeededUb::tile(I32, 3, 1, 64);
  for (const TileOperand& dst : {bytes, shorts}) ub.run(ops::tcvt, {dst, src, tmp});
  SeededUb::for_each_cell(tiles.rows, tiles.cols, [&](int row, int col) {
    ub.at<int8_t>(bytes, row, col) = rounded<int8_t>(exact(ub.at<half>(src, row, col)));
    ub.at<int16_t>(shorts, row, col) = rounded<int16_t>(exact(ub.at<half>(src, row, col)));
  });
  if (!on_a5) ub.accept(tmp);
  ub.check();
}

}  // namespace
}  // namespace ascsim::test

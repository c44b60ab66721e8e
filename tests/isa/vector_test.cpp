// The values of the vector instructions.
#include "tests/isa/image.hpp"

namespace ascsim::test {
namespace {

constexpr int kDst = 0, kA = 40 * 1024, kB = 80 * 1024, kTmp = 120 * 1024;

template <typename T>
void seed(std::span<T> values) {
  scatter(values, 2000, std::is_integral_v<T> ? 15 : 0.013);
}

TEMPLATE_TEST_CASE("Elementwise instructions change only the valid region", "", float, half, int16_t) {
  using T = TestType;
  const int operation = GENERATE(range(0, std::is_integral_v<T> ? 6 : 7));
  CAPTURE(operation);
  Image image;
  const auto dst = image.view<T>(kDst, 8 * 80), a = image.view<T>(kA, 8 * 96), b = image.view<T>(kB, 8 * 80);
  seed(a);
  seed(b);
  image.run_on_ub([&] {
    auto out = tile_at<Vec<T, 8, 80>>(kDst, 5, 71), right = tile_at<Vec<T, 8, 80>>(kB, 5, 71);
    auto left = tile_at<Vec<T, 8, 96>>(kA, 5, 71);
    if (operation == 0) TADD(out, left, right);
    if (operation == 1) TSUB(out, left, right);
    if (operation == 2) TMUL(out, left, right);
    if (operation == 3) TMAX(out, left, right);
    if (operation == 4) TADDS(out, left, -7);
    if (operation == 5) TMULS(out, left, -7);
    if constexpr (!std::is_integral_v<T>) {
      if (operation == 6) TDIV(out, left, right);
    }
  });
  for_each_cell(5, 71, [&](int row, int col) {
    const long double x = exact(a[row * 96 + col]), y = exact(b[row * 80 + col]);
    const long double results[] = {x + y, x - y, x * y, std::max(x, y), x - 7, x * -7, x / y};
    dst[row * 80 + col] = rounded<T>(results[operation]);
  });
  image.check();
}

TEMPLATE_TEST_CASE("TEXP in place is within one step of the exponential", "", float, half) {
  using T = TestType;
  Image image;
  const auto values = image.view<T>(kA, 8 * 80);
  seed(values);
  image.run_on_ub([] {
    auto tile = tile_at<Vec<T, 8, 80>>(kA, 7, 67);
    TEXP(tile, tile);
  });
  int64_t worst = 0;
  for_each_cell(7, 67, [&](int row, int col) {
    T& value = values[row * 80 + col];
    const int64_t expected = kFormatOf<T>.encode(std::exp(exact(value)));
    worst = std::max(worst, std::abs(expected - image.result<BitsOf<T>>(kA, row * 80 + col)));
    value = image.result<T>(kA, row * 80 + col);
  });
  CHECK(worst <= 1);
  image.check();
}

TEMPLATE_TEST_CASE("Row reductions ignore what lies outside the valid region", "", float, half, int32_t) {
  using T = TestType;
  const int cols = GENERATE(1, 64, 100, 333);
  const bool sums = GENERATE(true, false);
  CAPTURE(cols, sums);
  Image image(cols == 100 ? "950" : "910b1");
  const auto src = image.view<T>(kA, 6 * 336);
  scatter(src, 6);  // every partial sum is exact
  for (T& value : src.first(336)) value = rounded<T>(-std::abs(exact(value)));
  image.run_on_ub([&] {
    auto in = tile_at<Vec<T, 6, 336>>(kA, 5, cols), tmp = tile_at<Vec<T, 6, 336>>(kTmp, 5, cols);
    auto column = tile_at<ColumnVec<T, 16>>(kDst, 5, 1);
    auto rows = tile_at<Vec<T, 6, 16>>(kDst, 5, 1);
    sums ? TROWSUM(column, in, tmp) : TROWMAX(rows, in, tmp);
  });
  for (int row = 0; row < 5; ++row) {
    long double total = exact(src[row * 336]);
    for (const T value : src.subspan(row * 336 + 1, cols - 1)) {
      total = sums ? total + exact(value) : std::max(total, exact(value));
    }
    image.view<T>(kDst, 96)[sums ? row : row * 16] = rounded<T>(total);
  }
  for (int i = 0; i < 6 * 336; ++i) image.view<T>(kTmp, 6 * 336)[i] = image.result<T>(kTmp, i);
  image.check();
}

TEST_CASE("TMULS scales a single column") {
  Image image;
  const auto values = image.view<float>(0, 32);
  scatter(values, 100);
  image.run_on_ub([] {
    auto column = tile_at<Tile<TileType::Vec, float, 32, 1, BLayout::ColMajor>>(0);
    TMULS(column, column, 3);
  });
  for (float& value : values) value *= 3;
  image.check();
}

TEST_CASE("A row sum of halves is a tree that rounds at each step") {
  Image image;
  // In sequence each one would vanish, giving 2048, and unrounded the sum would be 2051, giving 2052.
  std::ranges::copy(std::array<half, 4>{2048, 1, 1, 1}, image.view<half>(kA, 4).begin());
  image.run_on_ub([] {
    auto in = tile_at<Vec<half, 6, 336>>(kA, 1, 4), tmp = tile_at<Vec<half, 6, 336>>(kTmp, 1, 4);
    auto out = tile_at<ColumnVec<half, 16>>(kDst, 1, 1);
    TROWSUM(out, in, tmp);
  });
  CHECK(exact(image.result<half>(kDst, 0)) == 2050);
}

TEST_CASE("A row sum follows the order of its lowering") {
  enum Lowering { Strips, Blocks, OnA5 };
  const auto lowering = GENERATE(Strips, Blocks, OnA5);
  CAPTURE(lowering);
  Image image(lowering == OnA5 ? "950" : "910b1");
  // Beside 2^24 a one vanishes, so two of them count only if they meet each other first.
  const auto src = image.view<float>(kA, 32 * 256);
  std::ranges::fill(src, 0);
  const std::pair<int, int> ones[] = {{1, 65}, {2, 3}, {128, 192}, {8, 72}};
  for (int row = 0; row < 32; ++row) {
    src[row * 256] = 0x1p24F;
    src[row * 256 + ones[row % 4].first] = src[row * 256 + ones[row % 4].second] = 1;
  }
  image.run_on_ub([&] {
    auto fixed = tile_at<Tile<TileType::Vec, float, 32, 256>>(kA);
    auto dynamic = tile_at<Vec<float, 32, 256>>(kA, 32, 256), tmp = tile_at<Vec<float, 32, 256>>(kTmp, 32, 256);
    auto out = tile_at<Tile<TileType::Vec, float, 32, 1, BLayout::ColMajor>>(kDst);
    lowering == Strips ? TROWSUM(out, dynamic, tmp) : TROWSUM(out, fixed, tmp);
  });
  const float counted[3][4] = {{2, 2, 2, 2}, {0, 2, 2, 2}, {0, 2, 0, 0}};
  for (int row = 0; row < 32; ++row) CHECK(image.result<float>(kDst, row) - 0x1p24F == counted[lowering][row % 4]);
}

TEST_CASE("A row maximum keeps NaN and minus infinity") {
  Image image;
  std::ranges::fill(image.view<float>(kA, 2 * 336), -INFINITY);
  image.view<float>(kA, 336)[70] = NAN;
  image.run_on_ub([] {
    auto in = tile_at<Vec<float, 6, 336>>(kA, 2, 150), tmp = tile_at<Vec<float, 6, 336>>(kTmp, 2, 150);
    auto out = tile_at<ColumnVec<float, 16>>(kDst, 2, 1);
    TROWMAX(out, in, tmp);
  });
  CHECK(std::isnan(image.result<float>(kDst, 0)));
  CHECK(image.result<float>(kDst, 1) == -INFINITY);
}

TEMPLATE_TEST_CASE("Row-expand arithmetic takes each form of its per-row operand", "", float, half) {
  using T = TestType;
  enum Form { Subtract, Reversed, Multiply, DivideWithTmp, Blocks, Spread };
  constexpr int kBlock = 32 / sizeof(T);
  const auto form = GENERATE(Subtract, Reversed, Multiply, DivideWithTmp, Blocks, Spread);
  const bool on_a5 = GENERATE(false, true);
  CAPTURE(form, on_a5);
  Image image(on_a5 ? "950" : "910b1");
  const auto dst = image.view<T>(kDst, 8 * 80), a = image.view<T>(kA, 8 * 80), v = image.view<T>(kB, 8 * kBlock);
  seed(a);
  seed(v);
  image.run_on_ub([&] {
    auto out = tile_at<Vec<T, 8, 80>>(kDst, 7, 75), in = tile_at<Vec<T, 8, 80>>(kA, 7, 75);
    auto column = tile_at<ColumnVec<T, 16>>(kB, 7, 1);
    auto blocks = tile_at<Vec<T, 8, kBlock>>(kB, 7, kBlock), tmp = tile_at<Vec<T, 8, kBlock>>(kTmp, 8, kBlock);
    if (form == Subtract) TROWEXPANDSUB(out, in, column);
    if (form == Reversed) TROWEXPANDSUB(out, column, in);
    if (form == Multiply) TROWEXPANDMUL(out, in, column);
    if (form == DivideWithTmp) TROWEXPANDDIV(out, in, column, tmp);
    if (form == Blocks) TROWEXPANDSUB(out, in, blocks);
    if (form == Spread) TROWEXPAND(out, column);
  });
  for_each_cell(7, 75, [&](int row, int col) {
    const long double x = exact(a[row * 80 + col]), y = exact(v[form == Blocks ? row * kBlock + col % kBlock : row]);
    const long double results[] = {x - y, y - x, x * y, x / y, x - y, y};
    dst[row * 80 + col] = rounded<T>(results[form]);
  });
  if (!on_a5 && form < Blocks) {
    const auto scratch = image.view<T>(form == DivideWithTmp ? kTmp : 184 * 1024, 8 * kBlock);
    for_each_cell(8, kBlock, [&](int row, int col) { scratch[row * kBlock + col] = v[row]; });
  }
  image.check();
}

TEST_CASE("Row-expand arithmetic on no columns leaves its destination alone") {
  Image image("950");
  image.run_on_ub([] {
    auto out = tile_at<Vec<float, 8, 80>>(kDst, 7, 0);
    auto blocks = tile_at<Vec<float, 8, 8>>(kB, 7, 8);
    TROWEXPANDSUB(out, out, blocks);
  });
  image.check();
}

TEST_CASE("TFILLPAD surrounds the valid region as a copy or in place or in a larger tile") {
  Image image;
  image.run_on_ub([] {
    auto in = tile_at<Vec<float, 8, 80>>(kA, 5, 13);
    auto copy = tile_at<Vec<float, 8, 80, PadValue::Min>>(kDst, 8, 80);
    auto larger = tile_at<Vec<float, 9, 88, PadValueCustom(1.5F)>>(kB, 9, 88);
    auto same = tile_at<Vec<float, 8, 80, PadValue::Zero>>(kA, 8, 80);
    TFILLPAD(copy, in);
    TFILLPAD<TFillPadMode::Expand>(larger, in);
    drain();
    TFILLPAD<TFillPadMode::InPlace>(same, in);
  });
  const auto pad = [&](int address, int rows, int cols, float value) {
    for_each_cell(rows, cols, [&](int row, int col) {
      image.view<float>(address, 800)[row * cols + col] =
          row < 5 && col < 13 ? image.view<float>(kA, 640)[row * 80 + col] : value;
    });
  };
  pad(kDst, 8, 80, -INFINITY);
  pad(kB, 9, 88, 1.5F);
  pad(kA, 8, 80, 0);
  image.check();
}

TEST_CASE("TEXPANDS fills the valid region of either Vec layout") {
  Image image;
  image.run_on_ub([] {
    auto rows = tile_at<Vec<half, 8, 80>>(kDst, 3, 37);
    auto columns = tile_at<ColumnVec<int32_t, 16, 4>>(kA, 11, 3);
    TEXPANDS(rows, -2);
    TEXPANDS(columns, -9);
  });
  for_each_cell(3, 37, [&](int row, int col) { image.view<uint16_t>(kDst, 640)[row * 80 + col] = 0xc000; });
  for_each_cell(11, 3, [&](int row, int col) { image.view<int32_t>(kA, 64)[col * 16 + row] = -9; });
  image.check();
}

}  // namespace
}  // namespace ascsim::test

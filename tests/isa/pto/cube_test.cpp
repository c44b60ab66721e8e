// The path through the cube: L1 to L0A and L0B, the product, and FixPipe.
#include "tests/isa/image.hpp"

namespace ascsim::test {
namespace {

constexpr int kM = 48, kK = 96, kN = 64, kSecond = 64 * 1024;

template <typename T>
using SumOf = std::conditional_t<std::is_integral_v<T>, int32_t, float>;

template <typename T>
using Left = TileLeftCompact<T, 64, kK, DYNAMIC, DYNAMIC>;

template <typename T>
using Accumulator = TileAccCompact<SumOf<T>, kM, kN, DYNAMIC, DYNAMIC>;

// The window of A x B that a test asks for.
struct Window {
  int m, k, n;
  int row = 0, depth = 0, col = 0;
};

// Small whole numbers, so that every sum is exact in any order.
template <typename T>
struct Product {
  explicit Product(std::string_view chip_name = "910b1") : image(chip_name) {
    scatter(a, 9);
    scatter(b, 9);
  }

  // With `transposed`, A and B lie in memory by columns and reach L1 as ZN.
  Accumulator<T> multiply(const Window& window, bool transposed = false) {
    auto left = tile_at<Left<T>>(512, window.m, window.k);
    left.SetKAligned(transposed);
    auto right = tile_at<TileRightCompact<T, kK, kN, DYNAMIC, DYNAMIC>>(1024, window.k, window.n);
    auto sums = tile_at<Accumulator<T>>(2048, window.m, window.n);
    const auto extract = [&](auto mat_a, auto global_a, auto mat_b, auto global_b) {
      TLOAD(mat_a, global_a);
      TLOAD(mat_b, global_b);
      drain();
      TEXTRACT(left, mat_a, window.row, window.depth);
      TEXTRACT(right, mat_b, window.depth, window.col);
    };
    if (transposed) {
      extract(tile_at<ZnMat<T, 64, kK>>(kSecond, kM, kK), by_columns(a.data(), kM, kK, kM),
              tile_at<ZnMat<T, kK, kN>>(2 * kSecond, kK, kN), by_columns(b.data(), kK, kN, kK));
    } else {
      extract(tile_at<NzMat<T, 64, kK>>(kSecond, kM, kK), by_rows(a.data(), kM, kK, kK),
              tile_at<NzMat<T, kK, kN>>(2 * kSecond, kK, kN), by_rows(b.data(), kK, kN, kN));
    }
    drain();
    TMATMUL(sums, left, right);
    drain();
    TMATMUL_ACC(sums, sums, left, right);
    drain();
    return sums;
  }

  // Twice the product, as `multiply` accumulates it onto itself.
  double expected(const Window& window, int row, int col, bool transposed = false) const {
    row += window.row;
    col += window.col;
    double sum = 0;
    for (int k = window.depth; k < window.depth + window.k; ++k) {
      sum += static_cast<double>(transposed ? exact(a[k * kM + row]) * exact(b[col * kK + k])
                                            : exact(a[row * kK + k]) * exact(b[k * kN + col]));
    }
    return 2 * sum;
  }

  Image image;
  Bench& bench = image.bench;
  std::span<T> a = bench.allocate<T>(kM * kK), b = bench.allocate<T>(kK * kN);
};

TEMPLATE_TEST_CASE("Ragged windows multiply on both generations", "", half, bfloat16_t, float, int8_t) {
  using T = TestType;
  const Window window =
      GENERATE(Window{1, 1, 1}, Window{37, 75, 21}, Window{kM, 32, kN}, Window{9, 41, 30, 32, 32, 32});
  const bool on_a5 = GENERATE(false, true), transposed = GENERATE(false, true);
  CAPTURE(window.m, on_a5, transposed);
  Product<T> product(on_a5 ? "950" : "910b1");
  const auto c = product.bench.template allocate<SumOf<T>>(kM * 70);
  std::ranges::fill(c, 5);
  std::vector<SumOf<T>> expected(c.begin(), c.end());
  product.bench.run_cube([&] {
    auto sums = product.multiply(window, transposed);
    auto to = by_rows(c.data(), window.m, window.n, 70);
    TSTORE(to, sums);
  });
  for_each_cell(window.m, window.n, [&](int row, int col) {
    expected[row * 70 + col] = static_cast<SumOf<T>>(product.expected(window, row, col, transposed));
  });
  CHECK(findings_of(product.bench).empty());
  CHECK(first_difference(c, expected) == kSame);
}

TEMPLATE_TEST_CASE("FixPipe applies ReLU then casts then adds", "", float, half, bfloat16_t) {
  using T = TestType;
  constexpr Window kWindow{19, 96, 21};
  Product<half> product;
  const auto c = product.bench.allocate<T>(19 * 30);
  scatter(c, 2000, 1.25);
  std::vector<T> expected(c.begin(), c.end());
  product.bench.run_cube([&] {
    auto sums = product.multiply(kWindow);
    auto to = by_rows(c.data(), 19, 21, 30);
    TSTORE<decltype(sums), decltype(to), AtomicType::AtomicAdd, ReluPreMode::NormalRelu>(to, sums);
  });
  for_each_cell(19, 21, [&](int row, int col) {
    T& sum = expected[row * 30 + col];
    sum = rounded<T>(exact(sum) + exact(rounded<T>(std::max(product.expected(kWindow, row, col), 0.0))));
  });
  CHECK(first_difference(c, expected) == kSame);
}

template <int Width>
using Strips = GlobalTensor<float, Shape<1, 48 / Width, 2, 16, Width>, pto::Stride<1, 32 * Width, 16 * Width, Width, 1>,
                            Layout::NZ>;

TEST_CASE("An accumulator is stored as NZ in strips of 16 or 8 columns") {
  const int width = GENERATE(16, 8);
  constexpr Window kWindow{32, 20, 48};
  Product<half> product;
  const auto c = product.bench.allocate<float>(48 * 48);
  std::vector<float> expected(c.size());
  product.bench.run_cube([&] {
    auto sums = product.multiply(kWindow);
    Strips<16> wide(c.data());
    Strips<8> narrow(c.data());
    width == 16 ? TSTORE(wide, sums) : TSTORE(narrow, sums);
  });
  for_each_cell(32, 48, [&](int row, int col) {
    expected[(col / width * 32 + row) * width + col % width] = static_cast<float>(product.expected(kWindow, row, col));
  });
  CHECK(first_difference(c, expected) == kSame);
}

TEST_CASE("An NZ store of part of a strip is a finding") {
  Bench bench;
  const auto c = bench.allocate<float>(512);
  bench.run_cube([&] {
    auto sums = tile_at<Accumulator<half>>(0, 16, 21);
    Strips<16> to(c.data());
    TSTORE(to, sums);
  });
  CHECK_THAT(findings_of(bench), Mentions("not whole NZ strips"));
}

TEST_CASE("TMOV TEXTRACT and TINSERT bring an accumulator to L1 as NZ") {
  constexpr Window kWindow{kM, 96, 48};
  Product<half> product;
  Image& image = product.image;
  image.run_on_l1([&] {
    auto sums = product.multiply(kWindow);
    auto moved = tile_at<NzMat<bfloat16_t, 48, 64>>(0, kM, 48), part = tile_at<NzMat<bfloat16_t, 48, 64>>(8192, 16, 16);
    TMOV<decltype(moved), decltype(sums), ReluPreMode::NormalRelu>(moved, sums);
    TEXTRACT(part, sums, 5, 32);
    auto wide = tile_at<NzMat<half, 64, 64>>(16384, 64, 64);
    TINSERT(wide, sums, 3, 16);
  });
  for_each_cell(kM, 48, [&](int row, int col) {
    const double sum = product.expected(kWindow, row, col);
    image.view<half>(16384, 4096)[((col / 16 + 1) * 64 + row + 3) * 16 + col % 16] = rounded<half>(sum);
    image.view<bfloat16_t>(0, 3072)[(col / 16 * 48 + row) * 16 + col % 16] = rounded<bfloat16_t>(std::max(sum, 0.0));
    if (row >= 5 && row < 21 && col >= 32) {
      image.view<bfloat16_t>(8192, 256)[(row - 5) * 16 + col - 32] = rounded<bfloat16_t>(sum);
    }
  });
  // The upper part of L1 holds A and B.
  for (int i = kSecond; i < kImageBytes; ++i) image.bytes[i] = image.result<uint8_t>(0, i);
  image.check();
}

// Brings one row from global memory to the bias table or the FixPipe buffer.
template <TileType Location, typename To, typename From>
auto table_of(std::span<From> row) {
  auto staged = tile_at<Tile<TileType::Mat, From, 1, kN>>(kSecond / 2);
  auto table = tile_at<Tile<Location, To, 1, kN>>(256);
  auto from = by_rows(row.data(), 1, kN, kN);
  TLOAD(staged, from);
  drain();
  TMOV(table, staged);
  drain();
  return table;
}

uint64_t scale_of(float factor, int offset, bool is_signed) {
  return __builtin_bit_cast(uint32_t, factor) | uint64_t{static_cast<unsigned>(offset) & 0x1FFU} << 37 |
         uint64_t{is_signed} << 46;
}

TEST_CASE("FixPipe scales to bytes by one parameter or by one for each column") {
  constexpr Window kWindow{kM, 40, kN};
  const bool is_signed = GENERATE(false, true);
  Product<int8_t> product;
  Image& image = product.image;
  const auto scales = product.bench.allocate<uint64_t>(kN);
  const auto factor = [](int col) { return static_cast<float>(col - 20) / 32; };
  for (int col = 0; col < kN; ++col) scales[col] = scale_of(factor(col), 30 - col, is_signed);
  const auto by_column = product.bench.allocate<int8_t>(kM * kN), by_scalar = product.bench.allocate<int8_t>(kM * kN);
  image.run_on_l1([&] {
    auto table = table_of<TileType::Scaling, uint64_t>(scales);
    auto sums = product.multiply(kWindow);
    auto first = by_rows(by_column.data(), kM, kN, kN), second = by_rows(by_scalar.data(), kM, kN, kN);
    TSTORE_FP(first, sums, table);
    TSTORE(second, sums, scales[25] | 0x1FFF);  // the low 13 bits of the factor are dropped
    using Bytes = NzMat<int8_t, kM, kN>;
    auto moved = tile_at<Bytes>(0, kM, kN), inserted = tile_at<Bytes>(4096, kM, kN), part = tile_at<Bytes>(8192, 7, 32);
    TMOV_FP(moved, sums, table);
    TINSERT_FP(inserted, sums, table, 0, 0);
    TEXTRACT_FP(part, sums, table, 2, 32);
  });
  const auto quantised = [&](int row, int col, int parameter) {
    const double scaled = std::nearbyint(product.expected(kWindow, row, col) * factor(parameter));
    const double sum = std::clamp(scaled, -256.0, 255.0) + 30 - parameter;
    return rounded<int8_t>(is_signed ? std::clamp(sum, -128.0, 127.0) : std::clamp(sum, 0.0, 255.0));
  };
  int wrong = 0;
  for_each_cell(kM, kN, [&](int row, int col) {
    const int8_t expected = quantised(row, col, col);
    const int in_nz = (col / 32 * kM + row) * 32 + col % 32;
    wrong += by_column[row * kN + col] != expected || by_scalar[row * kN + col] != quantised(row, col, 25);
    wrong += image.result<int8_t>(0, in_nz) != expected || image.result<int8_t>(4096, in_nz) != expected;
    if (row >= 2 && row < 9 && col >= 32) wrong += image.result<int8_t>(8192, (row - 2) * 32 + col - 32) != expected;
  });
  CHECK(findings_of(product.bench).empty());
  CHECK(wrong == 0);
}

TEST_CASE("FixPipe scales integer sums to half and shifts them to 16 bits") {
  constexpr Window kWindow{13, 70, 29};
  Product<int8_t> product;
  const auto halves = product.bench.allocate<half>(13 * 29);
  product.image.run_on_l1([&] {
    auto sums = product.multiply(kWindow);
    auto first = by_rows(halves.data(), 13, 29, 29);
    auto second = tile_at<NzMat<int16_t, 16, 32>>(0, 13, 29);
    TSTORE(first, sums, scale_of(100.5F, 0, false));
    auto packed = tile_at<TileAcc<int32_t, 16, 32>>(2048);
    TMOV(second, packed, uint64_t{2} << 32);
  });
  int wrong = 0;
  for_each_cell(13, 29, [&](int row, int col) {
    const double sum = product.expected(kWindow, row, col);
    wrong += exact(halves[row * 29 + col]) != exact(rounded<half>(std::clamp(sum * 100.5, -65504.0, 65504.0)));
    wrong += product.image.result<int16_t>(0, (col / 16 * 16 + row) * 16 + col % 16) != std::floor(sum / 8);
  });
  CHECK(wrong == 0);
}

TEMPLATE_TEST_CASE("Products start from a bias and take a plain row as a vector", "", half, int8_t) {
  using T = TestType;
  using Sum = SumOf<T>;
  const int k = GENERATE(1, 75), n = GENERATE(21, kN);
  Product<T> product;
  const auto bias = product.bench.template allocate<std::conditional_t<std::is_integral_v<T>, int32_t, half>>(kN);
  scatter(bias, 100);
  const auto c = product.bench.template allocate<Sum>(8 * kN);
  product.bench.run_cube([&] {
    auto table = table_of<TileType::Bias, Sum>(bias);
    auto sums = product.multiply({5, k, n});
    auto left = tile_at<Left<T>>(512, 5, k);
    auto right = tile_at<TileRightCompact<T, kK, kN, DYNAMIC, DYNAMIC>>(1024, k, n);
    const auto store = [&](int row, int rows) {
      drain();
      sums.SetValidRow(rows);
      auto to = by_rows(c.data() + row * kN, rows, n, kN);
      TSTORE(to, sums);
      drain();
    };
    TMATMUL_BIAS(sums, left, right, table);
    store(0, 5);

    auto staged = tile_at<Tile<TileType::Mat, T, 1, 512, BLayout::RowMajor, 1, DYNAMIC>>(0, k);
    auto vector = tile_at<TileLeft<T, 1, 512, 1, DYNAMIC>>(0, k);
    auto first_row = by_rows(product.a.data(), 1, k, k);
    TLOAD(staged, first_row);
    drain();
    TMOV(vector, staged);
    drain();
    TGEMV(sums, vector, right);
    store(5, 1);
    TGEMV_ACC(sums, sums, vector, right);
    store(6, 1);
    TGEMV_BIAS(sums, vector, right, table);
    store(7, 1);
  });
  std::vector<Sum> expected(c.size());
  for_each_cell(8, n, [&](int row, int col) {
    const double once = product.expected({5, k, n}, row < 5 ? row : 0, col) / 2;
    expected[row * kN + col] = static_cast<Sum>(row == 5 ? once : row == 6 ? 2 * once : once + exact(bias[col]));
  });
  CHECK(findings_of(product.bench).empty());
  CHECK(first_difference(c, expected) == kSame);
}

TEST_CASE("HF32 shortens float inputs on its own core until the mode is reset") {
  const bool on_a5 = GENERATE(false, true);
  const auto mode = GENERATE(RoundMode::CAST_RINT, RoundMode::CAST_ROUND);
  const float unit = on_a5 ? 0x1p-10F : 0x1p-11F;
  Product<float> product(on_a5 ? "950" : "910b1");
  product.a[0] = 1 + unit / 2;
  product.b[0] = 1;
  const auto c = product.bench.allocate<float>(4);
  product.bench.run_cube(
      [&] {
        if (get_block_idx() == 0) Accumulator<float>().SetMadTF32Mode(mode);
        for (int pass = 0; pass < 2; ++pass) {
          auto sums = product.multiply({1, 1, 1});
          auto to = by_rows(c.data() + 2 * get_block_idx() + pass, 1, 1, 1);
          TSTORE(to, sums);
          drain();
          sums.ResetMadMode();
        }
      },
      2);
  const float whole = 2 + unit, shortened = mode == RoundMode::CAST_RINT ? 2 : 2 + 2 * unit;
  CHECK(std::vector(c.begin(), c.end()) == std::vector{shortened, whole, whole, whole});
}

}  // namespace
}  // namespace ascsim::test

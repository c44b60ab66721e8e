// The matrix product and FixPipe, against loops over single elements.
#include "cce/atomics.hpp"
#include "cce/cube_loads.hpp"
#include "cce/fixpipe.hpp"
#include "cce/product.hpp"
#include "tests/isa/machine/cube_bench.hpp"

namespace ascsim::test {
namespace {

constexpr auto kA2A3 = Architecture::A2A3, kA5 = Architecture::A5;

// Small whole numbers, so that every sum is exact in any order.
template <typename T>
void fill(SeededCube& cube, Space space, int count) {
  for (T& value : cube.core.view<T>(space, 0, static_cast<size_t>(count)))
    value = static_cast<T>(static_cast<float>(cube.draw(-9, 9)));
}

TEMPLATE_TEST_CASE("mad takes packed fractals or one row and starts from any of three", "", half, float, int8_t, void) {
  constexpr bool kIsS4 = std::is_void_v<TestType>;
  using T = std::conditional_t<kIsS4, int8_t, TestType>;
  using Sum = std::conditional_t<std::is_integral_v<T>, int32_t, float>;
  constexpr int kLine = kIsS4 ? 64 : 32 / sizeof(T);
  const int seed = GENERATE(range(0, 8));
  const bool on_a5 = seed % 4 == 3 && !kIsS4;
  SeededCube cube(seed, on_a5 ? kA5 : kA2A3);
  const int m = seed == 0 ? 1 : cube.draw(2, 32), k = cube.draw(1, 70), n = cube.draw(1, 32), start = cube.draw(0, 2);
  const bool aligns = cube.draw(0, 1) == 1;
  if (!kIsS4) fill<T>(cube, Space::L0a, 4096), fill<T>(cube, Space::L0b, 4096);
  fill<Sum>(cube, Space::L0c, 1024), fill<Sum>(cube, Space::Bias, 64);
  cube.remember();
  T* const null = nullptr;
  Sum *const c = nullptr, *const with_bias = cube.at<Sum>(uintptr_t{128} << 32);
  const uint64_t config = static_cast<uint64_t>(m | k << 12 | n << 24) | uint64_t{aligns} << 61 |
                          uint64_t{start == 2} << 62 | uint64_t{start == 0} << 63;
  if constexpr (kIsS4) {
    mad_s4(with_bias, null, null, m, k, n, 0, aligns, start == 2, start == 0);
  } else {
    seed % 2 == 0 ? mad(with_bias, null, null, config)
                  : mad(c, null, null, 128, m, k, n, 0, aligns, start == 2, start == 0);
  }
  const auto value = [&](Space space, int index) {
    if (!kIsS4) return static_cast<Sum>(static_cast<float>(cube.expected<T>(space, index)));
    return static_cast<Sum>(((cube.expected<uint8_t>(space, index / 2) >> (index % 2 * 4) & 0xF) ^ 8) - 8);
  };
  const int rows = up_to(m, 16), cols = up_to(n, 16), depth = up_to(k, aligns ? std::max(kLine, 16) : kLine);
  for_each_pair(rows, cols, [&](int row, int col) {
    Sum& sum = cube.expected<Sum>(Space::L0c, in_nz(row, col, rows, 16));
    if (start != 1) sum = start == 0 ? 0 : cube.expected<Sum>(Space::Bias, 32 + col);
    for (int i = 0; i < k && (m > 1 || row == 0); ++i) {
      const int left = m == 1 ? i : on_a5 ? in_nz(row, i, rows, kLine) : in_zz(row, i, depth, kLine);
      sum += value(Space::L0a, left) * value(Space::L0b, in_nz(col, i, cols, kLine));
    }
  });
  cube.check();
}

TEST_CASE("A product of no size does nothing, and a side has 12 bits") {
  SeededCube cube(1, kA2A3);
  half* const null = nullptr;
  mad(cube.at<float>(0), null, null, 16, 0, 16, 0, false, false, true);
  cube.check();
  mad(cube.at<float>(0), null, null, 16, 4096, 16, 0, false, false, true);
  REQUIRE(cube.core.problems.size() == 1);
  CHECK_THAT(cube.core.problems[0].text, Mentions("k of 4096"));
  CHECK(cube.core.listing.empty());
}

// The 950's long forms, with what is not modelled turned off.
#define NO_LATER_STAGES 0, 0, false, false, 0, false, false, false, false, false

TEST_CASE("FixPipe writes strips or several matrices by rows or by columns") {
  enum Form { Strips, HalfStrips, Rows, Columns };
  const int seed = GENERATE(range(0, 24));
  const bool on_a5 = seed % 2 == 1, is_global = seed % 4 < 2, relu = seed % 3 == 0;
  SeededCube cube(seed, on_a5 ? kA5 : kA2A3);
  const int form = cube.draw(Strips, on_a5 ? Columns : Rows), width = form == HalfStrips ? 8 : 16;
  const int rows = cube.draw(1, 30), cols = form < Rows ? width * cube.draw(1, 3) : cube.draw(1, 40),
            height = cube.draw(rows, 32);
  const int matrices = form < Rows ? 1 : cube.draw(1, 2), to_matrix = 4096,
            row_step = form == Columns ? cube.draw(1, 2) : 1;
  const int pitch = form < Rows ? width * cube.draw(rows, 32) : 8 * cube.draw(5, 9),
            stride = form < Rows && !on_a5 ? pitch / 8 : pitch;
  fill<float>(cube, Space::L0c, 8192);
  cube.remember();
  set_nd_para(static_cast<uint64_t>(matrices | (on_a5 ? 128 : 8) << 16 | int64_t{to_matrix} << 32));
  if (on_a5) set_channel_para(static_cast<uint64_t>(row_step) << 48);
  float *const to = is_global ? cube.global<float>() : nullptr, *const from = cube.at<float>(1024);
  const bool halves = form == HalfStrips, nd = form == Rows, dn = form == Columns;
  const auto shape = static_cast<uint64_t>(cols << 4 | rows << 16 | int64_t{stride} << 32);
  const uint64_t options = static_cast<uint64_t>(height) | uint64_t{relu} << 39 | uint64_t{halves} << 42 |
                           uint64_t{nd} << 43 | uint64_t{dn} << 62;
  if (seed % 8 < 4) {
    is_global ? copy_matrix_cc_to_gm(to, from, shape, options) : copy_matrix_cc_to_cbuf(to, from, shape, options);
  } else if (!on_a5) {
    is_global ? copy_matrix_cc_to_gm(to, from, 0, cols, rows, stride, height, 0, NoQuant, relu, halves, nd)
              : copy_matrix_cc_to_cbuf(to, from, 0, cols, rows, stride, height, 0, NoQuant, relu, halves, nd);
  } else if (is_global) {
    copy_matrix_cc_to_gm(to, from, 0, cols, rows, stride, height, 0, 0, 0, NoQuant, relu, halves, nd, NO_LATER_STAGES,
                         dn);
  } else {
    copy_matrix_cc_to_ub(to, from, 0, cols, rows, stride, height, 0, true, 0, 0, NoQuant, relu, halves, nd,
                         NO_LATER_STAGES, dn);
  }
  const Space target = is_global ? Space::Gm : on_a5 && seed % 8 >= 4 ? Space::Ub : Space::L1;
  for_each_pair(matrices * rows, cols, [&](int line, int col) {
    const int matrix = line / rows, row = line % rows;
    const float sum = cube.expected<float>(Space::L0c, 256 + matrix * 2048 + in_nz(row * row_step, col, height, 16));
    const int index = nd ? row * pitch + col : dn ? col * pitch + row : in_nz(row, col, pitch / width, width);
    cube.expected<float>(target, matrix * to_matrix + index) = relu && sum < 0 ? 0 : sum;
  });
  CAPTURE(seed);
  cube.check();
}

TEST_CASE("Bytes leave FixPipe in strips of 32 and a last one of 16, each column with its scale") {
  SeededCube cube(1, kA2A3);
  fill<int32_t>(cube, Space::L0c, 1024);
  for (int col = 0; col < 48; ++col)
    cube.core.view<uint64_t>(Space::Scaling, 256, 48)[col] = isa::bits_of(static_cast<float>(col % 5)) | uint64_t{1}
                                                                                                             << 46;
  cube.remember();
  set_fpc(2 << 8);
  copy_matrix_cc_to_cbuf(cube.at<int8_t>(0), cube.at<int32_t>(0), 0, 48, 10, 12, 16, 0, VREQ8, 0, false, false);
  for_each_pair(10, 48, [&](int row, int col) {
    cube.expected<int8_t>(Space::L1, col < 32 ? row * 32 + col : 12 * 32 + row * 16 + col - 32) =
        static_cast<int8_t>(cube.expected<int32_t>(Space::L0c, in_nz(row, col, 16, 16)) * (col % 5));
  });
  cube.check();
}

TEST_CASE("FixPipe applies a leaky ReLU and then the atomic mode") {
  SeededCube cube(1, kA2A3);
  fill<float>(cube, Space::L0c, 256), fill<half>(cube, Space::Gm, 256);
  cube.remember();
  set_lrelu_alpha(0.25F), set_nd_para(1), set_atomic_f16(), set_atomic_max();
  copy_matrix_cc_to_gm(cube.global<half>(), cube.at<float>(0), 0, 16, 16, 16, 16, 0, F322F16, 2, false, true);
  for (int i = 0; i < 256; ++i) {
    const float sum = cube.expected<float>(Space::L0c, i);
    half& stored = cube.expected<half>(Space::Gm, i);
    stored = half(std::max<float>(stored, sum < 0 ? sum / 4 : sum));
  }
  cube.check();
}

TEST_CASE("FixPipe names what it cannot do") {
  SeededCube cube(1, kA5);
  float* const null = nullptr;
  CHECK_THROWS_WITH(copy_matrix_cc_to_cbuf(null, null, 0, 16, 16, 256, 16, 0, F322F16, 0, false, false),
                    Mentions("does not turn f32 into f32"));
  CHECK_THROWS_WITH(copy_matrix_cc_to_cbuf(null, null, 0, 16, 16, 256, 16, 0, NoQuant, 3, false, false),
                    Mentions("ReLU by column"));
  CHECK_THROWS_WITH(
      copy_matrix_cc_to_cbuf(null, null, 0, 16, 16, 256, 16, 0, 1, 0, NoQuant, 0, false, false, NO_LATER_STAGES, false),
      Mentions("clipping"));
  CHECK_THROWS_WITH(copy_matrix_cc_to_cbuf(null, null, 0, 16, 16, 256, 16, 1, NoQuant, 0, false, false),
                    Mentions("unit flag"));
  copy_matrix_cc_to_cbuf(null, null, 0, 16, 16, 16, 16, 0, NoQuant, 0, false, true);
  REQUIRE(cube.core.problems.size() == 1);
  CHECK_THAT(cube.core.problems[0].fix, Mentions("set_loop3_para"));
}

}  // namespace
}  // namespace ascsim::test

// The loads into L0 and the tables, against loops over single elements.
#include "cce/cube_loads.hpp"

#include "tests/isa/machine/cube_bench.hpp"

namespace ascsim::test {
namespace {

constexpr auto kA2A3 = Architecture::A2A3, kA5 = Architecture::A5;

// Calls `load` with null pointers of a type that has so many bits. Four bits take the second form.
void with_bits(int bits, const auto& load, const auto& load_s4) {
  if (bits == 4) return load_s4(static_cast<void*>(nullptr));
  if (bits == 8) return load(static_cast<int8_t*>(nullptr));
  bits == 16 ? load(static_cast<half*>(nullptr)) : load(static_cast<float*>(nullptr));
}

TEST_CASE("A2/A3 loads a series of fractals from L1 or global memory") {
  SeededCube cube(GENERATE(range(0, 16)), kA2A3);
  const int form = cube.draw(0, 6), repeats = cube.draw(0, 9), stride = cube.draw(0, 3),
            gap = form == 2 ? 0 : cube.draw(0, 3);
  const bool transposes = form < 4 && cube.draw(0, 1) == 1, descends = form != 2 && cube.draw(0, 1) == 1;
  const int first = cube.draw(30, 40);
  const addr_cal_mode_t mode = descends ? dec : inc;
  const auto config = static_cast<uint64_t>(first | repeats << 16 | int64_t{stride} << 24 | int64_t{gap} << 44);
  half *const to = cube.at<half>(512), *const from = cube.at<half>(32), *const global = cube.global<half>() + 16;
  switch (form) {
    case 0: load_cbuf_to_ca(to, from, first, repeats, stride, gap, 0, transposes, mode); break;
    case 1: load_cbuf_to_cb(to, from, first, repeats, stride, gap, 0, transposes, mode); break;
    case 2: load_cbuf_to_ca(to, from, first, repeats, stride, 0, transposes); break;
    case 3: load_cbuf_to_cb(to, from, config, transposes, mode); break;
    case 4: load_gm_to_ca(to, global, first, repeats, stride, gap, 0, mode); break;
    case 5: load_gm_to_cb(to, global, config, mode); break;
    default: load_gm_to_cbuf(to, global, first, repeats, stride, gap, 0, mode);
  }
  const Space target = form == 6 ? Space::L1 : form % 2 == 0 ? Space::L0a : Space::L0b;
  for_each_pair(repeats, 256, [&](int repeat, int i) {
    cube.expect_copy(
        16, target, 256 * (1 + repeat * (gap + 1)) + i, form < 4 ? Space::L1 : Space::Gm,
        16 + 256 * (first + repeat * (descends ? -stride : stride)) + (transposes ? i % 16 * 16 + i / 16 : i));
  });
  cube.check();
}

TEST_CASE("A transposing load turns squares of one to four fractals") {
  const int bits = GENERATE(4, 8, 16, 32);
  const bool on_a5 = GENERATE(false, true);
  if (on_a5 && bits == 32) return;
  SeededCube cube(bits + GENERATE(0, 1), on_a5 ? kA5 : kA2A3);
  const int width = 256 / bits, side = std::max(width, 16), parts = side * side / (16 * width);
  const int first = cube.draw(0, 3), repeats = cube.draw(1, 3), stride = cube.draw(0, 3);
  const int part_gap = cube.draw(0, 2), gap = parts * (part_gap + 1) + cube.draw(-1, 1),
            from_gap = on_a5 ? cube.draw(0, 2) : 0;
  with_bits(
      bits,
      [&](auto* null) {
        on_a5 ? load_cbuf_to_cb_transpose(null, null, first, repeats, stride, gap, inc, part_gap, from_gap)
              : load_cbuf_to_cb_transpose(null, null, first, repeats, stride, gap, inc, part_gap);
      },
      [&](auto* null) {
        on_a5 ? load_cbuf_to_cb_transpose_s4(null, null, first, repeats, stride, gap, inc, part_gap, from_gap)
              : load_cbuf_to_cb_transpose_s4(null, null, first, repeats, stride, gap, inc, part_gap);
      });
  const auto index = [&](int fractal, int step, int row, int col) {
    return (fractal + (row / 16 + col / width) * step) * 16 * width + row % 16 * width + col % width;
  };
  for_each_pair(repeats * side, side, [&](int line, int col) {
    const int repeat = line / side, row = line % side, start = (first + repeat * stride) * (on_a5 ? 1 : parts);
    cube.expect_copy(bits, Space::L0b, index(repeat * (gap + 1), part_gap + 1, row, col), Space::L1,
                     index(start, from_gap + 1, col, row));
  });
  cube.check();
}

TEST_CASE("The 950 loads a window of an NZ matrix as it is or transposed") {
  const int bits = GENERATE(4, 8, 16, 32), width = 256 / bits;
  const bool transposes = GENERATE(false, true), is_packed = GENERATE(false, true);
  SeededCube cube(bits + int{is_packed}, kA5);
  const int rows = std::max(width, 16) * cube.draw(1, 2), cols = std::max(width, 16) * cube.draw(1, 2);
  const int row = 16 * cube.draw(0, 2), col = width * cube.draw(0, 2), from_height = row + rows + 16 * cube.draw(0, 1);
  const int to_height = (transposes ? cols : rows) + 16 * cube.draw(0, 2);
  const auto window =
      static_cast<uint64_t>(row / 16 | col / width << 16 | int64_t{rows / 16} << 32 | int64_t{cols / width} << 40);
  const auto strides = static_cast<uint64_t>(from_height / 16 | to_height / 16 << 16);
  with_bits(
      bits,
      [&](auto* null) {
        is_packed ? load_cbuf_to_ca(null, null, window, strides, transposes)
                  : load_cbuf_to_ca(null, null, row / 16, col / width, rows / 16, cols / width, from_height / 16,
                                    to_height / 16, transposes);
      },
      [&](auto* null) { load_cbuf_to_ca_s4(null, null, window, strides, transposes); });
  for_each_pair(rows, cols, [&](int i, int j) {
    cube.expect_copy(bits, Space::L0a, transposes ? in_nz(j, i, to_height, width) : in_nz(i, j, to_height, width),
                     Space::L1, in_nz(row + i, col + j, from_height, width));
  });
  cube.check();
}

TEST_CASE("The 950 takes the stride of fractals in global memory from a register") {
  SeededCube cube(1, kA5);
  set_mte2_src_para(5);
  load_gm_to_cbuf_2dv2(cube.at<half>(0), cube.global<half>(), 1, 2, 4, 3, 2, 0, 0, 0);
  for_each_pair(48, 32, [&](int i, int j) {
    cube.expect_copy(16, Space::L1, in_nz(i, j, 64, 16), Space::Gm, in_nz(16 + i, 32 + j, 80, 16));
  });
  cube.check();
}

// A seeded convolution, and the matrix that it unfolds into.
struct Convolution {
  Convolution(SeededCube& of, int element_bits) : cube(of), bits(element_bits) {}

  // Writes element (row, col) of the matrix to the place given.
  void expect(int row, int col, Space to, int index) const {
    const int taps = tall * wide, whole = channels / line * line, is_rest = col >= whole * taps ? 1 : 0;
    const int size = is_rest != 0 ? channels - whole : line, inside = col - is_rest * whole * taps;
    if (col >= channels * taps) return cube.expect_copy(bits, to, index, Space::Ub, 4);
    const int tap = inside / size % taps, start = (is_rest != 0 ? whole : inside / size / taps * line) * height * width;
    const int y = row / out_width * step_y + tap / wide * gap_y - top,
              x = row % out_width * step_x + tap % wide * gap_x - left;
    if (y < 0 || y >= height || x < 0 || x >= width) return cube.expect_copy(bits, to, index, Space::Ub, 0);
    cube.expect_copy(bits, to, index, Space::L1, start + (y * width + x) * size + inside % size);
  }

  SeededCube& cube;
  int bits;
  int line = 256 / bits;
  bool is_plain = cube.draw(0, 2) == 0;
  int vary(int low, int high) { return is_plain ? low : cube.draw(low, high); }
  int height = cube.draw(5, 9), width = cube.draw(5, 9), tall = vary(1, 3), wide = vary(1, 3);
  int step_y = vary(1, 2), step_x = vary(1, 2), gap_y = vary(1, 2), gap_x = vary(1, 2);
  int left = vary(0, 2), right = vary(0, 2), top = vary(0, 2);
  int channels = line * cube.draw(1, 3) + 4 * cube.draw(0, 1);
  int out_width = (width + left + right - (wide - 1) * gap_x - 1) / step_x + 1;
};

TEST_CASE("Image to column pads and strides and repeats and transposes") {
  const int seed = GENERATE(range(0, 60));
  const bool on_a5 = seed % 2 == 1;
  SeededCube cube(seed, on_a5 ? kA5 : kA2A3);
  const Convolution c(cube, 8 << cube.draw(0, 2));
  const int form = c.bits == 8 && !on_a5 ? 0 : cube.draw(0, 2), side = std::max(c.line, 16);
  const bool transposes = form > 0, is_right = form == 2, goes_across = cube.draw(0, 1) == 1,
             is_b = cube.draw(0, 1) == 1;
  const int rows = side * cube.draw(1, 2), cols = side * cube.draw(1, 2), row = cube.draw(0, 9),
            col = c.line * cube.draw(0, 2);
  const int repeats = cube.draw(1, 2), stride = cube.draw(0, 3);
  const int all_rows = goes_across ? rows : repeats * rows, all_cols = goes_across ? repeats * cols : cols;
  const int height = (transposes ? all_cols : all_rows) + (on_a5 ? 16 * cube.draw(0, 1) : 0);
  // UB is free to hold the pad value, and after it a zero.
  std::ranges::fill(cube.core.view<uint8_t>(Space::Ub, 0, 32), 0);
  std::ranges::fill(cube.core.view<uint8_t>(Space::Ub, 0, 4), 0x37);
  cube.remember();
  const auto map = static_cast<uint64_t>(c.width | c.height << 16 | int64_t{c.left | c.right << 8 | c.top << 16} << 32);
  const auto repeat =
      static_cast<uint64_t>(stride | repeats << 16 | int{goes_across} << 24 | int64_t{height / 16} << 32);
  is_b ? set_fmatrix_b(map) : set_fmatrix(map);
  is_b&& on_a5 ? set_l3d_rpt_b(repeat) : set_l3d_rpt(repeat);
  is_b&& on_a5 ? set_padding_b(0x37373737) : set_padding(0x37373737);
  const auto window = static_cast<uint64_t>(cols | rows << 16 | int64_t{col | row << 16} << 32);
  const auto filter =
      static_cast<uint64_t>(c.step_x | c.step_y << 6 | c.wide << 12 | c.tall << 20 |
                            int64_t{c.gap_x | c.gap_y << 8} << 28 | int64_t{is_b} << 47 | int64_t{c.channels} << 48);
  const auto load = [&](auto* null) {
    if (is_right) return img2colv2_cbuf_to_cb(null, null, window, filter);
    img2colv2_cbuf_to_ca(null, null, cols, rows, col, row, c.step_x, c.step_y, c.wide, c.tall, c.gap_x, c.gap_y, false,
                         false, transposes, is_b, c.channels);
  };
  with_bits(c.bits, load, [](void*) {});
  for_each_pair(all_rows, all_cols, [&](int i, int j) {
    const int down = transposes ? j : i, across = transposes ? i : j;
    const int index = on_a5 || is_right ? in_nz(down, across, height, c.line)
                                        : in_zz(down, across, transposes ? all_rows : all_cols, c.line);
    c.expect(row + i % rows + i / rows * stride * 16, col + j % cols + j / cols * stride * c.line,
             is_right ? Space::L0b : Space::L0a, index);
  });
  CAPTURE(seed);
  cube.check();
}

TEST_CASE("Image to column starts again at 0 when it passes the size of L1 that was set") {
  SeededCube cube(1, kA2A3);
  set_fmatrix(64 | 1 << 16);
  set_l1_3d_size(2048);
  img2colv2_cbuf_to_ca(cube.at<half>(0), cube.at<half>(1024), 16, 64, 0, 0, 1, 1, 1, 1, 1, 1, false, false, false,
                       false, 16);
  for (int i = 0; i < 1024; ++i) cube.expect_copy(16, Space::L0a, i, Space::L1, (512 + i) % 1024);
  cube.check();
}

TEST_CASE("The tables are loaded in the units of each generation") {
  const bool on_a5 = GENERATE(false, true), is_bias = GENERATE(false, true), is_packed = GENERATE(false, true);
  SeededCube cube(int{is_packed}, on_a5 ? kA5 : kA2A3);
  const int unit = (is_bias ? 64 : 128) / (on_a5 ? 2 : 1), bursts = cube.draw(2, 4), length = 2 * cube.draw(1, 2);
  const int from_gap = cube.draw(0, 3), to_gap = 2 * cube.draw(0, 2);
  const auto config = static_cast<uint64_t>(bursts << 4 | length << 16 | int64_t{from_gap | to_gap << 16} << 32);
  float *const to = cube.at<float>(128), *const from = cube.at<float>(0);
  if (is_bias)
    is_packed ? copy_cbuf_to_bt(to, from, config) : copy_cbuf_to_bt(128, from, false, bursts, length, from_gap, to_gap);
  if (!is_bias)
    is_packed ? copy_cbuf_to_fbuf(to, from, config) : copy_cbuf_to_fbuf(to, from, bursts, length, from_gap, to_gap);
  for_each_pair(bursts, length * unit, [&](int burst, int byte) {
    cube.expect_copy(8, is_bias ? Space::Bias : Space::Scaling, 128 + burst * (length + to_gap) * unit + byte,
                     Space::L1, burst * (length * unit + 32 * from_gap) + byte);
  });
  cube.check();
}

TEST_CASE("A load says what a board makes of its fields") {
  SeededCube cube(1, kA2A3);
  half* const null = nullptr;
  load_cbuf_to_ca(null, null, 0, 257, 1, 0, 0, false, inc);
  img2colv2_cbuf_to_ca(null, null, 16, 16, 0, 0, 1, 1, 1, 1, 1, 1, false, false, false, false, 16);
  REQUIRE(cube.core.problems.size() == 2);
  CHECK_THAT(cube.core.problems[0].text, Mentions("repeat count of 257"));
  CHECK_THAT(cube.core.problems[1].text, Mentions("loads nothing"));
  CHECK(cube.core.listing == "load_cbuf_to_ca");
  CHECK_THROWS_WITH(load_cbuf_to_ca(cube.at<float>(0), cube.at<float>(0), 0, 1, 1, 0, 0, true, inc),
                    Mentions("only 16-bit"));
}

}  // namespace
}  // namespace ascsim::test

// The cube side's wrappers as the 950 compiles them.
#include "tests/isa/image.hpp"
#include "tests/isa/machine/cube_bench.hpp"

namespace ascsim::test {
namespace {

TEST_CASE("On the 950 a product goes from UB through L1 and back to UB or out by columns") {
  SeededCube cube(1, Architecture::A5);
  const std::span<half> in = cube.core.view<half>(Space::Ub, 0, 32 * 32);
  scatter(in, 9);
  auto staged = tile_at<Tile<TileType::Vec, half, 32, 32, BLayout::ColMajor, 32, 32, SLayout::RowMajor>>(0);
  auto mat = tile_at<NzMat<half, 32, 32>>(0, 32, 32);
  auto left = tile_at<TileLeft<half, 32, 32>>(0);
  auto right = tile_at<TileRight<half, 32, 32>>(0);
  auto sums = tile_at<TileAcc<float, 32, 32>>(0);
  auto rows = tile_at<Vec<half, 32, 32>>(4096, 32, 32);
  Global<float, Layout::NCHW> planes(cube.global<float>(), {1, 1, 32, 4, 8}, {0, 0, 40, 8, 1});
  TINSERT<TInsertMode::SPLIT2>(mat, staged);
  TMOV(left, mat);
  TMOV(right, mat);
  TMATMUL(sums, left, right);
  TMOV<decltype(rows), decltype(sums), AccToVecMode::SingleModeVec1, ReluPreMode::NormalRelu>(rows, sums,
                                                                                              isa::bits_of(0.5F));
  TSTORE(planes, sums);

  CHECK(cube.core.problems.empty());
  CHECK(cube.core.listing ==
        "2 copy_ubuf_to_cbuf; load_cbuf_to_ca; load_cbuf_to_cb; mad; copy_matrix_cc_to_ub; copy_matrix_cc_to_gm");
  int wrong = 0;
  for_each_cell(32, 32, [&](int row, int col) {
    long double sum = 0;
    for (int k = 0; k < 32; ++k) sum += exact(in[in_nz(row, k, 32, 16)]) * exact(in[in_nz(k, col, 32, 16)]);
    wrong += exact(cube.core.view<half>(Space::Ub, 4096, 1024)[row * 32 + col]) !=
             exact(rounded<half>(std::max(sum, 0.0L) / 2));
    wrong += cube.global<float>()[col * 40 + row] != sum;
  });
  CHECK(wrong == 0);
}

}  // namespace
}  // namespace ascsim::test

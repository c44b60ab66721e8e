// Loads, stores, gathers and scatters as the 950 has them.
#include "tests/isa/image.hpp"

namespace ascsim::test {
namespace {

constexpr int kIndices = 0x4000, kDst = 0x8000;

TEST_CASE("The 950 loads and stores five dimensions in its loops, and pads as the tile says") {
  Image image;
  const auto in = image.bench.allocate<int16_t>(2000), out = image.bench.allocate<int16_t>(2000);
  scatter(in, 30000);
  std::vector<int16_t> expected(2000);
  image.run_on_ub([&] {
    auto tile = tile_at<Vec<int16_t, 32, 32, PadValue::Min>>(0, 24, 13);
    Global<int16_t> from(in.data(), {2, 3, 2, 2, 13}, {900, 250, 100, 20, 1});
    Global<int16_t> to(out.data(), {2, 2, 3, 2, 13}, {1000, 400, 70, 17, 1});
    TLOAD(tile, from);
    drain();
    TSTORE(to, tile);
  });
  for_each_cell(24, 16, [&](int row, int col) {
    const int16_t value = in[row / 12 * 900 + row / 4 % 3 * 250 + row / 2 % 2 * 100 + row % 2 * 20 + col];
    image.view<int16_t>(0, 1024)[row * 32 + col] = col < 13 ? value : int16_t{INT16_MIN};
    if (col < 13) expected[row / 12 * 1000 + row / 6 % 2 * 400 + row / 2 % 3 * 70 + row % 2 * 17 + col] = value;
  });
  image.check();
  CHECK(first_difference(out, expected) == kSame);
}

TEST_CASE("The 950's threads gather rows by a column of indices, and scatter the largest element") {
  Image image;
  const auto table = image.bench.allocate<int32_t>(6 * 5), largest = image.bench.allocate<int32_t>(9);
  scatter(table, 1000);
  const auto indices = image.view<int32_t>(kIndices, 64);
  for (size_t i = 0; i < indices.size(); ++i) indices[i] = static_cast<int32_t>(i * 5 % 9);
  image.run_on_ub([&] {
    auto rows = tile_at<Vec<int32_t, 8, 8>>(kDst, 8, 5), by_element = tile_at<Vec<int32_t, 8, 8>>(kIndices, 8, 5);
    auto by_row = tile_at<ColumnVec<int32_t, 8>>(kIndices, 8, 1);
    auto from = by_rows(table.data(), 6, 5, 5), to = by_rows(largest.data(), 1, 9, 9);
    MGATHER<Coalesce::Row, GatherOOB::Zero>(rows, from, by_row);
    MSCATTER<Coalesce::Elem, ScatterAtomicOp::Max>(to, rows, by_element);
  });
  std::vector<int32_t> expected(9);
  for_each_cell(8, 5, [&](int row, int col) {
    const int32_t value = image.view<int32_t>(kDst, 64)[row * 8 + col] =
        indices[row] < 6 ? table[indices[row] * 5 + col] : 0;
    expected[indices[row * 8 + col]] = std::max(expected[indices[row * 8 + col]], value);
  });
  image.check();
  CHECK(first_difference(largest, expected) == kSame);
}

}  // namespace
}  // namespace ascsim::test

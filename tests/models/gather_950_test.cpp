// The 950's threads are timed on the rows of global memory that their indices name.
#include "tests/models/steps.hpp"
#include "tests/support/catch.hpp"

namespace ascsim::test {
namespace {

constexpr int kRows = 8, kCols = 128, kTableRows = 64, kLinesInRow = kCols * 4 / 512;

models::Event gather_with(int stride) {
  Bench bench(round_chip({"hbm.gb_per_s=1"}, "950"), Values::Computed, {.no_checks = true}, models::L2Start::Cold);
  const auto table = bench.allocate<float>(kTableRows * kCols);
  const auto indices = bench.allocate<int32_t>(kRows);
  for (int row = 0; int32_t & index : indices) index = 5 + stride * row++;
  bench.run_vector([&] {
    auto index_tile = tile_at<VecTile<int32_t, 1, kRows>>(0);
    auto rows = tile_at<VecTile<float, kRows, kCols>>(1024);
    Global<int32_t, 1, kRows> global_indices(indices.data());
    Global<float, kTableRows, kCols> global_table(table.data());
    pto::TLOAD(index_tile, global_indices);
    hand_over(PIPE_MTE2, PIPE_V);
    pto::MGATHER<pto::Coalesce::Row>(rows, global_table, index_tile);
  });
  return bench.named("MGATHER").at(0);
}

TEST_CASE("A gather by threads misses each row that it names, once") {
  const models::Event same = gather_with(0), spread = gather_with(7);
  CHECK(same.traffic.lines_missed == kLinesInRow);
  CHECK(spread.traffic.lines_missed == kRows * kLinesInRow);
  // At a byte a cycle, HBM sets the pace of both.
  CHECK((spread.end - same.end).count() == (kRows - 1) * kCols * 4);
}

}  // namespace
}  // namespace ascsim::test

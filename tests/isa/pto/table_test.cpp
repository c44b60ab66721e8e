// Gathers and scatters, against loops over the same bytes.
#include "tests/isa/image.hpp"

namespace ascsim::test {
namespace {

constexpr int kSrc = 0, kIndices = 0x8000, kDst = 0x10000, kTmp = 0x18000, kCounts = 0x20000;

int draw(int low, int high) {
  static std::minstd_rand random(5);
  return low + static_cast<int>(random() % static_cast<unsigned>(high - low + 1));
}

template <typename T>
std::span<T> drawn(std::span<T> values, int low, int high) {
  for (T& value : values) value = static_cast<T>(draw(low, high));
  return values;
}

size_t at(int row, int col, int pitch) { return static_cast<size_t>(int64_t{row} * pitch + col); }

// Where an element lies in an NZ matrix of 32-bit elements.
size_t in_nz(int row, int col, int rows) { return at(col / 8 * rows + row, col % 8, 8); }

TEST_CASE("MGATHER reads rows and elements and clamps or wraps or zeroes an index beyond the table") {
  Image image;
  const int rows = draw(4, 16), cols = draw(1, 16);
  const auto table = drawn(image.bench.allocate<int32_t>(32 * 24), 1, 9999);
  const auto indices = drawn(image.view<int32_t>(kIndices, 256), 0, 700);
  drawn(indices.first(16), 0, 45);
  image.run_on_ub([&] {
    using Ints = Vec<int32_t, 16, 16>;
    auto clamped = tile_at<Ints>(kDst, rows, cols), zeroed = tile_at<Ints>(kTmp, rows, cols);
    auto wrapped = tile_at<Ints>(kCounts, rows, cols);
    auto row_index = tile_at<Ints>(kIndices, 1, rows), element_index = tile_at<Ints>(kIndices, rows, cols);
    auto strided = by_rows(table.data(), 32, cols, 24), flat = by_rows(table.data(), 1, 300, 300);
    MGATHER<Coalesce::Row, GatherOOB::Clamp>(clamped, strided, row_index);
    MGATHER<Coalesce::Row, GatherOOB::Zero>(zeroed, strided, row_index);
    MGATHER<Coalesce::Elem, GatherOOB::Wrap>(wrapped, flat, element_index);
  });
  // The copy of a row fills its last block with its first element.
  for_each_cell(rows, (cols + 7) / 8 * 8, [&](int row, int col) {
    const int index = indices[at(0, row, 0)], source = col < cols ? col : 0;
    const size_t cell = at(row, col, 16);
    image.view<int32_t>(kDst, 256)[cell] = table[at(std::min(index, 31), source, 24)];
    if (index < 32 || col < cols) image.view<int32_t>(kTmp, 256)[cell] = index < 32 ? table[at(index, source, 24)] : 0;
    if (col < cols) image.view<int32_t>(kCounts, 256)[cell] = table[at(0, indices[cell] % 300, 0)];
  });
  image.check();
}

TEST_CASE("MGATHER fills a Mat tile by rows and through a scratch tensor by elements") {
  Image image;
  const int rows = draw(1, 16), cols = draw(9, 16);
  const auto table = drawn(image.bench.allocate<int32_t>(40 * 16), 1, 9999);
  const auto indices = drawn(image.bench.allocate<int32_t>(256), 0, 39), staging = image.bench.allocate<int32_t>(256);
  image.run_on_l1([&] {
    auto by_row = tile_at<NzMat<int32_t, 16, 16>>(kDst, rows, cols);
    auto by_element = tile_at<NzMat<int32_t, 16, 16>>(kTmp, rows, cols);
    auto source = by_rows(table.data(), 40, 16, 16), index = by_rows(indices.data(), 16, 16, 16);
    auto scratch = by_rows(staging.data(), 1, 256, 256);
    MGATHER(by_row, source, index);
    MGATHER<Coalesce::Elem>(by_element, source, index, scratch);
  });
  std::ranges::fill(image.view<int32_t>(kTmp, 256), 0);
  // A load into fractals clears the rest of each row's last 32 bytes.
  for_each_cell(rows, 16, [&](int row, int col) { image.view<int32_t>(kDst, 256)[in_nz(row, col, 16)] = 0; });
  for_each_cell(rows, cols, [&](int row, int col) {
    image.view<int32_t>(kDst, 256)[in_nz(row, col, 16)] = table[at(indices[at(0, row, 0)], col, 16)];
    image.view<int32_t>(kTmp, 256)[in_nz(row, col, 16)] = table[at(0, indices[at(row, col, 16)], 0)];
  });
  image.check();
}

TEST_CASE("MSCATTER lets the last row win and adds up elements") {
  Image image;
  const int rows = draw(8, 16), cols = draw(1, 16);
  const auto fractals = image.bench.allocate<int32_t>(16 * 16), sums = drawn(image.bench.allocate<int32_t>(12), 1, 99);
  const auto values = drawn(image.view<int32_t>(kSrc, 256), -999, 999);
  const auto indices = drawn(image.view<int32_t>(kIndices, 256), 0, 19);
  std::vector<int32_t> expected_fractals(256), expected_sums(sums.begin(), sums.end());
  image.run_on_ub([&] {
    using Ints = Vec<int32_t, 16, 16>;
    using NzInts = Tile<TileType::Vec, int32_t, 16, 16, BLayout::ColMajor, DYNAMIC, DYNAMIC, SLayout::RowMajor>;
    auto nz = tile_at<NzInts>(kSrc, rows, 16);
    auto src = tile_at<Ints>(kSrc, rows, cols);
    auto row_index = tile_at<Ints>(kIndices, 1, rows), element_index = tile_at<Ints>(kIndices, rows, cols);
    Global<int32_t, Layout::NZ> nz_table(fractals.data(), {1, 2, 1, 16, 8}, {256, 128, 128, 8, 1});
    auto flat = by_rows(sums.data(), 1, 12, 12);
    MSCATTER<Coalesce::Row, ScatterAtomicOp::None, ScatterOOB::Clamp>(nz_table, nz, row_index);
    MSCATTER<Coalesce::Elem, ScatterAtomicOp::Add, ScatterOOB::Skip>(flat, src, element_index);
  });
  for_each_cell(rows, 16, [&](int row, int col) {
    expected_fractals[in_nz(std::min(indices[at(0, row, 0)], 15), col, 16)] = values[in_nz(row, col, 16)];
    const auto slot = static_cast<size_t>(indices[at(row, col, 16)]);
    if (col < cols && slot < 12) expected_sums[slot] += values[at(row, col, 16)];
  });
  CHECK(first_difference(fractals, expected_fractals) == kSame);
  CHECK(first_difference(sums, expected_sums) == kSame);
  image.check();
}

TEST_CASE("An index out of range becomes a finding") {
  Bench bench;
  const auto table = bench.allocate<int32_t>(128);
  bench.run_vector([&] {
    using Ints = Vec<int32_t, 1, 8>;
    auto dst = tile_at<Ints>(kDst, 1, 8), src = tile_at<Ints>(kSrc, 1, 8), index = tile_at<Ints>(kIndices, 1, 8);
    auto first_half = by_rows(table.data(), 8, 8, 8);
    TEXPANDS(src, 7);
    TEXPANDS(index, -32);
    drain();
    MGATHER<Coalesce::Elem>(dst, first_half, index);
    TEXPANDS(index, 8);
    MSCATTER(first_half, src, index);
  });
  for (const char* place : {"8 rows of the table", "64 elements of the table"}) {
    CHECK_THAT(findings_of(bench), Mentions(std::string("lies beyond the ") + place));
  }
  CHECK(std::ranges::count(table.subspan(64, 8), 7) == 8);  // where a board puts the row
}

}  // namespace
}  // namespace ascsim::test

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

TEST_CASE("TGATHER picks elements by flat index and leaves byte offsets in tmp on A2/A3") {
  for (const std::string_view name : {"910b1", "950"}) {
    Image image(name);
    const int rows = draw(1, 8), cols = draw(1, 48);
    const auto indices = drawn(image.view<uint32_t>(kIndices, 8 * 56), 0, 16 * 32 - 1);
    image.run_on_ub([&] {
      auto dst = tile_at<Vec<int16_t, 8, 48>>(kDst, rows, cols);
      auto src = tile_at<Vec<int16_t, 16, 32>>(kSrc, 16, 32);
      auto index = tile_at<Vec<uint32_t, 8, 56>>(kIndices, rows, cols);
      auto tmp = tile_at<Vec<uint32_t, 8, 56>>(kTmp, rows, cols);
      TGATHER(dst, src, index, tmp);
    });
    for_each_cell(rows, cols, [&](int row, int col) {
      const uint32_t index = indices[at(row, col, 56)];
      image.view<int16_t>(kDst, 8 * 48)[at(row, col, 48)] = image.view<int16_t>(kSrc, 512)[index];
      if (name != "950") image.view<uint32_t>(kTmp, 8 * 48)[at(row, col, 48)] = 2 * index;
    });
    image.check();
  }
}

TEST_CASE("TGATHER by a pattern packs the elements or copies the rows that it picks") {
  Image image;
  const int rows = draw(2, 8), cols = draw(5, 32);
  using Ints = Vec<int32_t, 8, 32>;
  image.run_on_ub([&] {
    auto src = tile_at<Ints>(kSrc, rows, cols), packed = tile_at<Ints>(kDst, 8, 32), odd = tile_at<Ints>(kTmp, 4, cols);
    TGATHER<Ints, Ints, MaskPattern::P0100>(packed, src);
    TGATHER<Ints, Ints, MaskPattern::P1010, GatherAxis::GATHER_COL>(odd, src);
  });
  size_t next = 0;
  for_each_cell(rows, cols, [&](int row, int col) {
    const int32_t value = image.view<int32_t>(kSrc, 256)[at(row, col, 32)];
    if (col % 4 == 2) image.view<int32_t>(kDst, 256)[next++] = value;
    if (row % 2 == 1) image.view<int32_t>(kTmp, 256)[at(row / 2, col, 32)] = value;
  });
  image.check();
}

TEST_CASE("TGATHER by a comparison lists and counts the positions above each threshold") {
  Image image;
  const int rows = draw(2, 8), cols = draw(20, 64);
  const auto values = drawn(image.view<float>(kSrc, 8 * 64), -20, 20);
  const auto thresholds = drawn(image.view<int32_t>(kIndices, 8), -10, 10);
  using Positions = Vec<uint32_t, 8, 64>;
  using Floats = Vec<float, 8, 64>;
  using Column = ColumnVec<int32_t, 8>;
  using Bits = Vec<uint8_t, 8, 32>;
  image.run_on_ub([&] {
    auto dst = tile_at<Positions>(kDst, rows, 64);
    auto src = tile_at<Floats>(kSrc, rows, cols);
    auto limits = tile_at<Column>(kIndices, rows, 1), counts = tile_at<Column>(kCounts, rows, 1);
    auto tmp = tile_at<Bits>(kTmp, rows, 8);
    TGATHER<Positions, Floats, Column, Column, Bits, CmpMode::GT>(dst, src, limits, counts, tmp, 1000);
  });
  const auto counts = image.view<int32_t>(kCounts, static_cast<size_t>(rows));
  std::ranges::fill(counts, 0);
  for_each_cell(rows, cols, [&](int row, int col) {
    if (values[at(row, col, 64)] <= static_cast<float>(thresholds[at(0, row, 0)])) return;
    image.view<int32_t>(kDst, 512)[at(row, counts[at(0, row, 0)]++, 64)] = 1000 + row * 64 + col;
  });
  int32_t position = 1000;
  for (int32_t& entry : image.view<int32_t>(kTmp + 8 * 32, 512)) entry = position++;
  image.check();
}

TEST_CASE("TGATHERB copies blocks from byte offsets") {
  Image image;
  const int rows = draw(1, 8), blocks = draw(1, 8);
  const auto offsets = drawn(image.view<uint32_t>(kIndices, 64), 0, 63);
  for (uint32_t& offset : offsets) offset *= 32;
  image.run_on_ub([&] {
    auto dst = tile_at<Vec<uint8_t, 8, 256>>(kDst, rows, 32 * blocks),
         src = tile_at<Vec<uint8_t, 8, 256>>(kSrc, 8, 256);
    auto offset = tile_at<Vec<uint32_t, 8, 8>>(kIndices, rows, blocks);
    TGATHERB(dst, src, offset);
  });
  for_each_cell(rows, 32 * blocks, [&](int row, int col) {
    image.bytes[kDst + at(row, col, 256)] = image.bytes[kSrc + offsets[at(row, col / 32, 8)] + at(0, col % 32, 0)];
  });
  image.check();
}

TEST_CASE("TSCATTER clears its destination and places elements by index or by pattern") {
  for (const std::string_view name : {"910b1", "950"}) {
    Image image(name);
    const int rows = draw(1, 4), cols = draw(1, 16);
    const auto indices = drawn(image.view<uint32_t>(kIndices, 64), 0, 40);
    image.run_on_ub([&] {
      using Wide = Vec<int32_t, 8, 64>;
      auto src = tile_at<Vec<int32_t, 4, 16>>(kSrc, rows, cols),
           index = tile_at<Vec<int32_t, 4, 16>>(kIndices, rows, cols);
      auto by_index = tile_at<Wide>(kDst, 8, 64), spread = tile_at<Wide>(kTmp, rows, 4 * cols);
      auto odd_rows = tile_at<Wide>(kCounts, 2 * rows, cols);
      TSCATTER(by_index, src, index);
      TSCATTER<MaskPattern::P0010>(spread, src);
      TSCATTER<MaskPattern::P1010, ScatterAxis::SCATTER_COL>(odd_rows, src);
    });
    for (const int address : {kDst, kTmp, kCounts}) std::ranges::fill(image.view<int32_t>(address, 512), 0);
    for_each_cell(rows, cols, [&](int row, int col) {
      const int32_t value = image.view<int32_t>(kSrc, 64)[at(row, col, 16)];
      image.view<int32_t>(kDst, 512)[indices[at(row, col, 16)]] = value;
      image.view<int32_t>(kTmp, 512)[at(row, 4 * col + 1, 64)] = value;
      image.view<int32_t>(kCounts, 512)[at(2 * row + 1, col, 64)] = value;
    });
    image.check();
  }
}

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
    TGATHER(dst, src, index, dst);
    TGATHERB(dst, src, index);
    TSCATTER(dst, src, index);
    MGATHER<Coalesce::Elem>(dst, first_half, index);
    TEXPANDS(index, 8);
    MSCATTER(first_half, src, index);
  });
  for (const char* place : {"8 elements of the source tile", "32 bytes of the source tile", "8 rows of the table",
                            "8 elements of the destination tile", "64 elements of the table"}) {
    CHECK_THAT(findings_of(bench), Mentions(std::string("lies beyond the ") + place));
  }
  CHECK(std::ranges::count(table.subspan(64, 8), 7) == 8);  // where a board puts the row
}

}  // namespace
}  // namespace ascsim::test

// Gathers and scatters within UB, against loops over the same bytes.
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
    // As on a board, as many rows are copied as the source has.
    image.view<int32_t>(kTmp, 256)[at(row, col, 32)] = image.view<int32_t>(kSrc, 512)[at(2 * row + 1, col, 32)];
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
  // Behind tmp lie the positions and a repeat of thresholds.
  int32_t position = 1000;
  for (int32_t& entry : image.view<int32_t>(kTmp + 8 * 32, 512)) entry = position++;
  for (int i = 0; i < 64; ++i) {
    image.view<float>(kTmp + 8 * 32 + 2048, 64)[at(0, i, 0)] =
        static_cast<float>(image.view<int32_t>(kIndices, 64)[at(0, i, 0)]);
  }
  for_each_cell(rows, 64, [&](int row, int col) {
    uint8_t& bits = image.bytes[kTmp + at(row, col / 8, 32)];
    const int is_set = values[at(row, col, 64)] > static_cast<float>(thresholds[at(0, row, 0)]) ? 1 : 0;
    bits = static_cast<uint8_t>((col % 8 == 0 ? 0 : bits) | is_set << col % 8);
  });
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
  // As on a board, the last repeat of a row is whole.
  for_each_cell(rows, 256, [&](int row, int col) {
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

TEST_CASE("An index beyond its tile becomes a finding") {
  Bench bench;
  bench.run_vector([&] {
    using Ints = Vec<int32_t, 1, 64>;
    auto dst = tile_at<Ints>(kDst, 1, 64), src = tile_at<Ints>(kSrc, 1, 64), index = tile_at<Ints>(kIndices, 1, 64);
    TEXPANDS(src, 7);
    TEXPANDS(index, -32);
    drain();
    TGATHER(dst, src, index, dst);
    TGATHERB(dst, src, index);
    TSCATTER(dst, src, index);
  });
  for (const char* place : {"64 elements of the source", "256 bytes of the source", "64 elements of the destination"})
    CHECK_THAT(findings_of(bench), Mentions(std::string("lies beyond the ") + place));
}

}  // namespace
}  // namespace ascsim::test

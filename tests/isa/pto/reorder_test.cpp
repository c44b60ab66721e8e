// Sorts and changes of layout against plain loops, and the text of TPRINT.
#define _DEBUG  // NOLINT(bugprone-reserved-identifier): the vendor's switch for TPRINT

#include <unistd.h>

#include <cstdio>

#include "tests/isa/image.hpp"

namespace ascsim::test {
namespace {

constexpr int kSrc = 0, kIndices = 0x8000, kDst = 0x10000, kTmp = 0x18000;

struct Pair {
  float value;
  uint32_t index;
};

void sort_pairs(std::span<Pair> pairs) { std::ranges::stable_sort(pairs, std::greater{}, &Pair::value); }

// A sorted list with many equal values.
std::span<Pair> sorted_list(Image& image, int address, size_t count) {
  const auto pairs = image.view<Pair>(address, count);
  for (Pair& pair : pairs) scatter(std::span(&pair.value, 1), 15);
  sort_pairs(pairs);
  return pairs;
}

TEST_CASE("TSORT32 sorts each run of 32 and keeps equal values in order") {
  for (const size_t cols : {32U, 64U, 45U}) {
    Image image;
    const auto values = image.view<float>(kSrc, 3 * 64);
    scatter(values, 12);
    image.run_on_ub([&] {
      auto dst = tile_at<Vec<float, 3, 128>>(kDst, 3, 2 * cols);
      auto src = tile_at<Vec<float, 3, 64>>(kSrc, 3, cols), tmp = tile_at<Vec<float, 3, 64>>(kTmp, 1, 64);
      auto indices = tile_at<Vec<uint32_t, 3, 64>>(kIndices, 3, cols);
      cols % 32 == 0 ? TSORT32(dst, src, indices) : TSORT32(dst, src, indices, tmp);
    });
    const size_t padded = (cols + 31) / 32 * 32;
    for (size_t row = 0; row < 3; ++row) {
      const auto pairs = image.view<Pair>(kDst, 3 * 64).subspan(row * 64, padded);
      for (size_t col = 0; col < padded; ++col) {
        pairs[col] = {col < cols ? values[row * 64 + col] : std::bit_cast<float>(0xffc00000),
                      image.view<uint32_t>(kIndices, 3 * 64)[row * 64 + col]};
        if (padded != cols) image.view<float>(kTmp, 64)[col] = pairs[col].value;
      }
      for (size_t run = 0; run < cols; run += 32) sort_pairs(pairs.subspan(run, std::min<size_t>(32, cols - run)));
    }
    image.check();
  }
}

using List = Vec<float, 1, 512>;

TEST_CASE("TMRGSORT merges each four runs into one") {
  Image image;
  for (int run = 0; run < 8; ++run) sorted_list(image, kSrc + run * 256, 32);
  image.run_on_ub([&] {
    auto dst = tile_at<List>(kDst, 1, 512), src = tile_at<List>(kSrc, 1, 512);
    TMRGSORT(dst, src, 64);
  });
  std::ranges::copy(image.view<Pair>(kSrc, 256), image.view<Pair>(kDst, 256).begin());
  sort_pairs(image.view<Pair>(kDst, 128));
  sort_pairs(image.view<Pair>(kDst + 1024, 128));
  image.check();
}

TEST_CASE("TMRGSORT of lists can stop at the first that runs out and tells the kernel what it took") {
  constexpr std::array<uint32_t, 3> kLengths = {40, 9, 23};
  for (const bool stops : {false, true}) {
    Image image;
    std::vector<Pair> merged;
    for (uint32_t list = 0; list < 3; ++list) {
      uint32_t label = 100 * list;
      for (Pair& pair : sorted_list(image, static_cast<int>(list) * 2048, kLengths[list])) {
        pair.index = label++;
        merged.push_back(pair);
      }
    }
    MrgSortExecutedNumList counts{};
    image.run_on_ub([&] {
      auto dst = tile_at<List>(kDst, 1, 16), tmp = tile_at<List>(kTmp, 1, 512);
      auto a = tile_at<List>(0, 1, 80), b = tile_at<List>(2048, 1, 18), c = tile_at<List>(4096, 1, 46);
      MrgSortExecutedNumList taken{};
      stops ? TMRGSORT<List, List, List, List, List, true>(dst, taken, tmp, a, b, c)
            : TMRGSORT<List, List, List, List, List, false>(dst, taken, tmp, a, b, c);
      counts = taken;
    });
    sort_pairs(merged);
    std::array<uint32_t, 3> taken = {};
    auto out = image.view<Pair>(kTmp, 72).begin();
    for (const Pair& pair : merged) {
      *out++ = pair;
      if (stops && ++taken[pair.index / 100] == kLengths[pair.index / 100]) break;
    }
    std::ranges::copy(image.view<Pair>(kTmp, 8), image.view<Pair>(kDst, 8).begin());
    CHECK(std::array<uint32_t, 3>{counts.mrgSortList0, counts.mrgSortList1, counts.mrgSortList2} == taken);
    image.check();
  }
}

TEMPLATE_TEST_CASE("TTRANS transposes a ragged tile through tmp", "", uint8_t, uint16_t, uint32_t) {
  using T = TestType;
  Image image;
  image.run_on_ub([] {
    auto in = tile_at<Vec<T, 64, 64>>(kIndices, 51, 45), tmp = tile_at<Vec<T, 64, 64>>(kTmp, 64, 64);
    auto out = tile_at<Vec<T, 64, 64>>(kDst, 45, 51);
    TTRANS(out, in, tmp);
  });
  // As on a board, the rest of a row's last block comes from the start of UB.
  constexpr int kPerBlock = 32 / sizeof(T);
  for_each_cell((51 + kPerBlock - 1) / kPerBlock * kPerBlock, 45, [&](int row, int col) {
    image.view<T>(kDst, 4096)[col * 64 + row] =
        row < 51 ? image.view<T>(kIndices, 4096)[row * 64 + col] : image.view<T>(0, 64)[col];
  });
  for (int i = 0; i < 4096; ++i) image.view<T>(kTmp, 4096)[i] = image.result<T>(kTmp, i);
  image.check();
}

TEST_CASE("A2/A3 transposes with its scalar unit where the result's rows are no multiple of 16") {
  Image image;
  image.run_on_ub([&] {
    auto dst = tile_at<Vec<int32_t, 24, 24>>(kDst, 19, 7), src = tile_at<Vec<int32_t, 24, 24>>(kSrc, 7, 19);
    auto tmp = tile_at<Vec<int32_t, 24, 24>>(kTmp, 24, 24);
    TTRANS(dst, src, tmp);
  });
  const auto dst = image.view<int32_t>(kDst, 576).data(), src = image.view<int32_t>(kSrc, 576).data();
  for_each_cell(7, 19, [&](int row, int col) { dst[col * 24 + row] = src[row * 24 + col]; });
  image.check();
  CHECK(image.bench.named("TTRANS").at(0).id.pipe == isa::Pipe::Scalar);
}

template <Layout Order, int... Extents>
using Conv = ConvTile<TileType::Vec, int32_t, 8192, Order, ConvTileShape<Extents...>>;

// Runs TTRANS, and compares the result with `source_of`: an element's place in the source, or -1 for a zero.
template <typename Dst, typename Src>
void check_layout_change(int elements, const std::function<int(int)>& source_of) {
  Image image;
  image.run_on_ub([] {
    auto dst = tile_at<Dst>(kDst);
    auto src = tile_at<Src>(kSrc);
    auto tmp = tile_at<Vec<int32_t, 1, 4096>>(kTmp, 1, 4096);
    TTRANS(dst, src, tmp);
  });
  const int32_t* src = image.view<int32_t>(kSrc, 1).data();
  int wrong = 0;
  for (int i = 0; i < elements; ++i) {
    wrong += image.result<int32_t>(kDst, i) == (source_of(i) < 0 ? 0 : src[source_of(i)]) ? 0 : 1;
  }
  CHECK(wrong == 0);
  CHECK(findings_of(image.bench).empty());
}

TEST_CASE("TTRANS splits channels into blocks and joins them again") {
  check_layout_change<Conv<Layout::NC1HWC0, 3, 2, 2, 12, 8>, Conv<Layout::NCHW, 3, 16, 2, 12>>(
      3 * 16 * 24, [](int i) { return (i / (24 * 8) * 8 + i % 8) * 24 + i / 8 % 24; });
  check_layout_change<Conv<Layout::GNCHW, 2, 3, 16, 3, 5>, Conv<Layout::GNC1HWC0, 2, 3, 2, 3, 5, 8>>(
      6 * 16 * 15, [](int i) { return (i / (15 * 8) * 15 + i % 15) * 8 + i / 15 % 8; });
}

TEST_CASE("TTRANS packs filters into FRACTAL_Z") {
  check_layout_change<Conv<Layout::FRACTAL_Z, 12, 1, 16, 8>, Conv<Layout::NC1HWC0, 16, 2, 2, 3, 8>>(
      12 * 128, [](int i) { return (i / 8 % 16 * 12 + i / 128) * 8 + i % 8; });
  check_layout_change<Conv<Layout::FRACTAL_Z_3D, 3 * 2 * 4, 1, 16, 8>, Conv<Layout::NCDHW, 5, 11, 3, 2, 2>>(
      24 * 128, [](int i) {
        const int filter = i / 8 % 16, pixel = i / 128 % 4, channel = i / 512 % 2 * 8 + i % 8, depth = i / 1024;
        return filter < 5 && channel < 11 ? ((filter * 11 + channel) * 3 + depth) * 4 + pixel : -1;
      });
  check_layout_change<Conv<Layout::FRACTAL_Z_3D, 3 * 2 * 8, 1, 16, 8>, Conv<Layout::NCDHW, 5, 11, 3, 2, 4>>(
      48 * 128, [](int i) {
        const int filter = i / 8 % 16, pixel = i / 128 % 8, channel = i / 1024 % 2 * 8 + i % 8, depth = i / 2048;
        return filter < 5 && channel < 11 ? ((filter * 11 + channel) * 3 + depth) * 8 + pixel : -1;
      });
}

std::string output_of(const Body& body) {
  std::FILE* file = std::tmpfile();
  std::fflush(stdout);
  const int terminal = dup(STDOUT_FILENO);
  dup2(fileno(file), STDOUT_FILENO);
  body();
  std::fflush(stdout);
  dup2(terminal, STDOUT_FILENO);
  close(terminal);
  std::string text(8192, '\0');
  REQUIRE(std::fseek(file, 0, SEEK_SET) == 0);
  text.resize(std::fread(text.data(), 1, text.size(), file));
  std::fclose(file);
  return text;
}

TEST_CASE("TPRINT waits for earlier work and shows tiles and global tensors") {
  Bench bench;
  const auto numbers = bench.allocate<int32_t>(6);
  std::ranges::copy(std::array{1, -2, 3, 4, 5, 6}, numbers.begin());
  const std::string text = output_of([&] {
    bench.run_vector([&] {
      auto tile = tile_at<Vec<float, 2, 8>>(0, 2, 8);
      TEXPANDS(tile, 1.5F);
      tile.SetValidShape(1, 2);
      TPRINT<PrintFormat::Width8_Precision2>(tile);
      auto global = by_columns(numbers.data(), 2, 2, 3);
      TPRINT(global);
    });
  });
  CHECK_THAT(text, Mentions("f32 tile of 2 x 8 in UB, valid 1 x 2\n    1.50     1.50|     1.50 "));
  CHECK_THAT(text, Mentions("1.50\n--------"));
  CHECK_THAT(text, Mentions("[1, 1, 1, 2, 2]\n       1        4\n      -2        5\n"));
}

TEST_CASE("TPRINT shows Mat and Acc tiles through global memory") {
  Bench bench;
  const auto numbers = bench.allocate<half>(256), halves = bench.allocate<half>(256);
  const auto sums = bench.allocate<float>(256);
  std::ranges::fill(numbers, half(0.0F));
  numbers[0] = half(3.0F);
  numbers[1] = half(2.0F);
  const std::string text = output_of([&] {
    bench.run_cube([&] {
      auto mat = tile_at<NzMat<half, 16, 16>>(0, 16, 16);
      auto left = tile_at<TileLeft<half, 16, 16>>(0);
      auto right = tile_at<TileRight<half, 16, 16>>(0);
      auto acc = tile_at<TileAcc<float, 16, 16>>(0);
      auto source = by_rows(numbers.data(), 16, 16, 16), for_mat = by_rows(halves.data(), 16, 16, 16);
      auto for_acc = by_rows(sums.data(), 16, 16, 16);
      TLOAD(mat, source);
      TPRINT<PrintFormat::Width8_Precision2>(mat, for_mat);
      TMOV(left, mat);
      TMOV(right, mat);
      drain();
      TMATMUL(acc, left, right);
      TPRINT<PrintFormat::Width8_Precision2>(acc, for_acc);
    });
  });
  CHECK_THAT(text, Mentions("in L1, valid 16 x 16\n    3.00     2.00     0.00"));
  CHECK_THAT(text, Mentions("in L0C, valid 16 x 16\n    9.00     6.00     0.00"));
  CHECK(sums[1] == 6);
  CHECK(findings_of(bench).empty());
}

}  // namespace
}  // namespace ascsim::test

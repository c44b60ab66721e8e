// Convolution on the cube: loads of a ConvTile, TIMG2COL, and stores in the image layouts. Also TPREFETCH.
#include "tests/isa/image.hpp"

namespace ascsim::test {
namespace {

constexpr int kGroups = 2, kFilters = 32, kWeightsAt = 64 * 1024;

using Map = ConvTile<TileType::Mat, half, 0, Layout::NC1HWC0, ConvTileShape<1, kGroups, DYNAMIC, DYNAMIC, 16>>;
using Weights = ConvTile<TileType::Mat, half, 0, Layout::FRACTAL_Z, ConvTileShape<DYNAMIC, kFilters / 16, 16, 16>>;

TEST_CASE("TIMG2COL and a product give a direct convolution") {
  std::minstd_rand random(GENERATE(range(1U, 9U)) * 7919U);
  const auto draw = [&](int low, int high) { return low + static_cast<int>(random() % (high - low + 1U)); };
  const int height = draw(5, 8), width = draw(5, 9), pitch = width + draw(0, 1), tall = draw(1, 3), wide = draw(1, 3);
  const int step_y = draw(1, 2), step_x = draw(1, 2), gap_y = draw(1, 2), gap_x = draw(1, 2);
  const int left = draw(0, 2), right = draw(0, 2), top = draw(0, 2), bottom = draw(0, 2), pad = draw(-2, 2);
  const int out_width = (width + left + right - (wide - 1) * gap_x - 1) / step_x + 1;
  const int pixels = ((height + top + bottom - (tall - 1) * gap_y - 1) / step_y + 1) * out_width;
  const int lines = kGroups * tall * wide, skipped = draw(0, pixels - 1), rows = pixels - skipped;
  const bool automatic = draw(0, 1) == 1;

  Bench bench;
  const auto input = bench.allocate<half>(kGroups * height * pitch * 16);
  const auto filters = bench.allocate<half>(lines * kFilters * 16);
  const auto output = bench.allocate<float>(kFilters * pixels);
  scatter(input, 9);
  scatter(filters, 9);
  bench.run_cube([&] {
    auto map = tile_at<Map>(0, height, width);
    auto weights = tile_at<Weights>(kWeightsAt, lines);
    Global<half, Layout::NC1HWC0> from(input.data(), {1, kGroups, height, width, 16},
                                       {0, height * pitch * 16, pitch * 16, 16, 1});
    Global<half, Layout::FRACTAL_Z> from_filters(filters.data(), {1, lines, 2, 16, 16}, {0, 512, 256, 16, 1});
    TLOAD(map, from);
    TLOAD(weights, from_filters);
    map.SetFmapH(height), map.SetFmapW(width), map.SetChannelSize(kGroups * 16), map.SetPadValue(half(pad));
    map.SetFilterH(tall), map.SetFilterW(wide), map.SetStrideH(step_y), map.SetStrideW(step_x);
    map.SetDilationH(gap_y), map.SetDilationW(gap_x);
    map.SetPadList(0, left), map.SetPadList(1, right), map.SetPadList(2, top), map.SetPadList(3, bottom);
    if (!automatic) {
      SETFMATRIX(map);
      SET_IMG2COL_PADDING(map);
      map.SetFmapW(1), map.SetPadValue(half(77));  // too late: the registers hold their copies
    }
    auto a = tile_at<TileLeft<half, 256, 64, DYNAMIC, 32>>(0, rows);
    auto b = tile_at<TileRight<half, 64, 64, 32, kFilters>>(0);
    auto sums = tile_at<TileAccCompact<float, 256, kFilters, DYNAMIC, kFilters>>(0, rows);
    for (int k = 0; k < lines * 16; k += 32) {
      drain();
      automatic ? TIMG2COL<decltype(a), Map, SetFmatrixMode::FMATRIX_B_AUTO>(a, map, skipped, k)
                : TIMG2COL(a, map, skipped, k);
      TEXTRACT(b, weights, k, 0);
      drain();
      k == 0 ? TMATMUL(sums, a, b) : TMATMUL_ACC(sums, a, b);
    }
    drain();
    GlobalTensor<float, Shape<1, 4, 1, DYNAMIC, 8>, pto::Stride<>, Layout::NC1HWC0> to(
        output.data() + skipped * 8, {rows}, {0, pixels * 8, 0, 8, 1});
    TSTORE(to, sums);
  });

  std::vector<float> expected(output.size());
  for_each_cell(rows, kFilters, [&](int row, int filter) {
    const int pixel = skipped + row;
    for_each_cell(kGroups * 16, tall * wide, [&](int channel, int tap) {
      const int y = pixel / out_width * step_y + tap / wide * gap_y - top;
      const int x = pixel % out_width * step_x + tap % wide * gap_x - left;
      const bool inside = y >= 0 && y < height && x >= 0 && x < width;
      const auto value = inside ? exact(input[((channel / 16 * height + y) * pitch + x) * 16 + channel % 16]) : pad;
      const half weight = filters[((channel / 16 * tall * wide + tap) * kFilters + filter) * 16 + channel % 16];
      expected[(filter / 8 * pixels + pixel) * 8 + filter % 8] += static_cast<float>(value * exact(weight));
    });
  });
  CHECK(findings_of(bench).empty());
  CHECK(first_difference(output, expected) == kSame);
}

TEST_CASE("Assigning a tile that has no address changes only the valid shape") {
  using Left = TileLeft<half, 32, 16, DYNAMIC, 16>;
  auto tile = tile_at<Left>(1024, 32);
  tile = Left(7);
  CHECK(isa::operand(tile).address == 1024);
  CHECK(tile.GetValidRow() == 7);
  tile = tile_at<Left>(0, 9);
  CHECK(isa::operand(tile).address == 0);
}

TEST_CASE("TIMG2COL names what it lacks") {
  const auto finding_of = [](const std::function<void(Map&)>& change) {
    Bench bench;
    bench.run_cube([&] {
      auto map = tile_at<Map>(0, 4, 4);
      auto a = tile_at<TileLeft<half, 16, 16>>(0);
      map.SetFmapH(4), map.SetFmapW(4), map.SetChannelSize(16);
      change(map);
      TIMG2COL(a, map);
    });
    return findings_of(bench);
  };
  CHECK(finding_of([](Map& map) { SETFMATRIX(map); }).empty());
  CHECK_THAT(finding_of([](Map&) {}), Mentions("loads nothing"));
  CHECK_THAT(finding_of([](Map& map) { SETFMATRIX(map), map.SetRepeatTime(200), SET_IMG2COL_RPT(map); }),
             Mentions("of L0A"));
  CHECK_THAT(finding_of([](Map& map) { SETFMATRIX(map), map.SetChannelSize(19); }), Mentions("3 channels are left"));
  CHECK_THAT(finding_of([](Map& map) { SETFMATRIX(map), map.SetFmapH(65535), map.SetFilterH(2), SETFMATRIX(map); }),
             Mentions("of L1"));
}

TEST_CASE("A ConvTile is filled whole and loaded densely from a strided volume") {
  using Volume = ConvTile<TileType::Mat, int32_t, 0, Layout::NDC1HWC0, ConvTileShape<2, 3, 2, 2, DYNAMIC, 8>>;
  Image image;
  const auto in = image.bench.allocate<int32_t>(4000);
  scatter(in, 1 << 20);
  image.run_on_l1([&] {
    auto loaded = tile_at<Volume>(0, 5), filled = tile_at<Volume>(8192, 3);
    Global<int32_t, Layout::NDC1HWC0> from(in.data(), {2, 3, 2, 2, 5}, {2000, 400, 160, 56, 8});
    TLOAD(loaded, from);
    TEXPANDS(filled, -3);
  });
  for_each_cell(24, 40, [&](int row, int col) {
    image.view<int32_t>(0, 960)[row * 40 + col] =
        in[row / 12 * 2000 + row / 4 % 3 * 400 + row / 2 % 2 * 160 + row % 2 * 56 + col];
  });
  std::ranges::fill(image.view<int32_t>(8192, 24 * 24), -3);
  image.check();
}

// The tests are compiled for A2/A3, whose wrappers refuse these loads, so the instruction is issued directly.
TEST_CASE("A5 groups the channels of a tensor while it loads") {
  constexpr int kImages = 2, kChannels = 19, kHeight = 3, kWidth = 5, kPlane = kHeight * kWidth;
  const auto [from, to] = GENERATE(std::pair{Layout::NHWC, Layout::NC1HWC0}, std::pair{Layout::NCHW, Layout::NC1HWC0},
                                   std::pair{Layout::NCHW, Layout::FRACTAL_Z});
  const bool channels_last = from == Layout::NHWC, is_weight = to == Layout::FRACTAL_Z;
  Image image;
  const auto in = image.bench.allocate<int16_t>(kImages * kChannels * kPlane);
  scatter(in, 30000);
  const Global<int16_t> nhwc(in.data(), {1, kImages, kHeight, kWidth, kChannels},
                             {0, kChannels * kPlane, kChannels * kWidth, kChannels, 1});
  const Global<int16_t> nchw(in.data(), {1, kImages, kChannels, kHeight, kWidth},
                             {0, kChannels * kPlane, kPlane, kWidth, 1});
  const isa::TileOperand tile{.space = isa::Space::L1, .type = isa::DType::I16, .rows = 1, .cols = 8192};
  const isa::GlobalOperand global = isa::operand(channels_last ? nhwc : nchw);
  const auto load = is_weight ? isa::ConvLoad{tile, global, from, to, 4, {2 * kPlane, 1, 16, 16}}
                              : isa::ConvLoad{tile, global, from, to, 5, {kImages, 2, kHeight, kWidth, 16}};
  image.run_on_l1([&] { isa::issue(isa::ops::tload_conv, load, isa::Site::here()); });
  for_each_cell(kImages * kPlane, 32, [&](int row, int channel) {
    const int n = row / kPlane, pixel = row % kPlane, group = channel / 16;
    const int line = is_weight ? (group * kPlane + pixel) * 16 + n : (n * 2 + group) * kPlane + pixel;
    const int at = channels_last ? row * kChannels + channel : (n * kChannels + channel) * kPlane + pixel;
    image.view<int16_t>(0, 8192)[line * 16 + channel % 16] = channel < kChannels ? in[at] : int16_t{0};
  });
  image.check();
}

TEST_CASE("TPREFETCH passes a large tensor through a small tile") {
  Image image;
  const auto in = image.bench.allocate<int32_t>(600);
  scatter(in, 1 << 20);
  image.run_on_ub([&] {
    auto tile = tile_at<Vec<uint8_t, 2, 64>>(1024, 2, 64);
    auto from = by_rows(in.data(), 6, 48, 100);
    TPREFETCH(tile, from);
  });
  for_each_cell(
      2, 16, [&](int row, int col) { image.view<int32_t>(1024, 32)[row * 16 + col] = in[(4 + row) * 100 + 32 + col]; });
  image.check();
  CHECK(image.bench.named("TPREFETCH").at(0).bytes == isa::Bytes(6 * 48 * 4));
}

}  // namespace
}  // namespace ascsim::test

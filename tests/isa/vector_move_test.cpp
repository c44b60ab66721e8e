// Moves that touch UB, and the raw copies. Tests are compiled for A2/A3, so A5's forms are issued as records.
#include "tests/isa/image.hpp"

namespace ascsim::test {
namespace {

using Order = isa::Layout;

constexpr int kDst = 0x8000, kOther = 0x10000;

template <typename T, int Rows, int Cols>
using NzVec = Tile<TileType::Vec, T, Rows, Cols, BLayout::ColMajor, DYNAMIC, DYNAMIC, SLayout::RowMajor>;
using Small = Vec<int16_t, 32, 48>;
using SmallNz = NzVec<int16_t, 32, 48>;
using LargeNz = NzVec<int16_t, 64, 96>;

int draw(int low, int high) {
  static std::minstd_rand random(5);
  return low + static_cast<int>(random() % static_cast<unsigned>(high - low + 1));
}

// An element's index among strips of `height` lines of `width` elements.
int in_strips(int height, int line, int position, int width = 16) {
  return (position / width * height + line) * width + position % width;
}

template <typename T>
isa::TileOperand placed(int address, int rows, int cols) {
  isa::TileOperand tile = isa::operand(T(rows, cols));
  tile.address = static_cast<uint32_t>(address);
  return tile;
}

template <typename T = int16_t>
T& at(std::vector<uint8_t>& bytes, int address, int index) {
  return reinterpret_cast<T*>(bytes.data() + address)[index];
}

template <typename T = int16_t>
T& at(Image& image, int address, int index) {
  return at<T>(image.bytes, address, index);
}

// Runs on an AI Core of the 950 whose UBs hold `image`: `vector` on the second vector core, and then `cube`.
// Returns both UBs.
std::array<std::span<uint8_t>, 2> run_across(Image& image, const Body& vector, const Body& cube) {
  constexpr uint16_t kBlocks = kImageBytes / 32;
  const std::array ubs = {image.bench.allocate<uint8_t>(kImageBytes), image.bench.allocate<uint8_t>(kImageBytes)};
  for (const auto ub : ubs) std::ranges::copy(image.bytes, ub.begin());
  image.bench.run(
      [&] {
        for (const int id : {0, 16}) wait_intra_block(PIPE_S, id);
        cube();
        drain();
        for (const int id : {1, 17}) set_intra_block(PIPE_S, id);
      },
      [&] {
        uint8_t* const ub = ubs[static_cast<size_t>(get_subblockid())].data();
        copy_gm_to_ubuf(nullptr, ub, 0, 1, kBlocks, 0, 0);
        drain();
        if (get_subblockid() == 1) vector();
        drain();
        set_intra_block(PIPE_S, 0);
        wait_intra_block(PIPE_S, 1);
        copy_ubuf_to_gm(ub, nullptr, 0, 1, kBlocks, 0, 0);
      });
  CHECK(findings_of(image.bench).empty());
  return ubs;
}

template <typename T = void>
T* on_chip(uintptr_t offset) {
  return reinterpret_cast<T*>(offset);
}

void issue_move(const auto& move) { isa::issue(row_of(move).definition, move, isa::Site::here()); }

TEST_CASE("A vector core of A5 writes L1 and the cube core hands that to the other one") {
  enum Form { Whole, Extracted, Rows, Strips, SplitStrips, ZnStrips };
  const auto form = GENERATE(Whole, Extracted, Rows, Strips, SplitStrips, ZnStrips);
  const int rows = draw(1, 32), cols = 16 * draw(1, 3), top = draw(0, 32), left = 16 * draw(0, 3);
  auto dst = placed<NzMat<int16_t, 64, 96>>(0, 64, 96), src = placed<SmallNz>(0, rows, cols);
  if (form == Whole) src = placed<LargeNz>(0, 64, 96);
  if (form == Extracted) src = placed<LargeNz>(0, 64, 96), dst = placed<NzMat<int16_t, 32, 48>>(0, 32, cols);
  if (form == Rows) src = placed<Small>(0, rows, cols), dst.layout = Order::Nd;
  if (form == ZnStrips) {
    src = placed<NzVec<int16_t, 48, 32>>(0, cols, rows), dst = placed<NzMat<int16_t, 96, 64>>(0, 96, 64);
    src.layout = dst.layout = Order::Zn;
  }
  Image image("950");
  std::vector<uint8_t> expected = image.bytes;
  const auto ubs = run_across(
      image,
      [&] {
        copy_ubuf_to_cbuf(on_chip(0), on_chip(kDst), 0, 1, 384, 0, 0);
        drain();
        isa::StagingMove move{dst, src, isa::CubeMove::Insert, form == SplitStrips ? 2 : 1, top, left};
        if (form == Whole) move = {dst, src};
        if (form == Extracted) move.kind = isa::CubeMove::Extract;
        if (form == ZnStrips) std::swap(move.row, move.col);
        issue_move(move);
      },
      [] { copy_cbuf_to_ubuf(on_chip(kDst), on_chip(0), false, 1, 384, 0, 0); });

  const int moved_rows = form == Whole         ? 64
                         : form == Extracted   ? 32
                         : form == SplitStrips ? (rows + 15) / 16 * 16
                                               : rows;
  for_each_cell(moved_rows, form == Whole ? 96 : cols, [&](int row, int col) {
    const int inside = in_strips(64, top + row, left + col), corner = in_strips(32, row, col);
    std::pair indices{inside, corner};
    if (form == Whole) indices = {row * 96 + col, row * 96 + col};
    if (form == Extracted) indices = {corner, inside};
    if (form == Rows) indices = {(top + row) * 96 + left + col, row * 48 + col};
    at(expected, kDst, indices.first) = at(image, 0, indices.second);
  });
  CHECK(first_difference(ubs[0], expected) == kSame);
  CHECK(first_difference(ubs[1], image.bytes) == kSame);
}

// A 32 x 64 product whose element (row, col) is (row - 7) * (col - 20).
void fill_accumulator(Bench& bench) {
  const auto a = bench.allocate<half>(32 * 16), b = bench.allocate<half>(16 * 64);
  for (int row = 0; row < 32; ++row) a.data()[row * 16] = rounded<half>(row - 7);
  for (int col = 0; col < 64; ++col) b.data()[col] = rounded<half>(col - 20);
  auto a_l1 = tile_at<NzMat<half, 32, 16>>(0, 32, 16);
  auto b_l1 = tile_at<NzMat<half, 16, 64>>(4096, 16, 64);
  auto a_global = by_rows(a.data(), 32, 16, 16), b_global = by_rows(b.data(), 16, 64, 64);
  auto left = tile_at<TileLeft<half, 32, 16>>(0);
  auto right = tile_at<TileRight<half, 16, 64>>(0);
  auto product = tile_at<TileAcc<float, 32, 64>>(0);
  TLOAD(a_l1, a_global);
  TLOAD(b_l1, b_global);
  drain();
  TMOV(left, a_l1);
  TMOV(right, b_l1);
  drain();
  TMATMUL(product, left, right);
  drain();
}

using Accumulator = TileAcc<float, 32, 64, DYNAMIC, DYNAMIC>;
using Floats = Vec<float, 64, 96>;

TEST_CASE("An accumulator goes to either vector core of A5 or half to each") {
  using enum AccToVecMode;
  const auto mode = GENERATE(SingleModeVec0, SingleModeVec1, DualModeSplitM, DualModeSplitN);
  const bool inserts = GENERATE(false, true);
  const int rows = 2 * draw(9, 16), cols = mode == DualModeSplitN ? 32 * draw(1, 2) : draw(1, 64);
  const int top = inserts ? draw(0, 32) : 0, left = inserts ? 8 * draw(0, 4) : 0;
  Image image("950");
  std::array expected = {image.bytes, image.bytes};
  const auto ubs = run_across(
      image, [] {},
      [&] {
        fill_accumulator(image.bench);
        issue_move(isa::AccumulatorMove{.dst = placed<Floats>(kDst, 64, 96),
                                        .src = placed<Accumulator>(0, rows, cols),
                                        .kind = inserts ? isa::CubeMove::Insert : isa::CubeMove::Whole,
                                        .receivers = mode,
                                        .row = top,
                                        .col = left});
      });
  const int height = mode == DualModeSplitM ? rows / 2 : rows, width = mode == DualModeSplitN ? cols / 2 : cols;
  for_each_cell(rows, cols, [&](int row, int col) {
    auto& receiver = expected[mode == SingleModeVec1 || row >= height || col >= width ? 1 : 0];
    at<float>(receiver, kDst, (top + row % height) * 96 + left + col % width) =
        static_cast<float>((row - 7) * (col - 20));
  });
  for (const size_t core : {0U, 1U}) CHECK(first_difference(ubs[core], expected[core]) == kSame);
}

TEST_CASE("An accumulator reaches UB as DN or NZ or as a scaled window") {
  const int rows = draw(17, 24), cols = draw(1, 32), top = draw(0, 8);
  Image image("950");
  const auto ubs = run_across(
      image, [] {},
      [&] {
        fill_accumulator(image.bench);
        const auto src = placed<Accumulator>(0, rows, cols);
        using isa::AccumulatorMove;
        issue_move(AccumulatorMove{
            .dst = placed<ColumnVec<float, 32, 64>>(0, rows, cols), .src = src, .options = {.relu = true}});
        issue_move(AccumulatorMove{placed<NzVec<half, 48, 64>>(kDst, rows, cols), src});
        issue_move(AccumulatorMove{.dst = placed<Vec<half, 64, 96>>(kOther, rows, 24),
                                   .src = src,
                                   .kind = isa::CubeMove::Extract,
                                   .options = {.scaling = isa::Scaling::Scalar, .scale = isa::bits_of(0.5F)},
                                   .row = top,
                                   .col = 16});
      });
  const auto product = [](int row, int col) { return static_cast<float>((row - 7) * (col - 20)); };
  for_each_cell(rows, cols,
                [&](int row, int col) { at<float>(image, 0, col * 32 + row) = std::max(product(row, col), 0.0F); });
  for_each_cell(32, (cols + 15) / 16 * 16, [&](int row, int col) {
    at<half>(image, kDst, in_strips(48, row, col)) = rounded<half>(product(row, col));
  });
  for_each_cell(rows, 32, [&](int row, int col) {
    at<half>(image, kOther, row * 96 + col) = rounded<half>(product(top + row, 16 + col) / 2);
  });
  CHECK(first_difference(ubs[0], image.bytes) == kSame);
}

TEST_CASE("FixPipe fills two UBs in half the time of one") {
  const auto cycles_for = [](AccToVecMode mode) {
    Bench bench(chip("950", {"path.l0c_to_ub.setup_cycles=0"}));
    bench.run(
        [&] {
          issue_move(isa::AccumulatorMove{
              .dst = placed<Floats>(0, 64, 96), .src = placed<Accumulator>(0, 32, 64), .receivers = mode});
        },
        [] {});
    const models::Event move = bench.named("TMOV").at(0);
    return (move.end - move.begin).count();
  };
  CHECK(cycles_for(AccToVecMode::SingleModeVec0) == 32 * 64 * 4 / 128);
  CHECK(cycles_for(AccToVecMode::DualModeSplitM) == 32 * 64 * 4 / 256);
}

TEST_CASE("A path between cores needs A5 and a launch of both kinds") {
  const Body to_l1 = [] { copy_ubuf_to_cbuf(on_chip(0), on_chip(0), 0, 1, 1, 0, 0); };
  CHECK_THROWS_WITH(Bench().run([] {}, to_l1), Mentions("data path"));
  CHECK_THROWS_WITH(Bench(chip("950")).run_vector(to_l1), Mentions("does not use"));
  CHECK_THROWS_WITH(Bench(chip("950")).run(to_l1, [] {}), Mentions("cannot run on a cube core"));
}

TEST_CASE("Raw copies skip their gaps") {
  const int bursts = draw(2, 9), length = draw(1, 5), src_gap = draw(1, 4), dst_gap = draw(5, 8);
  Image image;
  const auto global = image.bench.allocate<uint8_t>(8192);
  image.run_on_ub([&] {
    copy_ubuf_to_gm(global.data(), on_chip(64), 0, bursts, length, src_gap, 1);
    drain();
    copy_gm_to_ubuf(on_chip(kDst), global.data(), 0, bursts, length, 1, dst_gap);
  });
  for_each_cell(bursts, 32 * length, [&](int burst, int byte) {
    at<uint8_t>(image, kDst, burst * 32 * (length + dst_gap) + byte) =
        at<uint8_t>(image, 64, burst * 32 * (length + src_gap) + byte);
  });
  image.check();
}

TEST_CASE("The raw copies of A5 count bytes") {
  Image image("950");
  const auto global = image.bench.allocate<uint8_t>(3 * 45);
  const auto ubs = run_across(
      image, [&] { copy_ubuf_to_gm_align_v2(global.data(), on_chip(0), 0, 3, 37, 0, 45, 96); },
      [&] {
        copy_gm_to_cbuf_align_v2(on_chip(0), global.data(), 0, 3, 37, 0, 0, true, 0, 45, 64);
        drain();
        copy_cbuf_to_ubuf(on_chip(kDst), on_chip(0), true, 3, 2, 0, 1);
      });
  for_each_cell(3, 64, [&](int burst, int byte) {
    at<uint8_t>(image, kDst, burst * 96 + byte) = byte < 37 ? at<uint8_t>(image, 0, burst * 96 + byte) : 0;
  });
  CHECK(first_difference(ubs[1], image.bytes) == kSame);
}

TEST_CASE("create_cbuf_matrix fills repeats of blocks that copy_cbuf_to_gm can store") {
  Image image;
  const auto global = image.bench.allocate<uint32_t>(16);
  image.run_on_l1([&] {
    create_cbuf_matrix(on_chip<uint32_t>(kDst), int64_t{5} << 32 | 2 << 16 | 3, 0x12345678U);
    create_cbuf_matrix(on_chip<uint16_t>(0), 1 << 16 | 2, 7);
    drain();
    copy_cbuf_to_gm(global.data(), on_chip(kDst), 0, 2, 1, 6, 0);
  });
  for_each_cell(3, 16, [&](int repeat, int word) { at<uint32_t>(image, kDst, repeat * 56 + word) = 0x12345678; });
  std::ranges::fill(image.view<uint16_t>(0, 32), 7);
  image.check();
  CHECK(std::ranges::count(global, 0x12345678U) == 16);
}

TEST_CASE("vector_dup obeys a mask of lanes or a count") {
  const int count = draw(130, 900);
  Image image;
  image.run_on_ub([&] {
    set_mask_count();
    set_vector_mask(0, static_cast<uint64_t>(count));
    vector_dup(on_chip<int16_t>(0), -3, 0, 1, 1, 8, 8);
    set_mask_norm();
    set_vector_mask(1, 0b101);
    vector_dup(on_chip<int16_t>(kDst), 9, 3, 2, 1, 20, 8);
    set_vector_mask(~0ULL, ~0ULL);
  });
  std::ranges::fill(image.view<int16_t>(0, static_cast<size_t>(count)), -3);
  for (const int index : {0, 2, 128}) {
    for (int repeat = 0; repeat < 3; ++repeat) at(image, kDst, repeat * 320 + index) = 9;
  }
  image.check();
}

}  // namespace
}  // namespace ascsim::test

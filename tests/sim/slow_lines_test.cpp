// Each cause of slowness is named on a kernel that has it, and is gone from one that follows the advice.
#include "tests/models/steps.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/summary.hpp"

namespace ascsim::test {
namespace {

using namespace pto;

using Kernel = std::function<void(std::span<float> data, bool follows_advice)>;

struct Expected {
  std::string cause;
  std::string op;
  std::string advice;
  isa::CoreKind core = isa::CoreKind::Vector;
  int64_t blocks = 1;
};

void check_advice(const Expected& expected, const Kernel& kernel) {
  const auto run = [&](bool follows_advice) {
    Bench bench(chip("910b1", {"launch.fixed_us=0", "launch.core_interval_cycles=1"}), Values::Skipped);
    const auto data = bench.allocate<float>(1 << 22);
    const Body body = [&] { kernel(data, follows_advice); };
    expected.core == isa::CoreKind::Cube ? bench.run_cube(body, expected.blocks)
                                         : bench.run_vector(body, expected.blocks);
    return summary_json_of(bench.session);
  };
  const sim::Json slow = run(false), fast = run(true);
  INFO(slow["verdict"].dump(1) << slow["slow_lines"].dump(1) << fast["verdict"].dump(1));
  REQUIRE_FALSE(slow["slow_lines"].empty());
  const sim::Json& reason = slow["slow_lines"][0];
  CHECK(reason["cause"] == expected.cause);
  CHECK(reason["op"] == expected.op);
  // It takes the place of the general advice.
  CHECK_THAT(slow["verdict"]["lines"][1].get<std::string>(),
             Mentions(expected.op) && Mentions(reason["why"].get<std::string>()));
  CHECK_THAT(slow["verdict"]["lines"][2].get<std::string>(), Mentions(expected.advice));

  const double saved = slow["time_us"].get<double>() - fast["time_us"].get<double>();
  CHECK(saved > 0.15 * slow["time_us"].get<double>());
  CHECK(reason["lost_us"].get<double>() > saved / 2);
  CHECK(reason["lost_us"].get<double>() < saved * 2);
  for (const sim::Json& left : fast["slow_lines"]) CHECK(left["cause"] != expected.cause);
}

template <int Rows, int Cols, int Pitch>
void load(float* from, uint32_t address = 0) {
  auto tile = tile_at<VecTile<float, Rows, Cols>>(address);
  GlobalTensor<float, Shape<1, 1, 1, Rows, Cols>, Stride<1, 1, 1, Pitch, 1>> view(from);
  TLOAD(tile, view);
}

TEST_CASE("A row broadcast through the scalar unit is told to fuse") {
  check_advice({"scalar-trips", "TROWEXPAND", "TROWEXPANDSUB"}, [](std::span<float> /*data*/, bool fuses) {
    auto values = tile_at<VecTile<float, 64, 64>>(), spread = tile_at<VecTile<float, 64, 64>>(0x10100);
    if (fuses) {
      auto column = tile_at<Tile<TileType::Vec, float, 64, 1, BLayout::ColMajor>>(0x8000);
      TROWEXPANDSUB(values, values, column);
      return;
    }
    Tile<TileType::Vec, float, 64, 8, BLayout::RowMajor, DYNAMIC, DYNAMIC> column(64, 1);
    TASSIGN(column, 0x8000);
    TROWEXPAND(spread, column);
    pipe_barrier(PIPE_V);
    TSUB(values, values, spread);
  });
}

TEST_CASE("Sources in the same banks are told which to move, and by how much") {
  check_advice({"bank-conflict", "TADD", "Move its second source by 256 bytes"},
               [](std::span<float> /*data*/, bool moves) {
                 using Big = VecTile<float, 64, 64>;
                 auto a = tile_at<Big>(), b = tile_at<Big>(moves ? 0x4100 : 0x4000), sum = tile_at<Big>(0x10000);
                 for (int i = 0; i < 20; ++i) TADD(sum, a, b);
               });
}

TEST_CASE("A stride that folds a repeat onto one bank is told to become odd") {
  check_advice({"bank-conflict", "vadds", "Pad each row by 32 bytes"}, [](std::span<float> /*data*/, bool pads) {
    auto from = tile_at<Slab>(), to = tile_at<Slab>(0x10000);
    for (int i = 0; i < 20; ++i) vadds(to.data(), from.data(), 1.0F, 16, pads ? 17 : 16, 1, 1, 8);
  });
}

TEST_CASE("Short rows with gaps between them run half-empty repeats") {
  check_advice({"half-empty-repeats", "TEXP", "no gaps between the rows"}, [](std::span<float> /*data*/, bool packs) {
    auto packed = tile_at<VecTile<float, 128, 16>>();
    auto spaced = tile_at<Tile<TileType::Vec, float, 128, 64, BLayout::RowMajor, 128, 16>>();
    for (int i = 0; i < 20; ++i) packs ? TEXP(packed, packed) : TEXP(spaced, spaced);
  });
}

TEST_CASE("Many calls on a few elements each are told to become one") {
  check_advice({"half-empty-repeats", "TEXP", "one call for them all"}, [](std::span<float> /*data*/, bool joins) {
    auto few = tile_at<VecTile<float, 1, 8>>();
    auto all = tile_at<VecTile<float, 512, 8>>();
    for (int i = 0; i < (joins ? 1 : 512); ++i) joins ? TEXP(all, all) : TEXP(few, few);
  });
}

TEST_CASE("A sum's own read is not counted among its sources, and no operand is told to move onto another") {
  const auto [b_at, sum_at, fix] = GENERATE(table<uint32_t, uint32_t, std::string>(
      {{0x4000, 0x8000, "Move its second source by 256 bytes"}, {0x4100, 0x10000, "Place its operands"}}));
  Bench bench(chip("910b1"), Values::Skipped);
  bench.run_vector([b_at = b_at, sum_at = sum_at] {
    using Big = VecTile<float, 64, 64>;
    auto a = tile_at<Big>(), b = tile_at<Big>(b_at), sum = tile_at<Big>(sum_at);
    for (int i = 0; i < 200; ++i) vmla(sum.data(), a.data(), b.data(), 64, 1, 1, 1, 8, 8, 8);
  });
  CHECK_THAT(summary_json_of(bench.session)["slow_lines"].at(0)["fix"].get<std::string>(), Mentions(fix));
}

TEST_CASE("Narrow tiles of a wide matrix move short bursts") {
  check_advice({"short-bursts", "TLOAD", "512 bytes or more"}, [](std::span<float> data, bool widens) {
    for (int64_t i = 0; i < 16; ++i) widens ? load<32, 128, 128>(&data[i * 32 * 128]) : load<512, 8, 128>(&data[i * 8]);
  });
}

TEST_CASE("Rows that straddle the lines of L2 are told to start on one") {
  const Expected expected{"misaligned-bursts", "TLOAD", "multiple of 512 bytes", isa::CoreKind::Vector, 48};
  check_advice(expected, [](std::span<float> data, bool aligns) {
    float* first = &data[get_block_idx() * 64 * 256 + (aligns ? 0 : 8)];
    for (int i = 0; i < 16; ++i) load<64, 128, 256>(first);
  });
}

template <int Side>
void multiply_squares(int count) {
  auto c = tile_at<TileAcc<float, Side, Side>>();
  auto a = tile_at<TileLeft<half, Side, Side>>();
  auto b = tile_at<TileRight<half, Side, Side>>();
  for (int i = 0; i < count; ++i) TMATMUL(c, a, b);
}

TEST_CASE("Products of one fractal are told to grow") {
  check_advice(
      {"small-product", "TMATMUL", "larger tiles", isa::CoreKind::Cube},
      [](std::span<float> /*data*/, bool grows) { grows ? multiply_squares<128>(1) : multiply_squares<16>(512); });
}

TEST_CASE("A load behind a full queue is told to come first") {
  check_advice({"full-queue", "TLOAD", "before that long run"}, [](std::span<float> data, bool loads_first) {
    auto busy = tile_at<VecTile<float, 8, 64>>(0x20000);
    for (int round = 0; round < 8; ++round) {
      if (loads_first) load<128, 256, 256>(data.data());
      for (int i = 0; i < 160; ++i) TADDS(busy, busy, 1.0F);
      if (!loads_first) load<128, 256, 256>(data.data());
      hand_over(PIPE_MTE2, PIPE_V);
    }
  });
}

TEST_CASE("A kernel that wastes nothing gets no reason") {
  Bench bench(chip(), Values::Skipped);
  const auto data = bench.allocate<float>(Slab::Numel);
  bench.run_vector([&] {
    for (int round = 0; round < 100; ++round) {
      load_slab(data);
      hand_over(PIPE_MTE2, PIPE_V);
      auto slab = tile_at<Slab>();
      TEXP(slab, slab);
      hand_over(PIPE_V, PIPE_MTE3);
      store_slab(data);
      hand_over(PIPE_MTE3, PIPE_MTE2);
    }
  });
  CHECK(summary_json_of(bench.session)["slow_lines"] == sim::Json::array());
}

}  // namespace
}  // namespace ascsim::test

// --trap-nan: what is an alarm, and which instruction and element it names.
#include <cmath>
#include <random>

#include "sim/checks/nan/taints.hpp"
#include "tests/sim/finding_bench.hpp"

namespace ascsim::test {
namespace {

using namespace pto;

constexpr float kInfinity = INFINITY;

struct TrapBench : FindingBench {
  TrapBench() : FindingBench(chip(), {.no_checks = true, .trap_nan = true}) { std::ranges::fill(data, 2.0F); }

  float& at(size_t row, size_t col) { return data[row * Slab::Cols + col]; }

  // Loads the data into the slab at byte 0, and stores that when `compute` is done.
  void run_on_slab(const std::function<void(Slab&)>& compute) {
    run_vector([&] {
      auto slab = tile_at<Slab>();
      load_slab(data);
      pipe_barrier(PIPE_ALL);
      compute(slab);
      pipe_barrier(PIPE_ALL);
      store_slab(out);
    });
  }

  std::string message() const { return only_finding(FindingKind::Nan).message(); }

  std::span<float> out = allocate<float>(Slab::Numel, "out");
};

TEST_CASE_METHOD(TrapBench, "The logarithm of a negative number is named, and not what passes it on") {
  at(3, 5) = -1.5F;
  at(9, 1) = -1;
  run_on_slab([&](Slab& slab) {
    line = __LINE__;
    TLOG(slab, slab);
    TMULS(slab, slab, 3.0F);
    TEXP(slab, slab);
  });
  CHECK_THAT(message(), Mentions("TLOG on core0.veccore0 (block 0, pass 0) makes NaN from -1.5 in element [3, 5]") &&
                            Mentions("element 197 of 'out'") && Mentions("spoils 2 elements"));
  CHECK(lines_of(session.faults()[0])[0] == line + 1);
  // The trials leave the values as they were.
  CHECK(std::isnan(out[197]));
  CHECK(out[0] == Approx(8));
}

TEST_CASE_METHOD(TrapBench, "A NaN in padding is no alarm, and does not hide one in the data") {
  const bool is_in_data = GENERATE(false, true);
  for (size_t row = 0; row < Slab::Rows; ++row) at(row, 63) = -1;
  if (is_in_data) at(20, 7) = -4;
  run_vector([&] {
    auto slab = tile_at<Slab>();
    load_slab(data);
    pipe_barrier(PIPE_ALL);
    TSQRT(slab, slab);
    pipe_barrier(PIPE_ALL);
    auto used = tile_at<Tile<TileType::Vec, float, 32, 64, BLayout::RowMajor, 32, 56>>();
    Global<float, 32, 56> to(out.data());
    TSTORE(to, used);
  });
  is_in_data ? [&] { CHECK_THAT(message(), Mentions("from -4 in element [20, 7]")); }() : expect_race(false);
}

TEST_CASE_METHOD(TrapBench, "A mask of -infinity is no alarm, even in an output") {
  const std::string way = GENERATE("fill", "scalar", "input", "overflow");
  at(0, 0) = way == "input" ? -kInfinity : 2;
  run_on_slab([&](Slab& slab) {
    auto mask = tile_at<Slab>(8192);
    TEXPANDS(mask, way == "fill" ? -kInfinity : 0);
    if (way == "scalar") TADDS(mask, mask, -kInfinity);
    TADD(slab, slab, mask);
    if (way != "overflow") return;
    TMULS(slab, slab, -3e38F);
    TEXP(slab, slab);
  });
  CHECK(out[0] == (way == "overflow" ? 0 : -kInfinity));
  CHECK(all_faults().empty());
}

TEST_CASE_METHOD(TrapBench, "A row that is wholly masked is named where its infinities meet") {
  for (size_t col = 0; col < Slab::Cols; ++col) at(6, col) = -kInfinity;
  at(2, 2) = -kInfinity;
  run_on_slab([](Slab& slab) {
    auto scratch = tile_at<Slab>(8192);
    auto largest = tile_at<Tile<TileType::Vec, float, 32, 1, BLayout::ColMajor>>(16384);
    TROWMAX(largest, slab, scratch);
    TROWEXPANDSUB(slab, slab, largest);
    TEXP(slab, slab);
  });
  CHECK_THAT(message(), Mentions("TROWEXPANDSUB") && Mentions("element [6, 0]") && Mentions("spoils 64 elements"));
}

TEST_CASE_METHOD(TrapBench, "A NaN that the kernel was given is not of its making") {
  at(1, 1) = NAN;
  run_on_slab([](Slab& slab) { TEXP(slab, slab); });
  CHECK(std::isnan(out[65]));
  CHECK(all_faults().empty());
}

TEST_CASE_METHOD(TrapBench, "A division by a scalar of zero is an alarm") {
  run_on_slab([](Slab& slab) { TDIVS(slab, slab, 0.0F); });
  CHECK_THAT(message(), Mentions("TDIVS") && Mentions("makes infinity") && Mentions("element [0, 0]"));
}

TEST_CASE_METHOD(TrapBench, "An infinity is followed through a reduction and the scalar unit") {
  at(4, 9) = 100;
  run_on_slab([&](Slab& slab) {
    auto scratch = tile_at<Slab>(8192);
    Tile<TileType::Vec, float, 32, 8, BLayout::RowMajor, DYNAMIC, DYNAMIC> sums(32, 1);
    TASSIGN(sums, 16384);
    TEXP(slab, slab);
    TROWSUM(sums, slab, scratch);
    pipe_barrier(PIPE_ALL);
    TROWEXPAND(slab, sums);
  });
  CHECK_THAT(message(), Mentions("TEXP") && Mentions("makes infinity from 100 in element [4, 9]") &&
                            Mentions("spoils 64 elements"));
}

TEST_CASE_METHOD(TrapBench, "Global memory that the launch reads back is no output") {
  const bool is_mended = GENERATE(false, true);
  const auto workspace = allocate<float>(Slab::Numel, "workspace");
  at(0, 3) = 0;
  run_on_slab([&](Slab& slab) {
    TLOG(slab, slab);
    pipe_barrier(PIPE_ALL);
    store_slab(workspace);
    pipe_barrier(PIPE_ALL);
    load_slab(workspace);
    pipe_barrier(PIPE_ALL);
    if (is_mended) TMAXS(slab, slab, -100.0F);
  });
  is_mended ? expect_race(false)
            : [&] { CHECK_THAT(message(), Mentions("makes -infinity from 0") && Mentions("of 'out'")); }();
}

TEST_CASE_METHOD(TrapBench, "A sum that overflows half as FixPipe narrows it is named with its pass") {
  const auto narrow = allocate<half>(size_t{2} * Result::Numel, "narrow");
  run_cube([&] {
    for (size_t pass = 0; pass < 2; ++pass) {
      auto staged = tile_at<Staged>();
      auto left = tile_at<TileLeft<half, 64, 64>>();
      auto right = tile_at<TileRight<half, 64, 64>>();
      TEXPANDS(staged, pass == 0 ? 1 : 40);
      pipe_barrier(PIPE_ALL);
      TMOV(left, staged);
      TMOV(right, staged);
      pipe_barrier(PIPE_ALL);
      multiply();
      pipe_barrier(PIPE_ALL);
      auto sums = tile_at<Result>();
      Global<half, 64, 64> to(&narrow[pass * Result::Numel]);
      TSTORE(to, sums);
      pipe_barrier(PIPE_ALL);
    }
  });
  CHECK_THAT(message(), Mentions("TSTORE on core0.cubecore0 (block 0, pass 1) makes infinity") &&
                            Mentions("element 4096 of 'narrow'"));
}

TEST_CASE("Runs of taints agree with a plain array of them") {
  constexpr size_t kCount = 200;
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed): the test must repeat
  std::array<std::byte, 4 * kCount> memory = {};
  std::array<const std::byte*, kCount> expected = {};
  const auto origin = std::make_shared<const sim::NanOrigin>();
  sim::Taints taints;
  for (int round = 0; round < 2000; ++round) {
    const size_t first = random() % kCount, count = 1 + random() % (kCount - first), step = random() % 3;
    taints.clear({&memory[4 * first], 4 * count});
    for (size_t i = first; i < first + count; ++i) {
      expected[i] = random() % 8 == 0 ? nullptr : &memory[i * step];
      if (expected[i] != nullptr) taints.add({&memory[4 * i], isa::DType::F32, {origin, expected[i]}});
    }
    std::array<const std::byte*, kCount> found = {};
    taints.for_each_in(memory, [&](const sim::Taints::Element& element) {
      found[static_cast<size_t>(element.at - memory.data()) / 4] = element.taint.element;
    });
    REQUIRE(found == expected);
  }
}

}  // namespace
}  // namespace ascsim::test

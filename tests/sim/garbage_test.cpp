// Bytes that nothing wrote, or that hidden scratch overwrote, on their way to an output.
#include "tests/sim/finding_bench.hpp"

namespace ascsim::test {
namespace {

using namespace pto;

struct GarbageBench : FindingBench {
  explicit GarbageBench(Values values = Values::Computed) : FindingBench(round_chip(), {}, values) {}

  void expect_warning(bool is_expected) const {
    if (!is_expected) return expect_race(false);
    CHECK(only_finding(FindingKind::Uninitialized).severity == sim::Severity::Warning);
    CHECK_FALSE(session.has_errors());
  }

  // 20 of the 32 rows at UB byte 0.
  void load_some_rows() const {
    auto rows = tile_at<VecTile<float, 20, 64>>();
    Global<float, 20, 64> in(data.data());
    TLOAD(rows, in);
    pipe_barrier(PIPE_ALL);
  }

  std::span<float> out = allocate<float>(Result::Numel, "out");
};

TEST_CASE_METHOD(GarbageBench, "Never-written rows are a warning only if they reach an output") {
  const int stored = GENERATE(20, 21);
  run_vector([&] {
    load_some_rows();
    auto x = tile_at<Slab>(), y = tile_at<Slab>(8192);
    line = __LINE__;
    TEXP(y, x);
    pipe_barrier(PIPE_ALL);
    Tile<TileType::Vec, float, 32, 64, BLayout::RowMajor, DYNAMIC, 64> part(stored);
    TASSIGN(part, 8192);
    GlobalTensor<float, Shape<1, 1, 1, DYNAMIC, 64>, Stride<1, 1, 1, 64, 1>> target(out.data(), {stored});
    TSTORE(target, part);
  });
  expect_warning(stored > 20);
  if (stored == 20) return;
  CHECK(lines_of(session.faults()[0]) == std::vector{line + 1, line + 6});
  CHECK_THAT(session.faults()[0].message(), Mentions("reads UB bytes 5120 to 8192") && Mentions("of 'out'"));
}

TEST_CASE_METHOD(GarbageBench, "A never-written tile may be multiplied by zero") {
  const float factor = GENERATE(0.0F, 2.0F);
  run_vector([&] {
    auto slab = tile_at<Slab>();
    TMULS(slab, slab, factor);
    hand_over(PIPE_V, PIPE_MTE3);
    store_slab(out);
  });
  expect_warning(factor != 0);
}

TEST_CASE("K padding in L1 that was never cleared reaches the product and spare rows of M do not") {
  const std::string padding = GENERATE("K", "K, cleared", "M");
  GarbageBench bench(GENERATE(Values::Computed, Values::Skipped));
  bench.run_cube([&] {
    using Ragged = Tile<TileType::Mat, half, 64, 64, BLayout::ColMajor, 40, 64, SLayout::RowMajor, 512, PadValue::Zero>;
    auto ragged = tile_at<Ragged>();
    auto as_whole = tile_at<Staged>(), whole = filled_tile<Staged>(8192);
    Global<half, 40, 64> in(reinterpret_cast<half*>(bench.data.data()));
    TLOAD(ragged, in);
    if (padding == "K, cleared") TFILLPAD(ragged, ragged);
    hand_over(PIPE_MTE2, PIPE_MTE1);
    auto a = tile_at<TileLeft<half, 64, 64>>();
    auto b = tile_at<TileRight<half, 64, 64>>();
    TMOV(a, padding == "M" ? as_whole : whole);
    bench.line = __LINE__ + 1;
    TMOV(b, padding == "M" ? whole : as_whole);
    hand_over(PIPE_MTE1, PIPE_M);
    multiply();
    hand_over(PIPE_M, PIPE_FIX);
    auto c = tile_at<TileAcc<float, 64, 64, 40, 64>>();
    Global<float, 40, 64> target(bench.out.data());
    TSTORE(target, c);
  });
  bench.expect_warning(padding == "K");
  if (padding != "K") return;
  CHECK(bench.session.faults()[0].sites[0].line == bench.line);
  CHECK_THAT(bench.session.faults()[0].headline, Mentions("reads L1 bytes 1280 to 2048"));
}

TEST_CASE_METHOD(GarbageBench, "Garbage is followed through a workspace which is no output itself") {
  const bool is_passed_on = GENERATE(true, false);
  const auto workspace = allocate<float>(Slab::Numel, "workspace");
  run_vector([&] {
    load_some_rows();
    store_slab(workspace);
    pipe_barrier(PIPE_ALL);
    load_slab(workspace);
    pipe_barrier(PIPE_ALL);
    if (is_passed_on) store_slab(out);
  });
  expect_warning(is_passed_on);
  if (is_passed_on) CHECK_THAT(all_faults(), Mentions("reads UB bytes 5120") && Mentions("of 'out'"));
}

TEST_CASE_METHOD(GarbageBench, "An atomic add needs its target cleared") {
  const bool is_cleared = GENERATE(true, false);
  auto* sum = reinterpret_cast<float*>(session.memory().allocate_unwritten(isa::Bytes(8192)));
  const auto address = reinterpret_cast<intptr_t>(sum);
  if (is_cleared) session.memory().note_host_write({address, address + 8192});
  run_vector([&] {
    auto slab = filled_tile<Slab>();
    Global<float, 32, 64> target(sum);
    TSTORE<Slab, decltype(target), AtomicType::AtomicAdd>(target, slab);
  });
  expect_warning(!is_cleared);
}

TEST_CASE("What a block leaves in a buffer is garbage to the next and can fail a run") {
  FindingBench bench(round_chip({"cores=1"}), {.warnings_as_errors = true});
  const auto kernel = [&] {
    if (get_block_idx() < 2) filled_tile<Slab>();
    if (get_block_idx() == 2) store_slab(bench.data);
  };
  bench.run_vector(kernel, 3);
  CHECK(bench.only_finding(FindingKind::Uninitialized).severity == sim::Severity::Error);
}

TEST_CASE_METHOD(GarbageBench, "A live tile in the last 8 KiB of UB is overwritten by hidden scratch") {
  const bool is_live = GENERATE(true, false);
  run_vector([&] {
    auto high = filled_tile<Slab>(184 * 1024), x = filled_tile<Slab>();
    filled_tile<VecTile<float, 1, 32>>(8192);
    auto column = tile_at<Tile<TileType::Vec, float, 32, 1, BLayout::ColMajor>>(8192);
    line = __LINE__ + 1;
    TROWEXPANDMUL(x, x, column);
    pipe_barrier(PIPE_V);
    if (!is_live) TEXPANDS(high, 2);
    TADD(x, x, high);
    hand_over(PIPE_V, PIPE_MTE3);
    store_slab(out);
  });
  if (!is_live) return expect_race(false);
  const sim::Finding& finding = only_finding(FindingKind::OutOfBounds);
  CHECK((finding.sites[0].line == line && finding.severity == sim::Severity::Error));
  CHECK_THAT(finding.headline, Mentions("hidden scratch, UB bytes 188416 to 189440"));
}

}  // namespace
}  // namespace ascsim::test

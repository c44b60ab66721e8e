// What follows for the checks and for time from a call's machine instructions.
#include "isa/executor.hpp"
#include "tests/sim/finding_bench.hpp"

namespace ascsim::test {
namespace {

using Tall = pto::Tile<pto::TileType::Vec, float, 64, 512, pto::BLayout::RowMajor, 64, 256>;

TEST_CASE("Each machine instruction of a call takes a slot of the queue") {
  // Four strips of 64 repeats run from 2 to 2 + 10 + 256 = 268, and the last three leave the queue at 68, 135 and 201.
  const auto [depth, load_start] = GENERATE(table<int, int64_t>({{4, 4}, {3, 4}, {2, 68 + 2}, {1, 135 + 2}}));
  CAPTURE(depth);
  Bench bench(round_chip({"queue.vector=" + std::to_string(depth)}));
  const auto data = bench.allocate<float>(Slab::Numel);
  bench.run_vector([&] {
    auto tall = tile_at<Tall>(0x8000);
    TADD(tall, tall, tall);
    load_slab(data);
  });
  CHECK(ends(bench.named("TADD")) == Times{268 + 20});
  CHECK(starts(bench.named("TLOAD")) == Times{load_start});
}

TEST_CASE("Further instructions of a call and writes to registers cost the scalar unit less than a call") {
  Bench bench(round_chip({"scalar.inner_issue_cycles=1"}));
  const auto data = bench.allocate<float>(Slab::Numel);
  bench.run_vector([&] {
    auto tall = tile_at<Tall>(0x8000);
    set_vector_mask(~0ULL, ~0ULL);
    TADD(tall, tall, tall);
    load_slab(data);
  });
  CHECK(starts(bench.named("TLOAD")) == Times{1 + 2 + 3 + 2});
}

TEST_CASE_METHOD(FindingBench, "A mode that outlasts the block is a warning at the line that set it") {
  const bool is_atomic = GENERATE(true, false), is_cleared = GENERATE(true, false);
  run_vector([&] {
    line = __LINE__ + 1;
    is_atomic ? set_atomic_f32() : set_mask_count();
    set_vector_mask(0, 5);
    if (is_cleared) is_atomic ? set_atomic_none() : set_mask_norm();
  });
  if (is_cleared) return expect_race(false);
  const sim::Finding& finding = only_finding(FindingKind::Operand);
  CHECK(finding.severity == sim::Severity::Warning);
  CHECK(lines_of(finding) == std::vector{line});
  CHECK_THAT(finding.headline, Mentions(is_atomic ? "atomic mode" : "count mode"));
}

TEST_CASE_METHOD(FindingBench, "The control register reads back what was set, on each core by itself") {
  std::array<int64_t, 2> seen = {};
  const auto kernel = [&] {
    if (get_block_idx() == 1) set_mask_count();
    pto::SYNCALL();
    seen[static_cast<size_t>(get_block_idx())] = get_ctrl();
    set_mask_norm();
  };
  run_vector(kernel, 2);
  CHECK(seen[1] - seen[0] == int64_t{1} << 56);
}

TEST_CASE_METHOD(FindingBench, "A call that a board only estimates is advice, and no fault") {
  run_vector([&] {
    auto slab = filled_tile<Slab>();
    TRSQRT(slab, slab);
  });
  expect_race(false);
  CHECK(std::ranges::count(session.advice(), FindingKind::Precision, &sim::Finding::kind) == 1);
}

TEST_CASE("Without values, no row of a table that was scattered to can be read") {
  FindingBench bench(round_chip(), {}, Values::Skipped);
  const auto words = bench.allocate<int32_t>(Slab::Numel);
  const auto kernel = [&] {
    auto rows = filled_tile<VecTile<int32_t, 8, 64>>();
    auto indices = filled_tile<VecTile<int32_t, 1, 8>>(0x4000);
    Global<int32_t, 32, 64> table(words.data());
    MSCATTER(table, rows, indices);
    pipe_barrier(PIPE_ALL);
    ld_dev(&words.back(), 0);
  };
  CHECK_THROWS_WITH(bench.run_vector(kernel), Mentions("--timing-only has skipped"));
}

TEST_CASE_METHOD(FindingBench, "A scalar read is over once a call may have carried its value") {
  enum class Between : uint8_t { Nothing, PlainCall, CallWithScalar, CallWithAddress };
  const auto between =
      GENERATE(Between::Nothing, Between::PlainCall, Between::CallWithScalar, Between::CallWithAddress);
  CAPTURE(between);
  run_vector([&] {
    auto read = filled_tile<Slab>(0x4000), other = filled_tile<Slab>();
    const float value = read.GetValue(0);
    if (between == Between::PlainCall) double_slab();
    if (between == Between::CallWithScalar) TADDS(other, other, value);
    if (between == Between::CallWithAddress) load_slab(data);
    TADD(read, read, read);
  });
  expect_race(between <= Between::PlainCall);
}

TEST_CASE_METHOD(FindingBench, "A store that is flushed only after its signal is told to add a dcci") {
  const auto word = allocate<int32_t>(16);
  const bool ends_first = GENERATE(true, false);
  const auto kernel = [&] {
    const isa::PlainAccess store{reinterpret_cast<uintptr_t>(word.data()), 4, isa::Access::Write};
    if (get_block_idx() == 0) isa::running_core.executor->follow_pointer(store);
    pto::SYNCALL();
    spend_calls((get_block_idx() == 0) == ends_first ? 0 : 500);
    if (get_block_idx() == 1) ld_dev(word.data(), 0);
  };
  run_vector(kernel, 2);
  CHECK_THAT(only_finding(FindingKind::Race).fix, Mentions("add dcci on the address after"));
}

}  // namespace
}  // namespace ascsim::test

// Deadlocks, and loops that never end.
#include "tests/sim/finding_bench.hpp"

namespace ascsim::test {
namespace {

using namespace pto;

TEST_CASE_METHOD(FindingBench, "A deadlock says who waits for what and names the cycle") {
  const auto crossed = [&] {
    line = __LINE__;
    wait_flag(PIPE_MTE2, PIPE_V, 1);
    wait_flag(PIPE_V, PIPE_MTE2, 2);
    set_flag(PIPE_MTE2, PIPE_V, 1);
    set_flag(PIPE_V, PIPE_MTE2, 2);
  };
  run_vector(crossed, 3);
  const sim::Finding& finding = only_finding(FindingKind::Deadlock);
  CHECK(lines_of(finding) == std::vector{line + 1, line + 2, line + 3, line + 4});
  CHECK_THAT(finding.headline,
             Mentions("each waits for the next, and the last for the first: PIPE_V of core0.veccore0"));
  CHECK_THAT(finding.message(), Mentions("PIPE_V of core0.veccore0 (block 0, and 2 more cores) waits in "
                                         "wait_flag(PIPE_MTE2, PIPE_V, 1) for PIPE_MTE2"));
  CHECK_THAT(finding.message(), Mentions("set_flag(PIPE_V, PIPE_MTE2, 2) is queued"));
}

TEST_CASE_METHOD(FindingBench, "A deadlock names the full queue that keeps a signal from being issued") {
  run_vector([&] {
    auto slab = tile_at<Slab>();
    line = __LINE__;
    wait_flag(PIPE_MTE2, PIPE_V, 0);
    for (int i = 0; i < 33; ++i) TADD(slab, slab, slab);
    set_flag(PIPE_MTE2, PIPE_V, 0);
  });
  const sim::Finding& finding = only_finding(FindingKind::Deadlock);
  CHECK(lines_of(finding) == std::vector{line + 1, line + 2});
  CHECK_THAT(finding.message(),
             Mentions("PIPE_S of core0.veccore0 (block 0) waits in TADD for room in the queue of PIPE_V"));
  CHECK_THAT(finding.fix, Mentions("move a later one up"));
}

TEST_CASE_METHOD(FindingBench, "A wait with the wrong id points at the set that nothing takes") {
  run_vector([&] {
    line = __LINE__;
    set_flag(PIPE_MTE2, PIPE_V, 1);
    wait_flag(PIPE_MTE2, PIPE_V, 2);
  });
  const sim::Finding& finding = only_finding(FindingKind::Deadlock);
  CHECK(lines_of(finding) == std::vector{line + 2, line + 1});
  CHECK_THAT(finding.message(), Mentions("which has id 1; was it meant?"));
}

TEST_CASE_METHOD(FindingBench, "A deadlock between cores counts the blocks that never got a core") {
  const auto meet = [] {
    signal_cores(PIPE_M, 0);
    wait_flag_dev(0);
  };
  run_cube(meet, 32);
  const sim::Finding& finding = only_finding(FindingKind::Deadlock);
  CHECK_THAT(finding.headline, Mentions("8 more blocks cannot start"));
  CHECK_THAT(finding.fix, Mentions("launch no more blocks than there are cores"));
}

TEST_CASE_METHOD(FindingBench, "Cores that wait for each other make a cycle") {
  run([] { wait_flag_dev(0), signal_cores(PIPE_FIX, 2, 1); }, [] { wait_flag_dev(1), signal_cores(PIPE_MTE3, 2, 0); });
  const std::string& headline = only_finding(FindingKind::Deadlock).headline;
  CHECK_THAT(headline, Mentions("PIPE_S of core0.cubecore0") && Mentions("PIPE_S of core0.veccore0"));
}

TEST_CASE_METHOD(FindingBench, "A FIFO whose destructor waits for more returns than were sent gives both counts") {
  using Ring = TPipe<0, DIR_C2V, sizeof(float) * Slab::Numel, 4>;
  const int frees = GENERATE(2, 4);
  const auto slots = allocate<float>(4 * Slab::Numel);
  using Slot = Global<float, 32, 64>;
  Slot slot(nullptr);
  const auto cube = [&] {
    line = __LINE__ + 1;
    Ring ring(slots.data(), 0, 0);
    for (int i = 0; i < 4; ++i) {
      TALLOC<Ring, Slot, TILE_NO_SPLIT>(ring, slot);
      TPUSH<Ring, Slot, TILE_NO_SPLIT>(ring, slot);
    }
  };
  run(cube, [&] {
    Ring ring(slots.data(), 0, 0);
    for (int i = 0; i < 4; ++i) {
      TPOP<Ring, Slot, TILE_NO_SPLIT>(ring, slot);
      if (i < frees) TFREE<Ring, Slot, TILE_NO_SPLIT>(ring, slot);
    }
  });
  if (frees == 4) return expect_race(false);
  const sim::Finding& finding = only_finding(FindingKind::Deadlock);
  CHECK(finding.sites[0].line == line);
  CHECK_THAT(finding.message(),
             Mentions("signal 2 with id 1 from each of 2 cores: core0.veccore0 has sent 1, core0.veccore1 has sent 1"));
}

// The loop takes two chunks a pass, and the load of each next chunk waits until its slot is free. Slot 0's first load
// does not take the flag that was primed for it, and slot 1 was not primed at all.
TEST_CASE_METHOD(FindingBench, "A prefetch loop primed one flag short is wrong for even counts and hangs for odd") {
  const int chunks = GENERATE(4, 5, 6, 7);
  run_vector([&] {
    std::array slots = {tile_at<Slab>(0), tile_at<Slab>(8192)};
    auto sum = filled_tile<Slab>(16384);
    Global<float, 32, 64> in(data.data());
    const auto prefetch = [&](int chunk) {
      if (chunk > 1) wait_flag(PIPE_V, PIPE_MTE2, 0);
      TLOAD(slots[chunk % 2], in);
      set_flag(PIPE_MTE2, PIPE_V, chunk % 2);
    };
    set_flag(PIPE_V, PIPE_MTE2, 0);
    prefetch(0);
    for (int chunk = 0; chunk < chunks; ++chunk) {
      if (chunk + 1 < chunks) prefetch(chunk + 1);
      wait_flag(PIPE_MTE2, PIPE_V, chunk % 2);
      TADD(sum, sum, slots[chunk % 2]);
      if (chunk > 0 && chunk + 2 < chunks) set_flag(PIPE_V, PIPE_MTE2, 0);
    }
    if (chunks % 2 == 1) wait_flag(PIPE_V, PIPE_MTE2, 0);
  });
  INFO(all_faults());
  const auto has = [&](FindingKind kind) {
    return std::ranges::count(session.faults(), kind, &sim::Finding::kind) > 0;
  };
  CHECK(has(FindingKind::Race));
  CHECK(has(FindingKind::Deadlock) == (chunks % 2 == 1));
}

TEST_CASE("A loop of calls is stopped at the limit and the device can go on") {
  FindingBench bench(round_chip(), {.runaway_limit = 5000});
  const auto add = [&](int times) {
    auto slab = filled_tile<Slab>();
    bench.line = __LINE__ + 1;
    for (int i = 0; i != times; ++i) TADD(slab, slab, slab);
  };
  bench.run_vector([&] { add(4000); });
  bench.expect_race(false);
  bench.run_vector([&] { add(-1); }, 100);
  const sim::Finding& finding = bench.only_finding(FindingKind::Runaway);
  CHECK(lines_of(finding) == std::vector{bench.line});
  CHECK_THAT(finding.message(), Mentions("during 5000 calls"));
  CHECK(bench.session.has_hung());
  bench.run_vector([&] { add(10); });
  CHECK(bench.session.launches().back().outcome == sim::LaunchOutcome::Finished);
}

TEST_CASE("A loop that ends is no runaway, on one core or many") {
  const auto [blocks, passes] = GENERATE(table<int, int>({{1, 8000}, {3, 5000}, {48, 100}, {200, 50}}));
  FindingBench bench(round_chip(), {.runaway_limit = 1000});
  const auto kernel = [&, count = passes] {
    auto slab = filled_tile<Slab>();
    for (int i = 0; i < count; ++i) TADD(slab, slab, slab);
    pipe_barrier(PIPE_ALL);
    slab.GetValue(0);
  };
  bench.run_vector(kernel, blocks);
  bench.expect_race(false);
}

TEST_CASE("A core may poll for as long as another is in a loop that ends") {
  FindingBench bench(round_chip(), {.runaway_limit = 1000});
  const auto word = bench.allocate<int32_t>(1);
  const auto kernel = [&] {
    while (get_block_idx() == 0 && ld_dev(word.data(), 0) == 0) continue;
    for (int i = 0; i < 3500 && get_block_idx() == 1; ++i) filled_tile<Slab>();
    if (get_block_idx() == 1) st_dev(1, word.data(), 0);
  };
  bench.run_vector(kernel, 2);
  bench.expect_race(false);
}

TEST_CASE("A loop that is steered by values gets four times the limit") {
  const float end = GENERATE(900.0F, -1.0F);
  FindingBench bench(round_chip(), {.runaway_limit = 1000});
  bench.run_vector([&] {
    for (auto slab = filled_tile<Slab>(); slab.GetValue(0) != end; pipe_barrier(PIPE_ALL)) {
      pipe_barrier(PIPE_ALL);
      TADDS(slab, slab, 1);
    }
  });
  if (end > 0) return bench.expect_race(false);
  CHECK_THAT(bench.only_finding(FindingKind::Runaway).headline, Mentions("during 4000 calls"));
}

TEST_CASE("A loop that is steered by values is judged the same on any number of cores") {
  const int blocks = GENERATE(1, 2, 48);
  const bool meets = GENERATE(false, true);
  const float end = GENERATE(400.0F, -1.0F);
  CAPTURE(blocks, meets, end);
  FindingBench bench(round_chip(), {.runaway_limit = 1000});
  int passes = 0;
  const auto kernel = [&] {
    auto slab = filled_tile<Slab>();
    for (pipe_barrier(PIPE_ALL); slab.GetValue(0) != end; ++passes) {
      pipe_barrier(PIPE_ALL);
      TADDS(slab, slab, 1);
      meets ? pto::SYNCALL() : pipe_barrier(PIPE_ALL);
    }
  };
  bench.run_vector(kernel, blocks);
  if (end > 0) return bench.expect_race(false);
  CHECK_THAT(bench.only_finding(FindingKind::Runaway).headline, Mentions("during 4000 calls"));
  CHECK(passes < 3000);  // 48 cores would make 30,000 before one of them reached the limit
}

TEST_CASE("Cores that end by what they tell each other are no runaway") {
  FindingBench bench(round_chip(), {.runaway_limit = 1000});
  const auto word = bench.allocate<int32_t>(1);
  const auto kernel = [&] {
    for (int32_t pass = 1, seen = 0; seen != 200; ++pass) {
      if (get_block_idx() == 7) st_dev(pass, word.data(), 0);
      pto::SYNCALL();
      seen = ld_dev(word.data(), 0);
      pto::SYNCALL();
    }
  };
  bench.run_vector(kernel, 24);
  bench.expect_race(false);
}

TEST_CASE("The polls of many cores do not add up to a runaway") {
  FindingBench bench(round_chip(), {.runaway_limit = 4000});
  const auto word = bench.allocate<int32_t>(1);
  const auto kernel = [&] {
    for (int tries = 0; tries < 90 && ld_dev(word.data(), 0) == 0; ++tries) continue;
  };
  bench.run_vector(kernel, 48);
  bench.expect_race(false);
}

TEST_CASE("A long kernel that keeps reaching new memory is no runaway") {
  FindingBench bench(round_chip(), {.runaway_limit = 1000});
  bench.run_vector([&] {
    for (int i = 0; i < 10; ++i) {
      st_dev(1, reinterpret_cast<int32_t*>(bench.data.data()) + 16 * i, 0);
      spend_calls(900);
    }
  });
  bench.expect_race(false);
}

TEST_CASE("A polling loop ends when another core answers and is stopped when none does") {
  const bool answers = GENERATE(true, false);
  FindingBench bench(round_chip(), {.runaway_limit = 4000}, GENERATE(Values::Computed, Values::Skipped));
  const auto word = bench.allocate<int32_t>(1);
  const auto kernel = [&] {
    if (get_block_idx() == 1) {
      while (ld_dev(word.data(), 0) == 0) continue;
      return load_slab(bench.data);
    }
    auto slab = filled_tile<Slab>();
    // Longer than the limit's 100 polls take.
    for (int i = 0; i < 1000; ++i) TEXP(slab, slab);
    hand_over(PIPE_V, PIPE_MTE3);
    store_slab(bench.data);
    hand_over(PIPE_MTE3, PIPE_S);
    if (answers) st_dev(1, word.data(), 0);
  };
  bench.run_vector(kernel, 2);
  if (answers) return bench.expect_race(false);
  CHECK_THAT(bench.only_finding(FindingKind::Runaway).headline,
             Mentions("core0.veccore1 (block 1) was stopped, as it polls"));
}

}  // namespace
}  // namespace ascsim::test

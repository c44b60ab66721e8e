// Flags and barriers within a core, and signals between cores.
#include "tests/models/steps.hpp"
#include "tests/support/catch.hpp"

namespace ascsim::test {
namespace {

using isa::SyncKind;

constexpr int kLoaded = 2 + 20 + 64 + 200;     // the end of a load that is a kernel's first call
constexpr int kAdded = 2 + 10 + 32 + 20;       // of an addition
constexpr int kMultiplied = 2 + 10 + 64 + 40;  // of a product

struct SyncBench : Bench {
  SyncBench() : Bench(round_chip()) {}
  std::span<float> data = allocate<float>(Slab::Numel);
};

TEST_CASE_METHOD(SyncBench, "A flag holds its destination but not the later work of its source") {
  run_vector([&] {
    load_slab(data);
    hand_over(PIPE_MTE2, PIPE_V);
    double_slab();
    load_slab(data);
  });
  CHECK(starts(named("TADD")) == Times{kLoaded + 10});
  CHECK(ends(named("TLOAD")) == Times{kLoaded, kLoaded + 20 + 64});
  CHECK(stalls(syncs(SyncKind::WaitFlag)) == Times{kLoaded + 10 - 3 * 2});
  CHECK(syncs(SyncKind::WaitFlag).at(0).waker == syncs(SyncKind::SetFlag).at(0).id);
}

TEST_CASE_METHOD(SyncBench, "A wait on the scalar pipe stops all issue") {
  data[5] = 7;
  float seen = 0;
  run_vector([&] {
    load_slab(data);
    hand_over(PIPE_MTE2, PIPE_S);
    double_slab();
    seen = tile_at<Slab>().GetValue(5);
  });
  CHECK(starts(named("TADD")) == Times{kLoaded + 10 + 2});
  CHECK(seen == 7);  // loaded, and not yet doubled
}

TEST_CASE_METHOD(SyncBench, "A flag does not release a wait for another id") {
  run_vector([] {
    set_flag(PIPE_MTE2, PIPE_V, 0);
    wait_flag(PIPE_MTE2, PIPE_V, 1);
  });
  CHECK(session.has_hung());
}

TEST_CASE_METHOD(SyncBench, "A second set holds its pipe until the first has been taken") {
  run_vector([&] {
    load_slab(data);
    hand_over(PIPE_MTE2, PIPE_MTE3);
    for (int i = 0; i < 2; ++i) set_flag(PIPE_V, PIPE_MTE3, 0);
    double_slab();
    for (int i = 0; i < 2; ++i) wait_flag(PIPE_V, PIPE_MTE3, 0);
  });
  CHECK_FALSE(session.has_hung());
  CHECK(starts(named("TADD")) == Times{kLoaded + 10});
}

TEST_CASE_METHOD(SyncBench, "A barrier of all pipes hangs after a double set") {
  run_vector([] {
    for (int i = 0; i < 2; ++i) set_flag(PIPE_V, PIPE_MTE3, 0);
    pipe_barrier(PIPE_ALL);
    for (int i = 0; i < 2; ++i) wait_flag(PIPE_V, PIPE_MTE3, 0);
  });
  REQUIRE(session.has_hung());
  CHECK_THAT(session.faults()[0].message(), Mentions("still set"));
}

TEST_CASE_METHOD(SyncBench, "A barrier of one pipe lets the others go on") {
  run_vector([&] {
    load_slab(data);
    pipe_barrier(PIPE_MTE2);
    load_slab(data);
    double_slab();
  });
  CHECK(starts(named("TLOAD")) == Times{2, kLoaded});
  CHECK(starts(named("TADD")) == Times{4 * 2});
}

TEST_CASE_METHOD(SyncBench, "A barrier of all pipes waits for the slowest") {
  run_vector([&] {
    load_slab(data);
    store_slab(data);
    pipe_barrier(PIPE_ALL);
    double_slab();
  });
  CHECK(starts(named("TADD")) == Times{(4 + 30 + 128 + 200) + 10 + 2});  // the store, a flag and the next issue
}

TEST_CASE_METHOD(SyncBench, "A missing flag gives wrong values") {
  const bool has_flag = GENERATE(true, false);
  const auto out = allocate<float>(Slab::Numel);
  std::ranges::fill(data, 3.0F);
  run_vector([&] {
    load_slab(data);
    if (has_flag) hand_over(PIPE_MTE2, PIPE_V);
    double_slab();
    hand_over(PIPE_V, PIPE_MTE3);
    store_slab(out);
  });
  CHECK(all_equal(out, has_flag ? 6 : 3));  // without it, the load lands on top of the sum
}

TEST_CASE_METHOD(SyncBench, "One mode 2 signal of the cube releases both vector cores") {
  const auto cube = [] {
    multiply();
    signal_cores(PIPE_M, 2);
  };
  run(cube, [] {
    wait_flag_dev(0);
    double_slab();
  });
  CHECK(starts(named("TADD")) == Times(2, kMultiplied + 100 + 2));
}

TEST_CASE_METHOD(SyncBench, "In mode 2 the cube waits for the later vector core") {
  run([] { wait_flag_dev(0); },
      [] {
        if (get_subblockid() == 1) double_slab();
        signal_cores(PIPE_V, 2);
      });
  CHECK(ends(syncs(SyncKind::WaitCores)) == Times{kAdded + 100});
  CHECK(syncs(SyncKind::WaitCores).at(0).waker.value_or(models::EventId{}).core.part == 2);
}

TEST_CASE_METHOD(SyncBench, "Two signals of one vector core do not stand in for the other's") {
  run([] { wait_flag_dev(0); },
      [] {
        for (int i = 0; i < 2 && get_subblockid() == 0; ++i) signal_cores(PIPE_V, 2);
      });
  CHECK(session.has_hung());
}

TEST_CASE_METHOD(SyncBench, "Mode 1 joins the two vector cores of one AI core only") {
  const auto vector = [] {
    if (get_block_idx() == 1 && get_subblockid() == 1) double_slab();
    signal_cores(PIPE_V, 1);
    wait_flag_dev(0);
  };
  run([] {}, vector, 2);
  CHECK(ends(syncs(SyncKind::WaitCores)) == Times{2 + 100, 2 + 100, kAdded + 100, kAdded + 100});
}

TEST_CASE_METHOD(SyncBench, "Mode 0 joins all cores of one kind") {
  const auto cube = [] {
    if (get_block_idx() == 1) multiply();
    signal_cores(PIPE_M, 0);
    wait_flag_dev(0);
  };
  const auto vector = [] {
    if (get_block_idx() == 2 && get_subblockid() == 1) double_slab();
    signal_cores(PIPE_V, 0);
    wait_flag_dev(0);
  };
  run(cube, vector, 3);
  Times expected(6, kAdded + 100);
  expected.resize(9, kMultiplied + 100);
  CHECK(ends(syncs(SyncKind::WaitCores)) == expected);
}

TEST_CASE_METHOD(SyncBench, "Mode 0 deadlocks with more blocks than cores") {
  const int blocks = GENERATE(24, 25);
  const auto meet = [] {
    signal_cores(PIPE_M, 0);
    wait_flag_dev(0);
  };
  run_cube(meet, blocks);
  CHECK(session.has_hung() == (blocks == 25));
}

TEST_CASE_METHOD(SyncBench, "A counter overflows at its sixteenth untaken signal") {
  const int signals = GENERATE(15, 16);
  const bool from_cube = GENERATE(true, false);
  const Body idle = [] {}, send = [&] {
    for (int i = 0; i < signals; ++i) signal_cores(PIPE_MTE2, 2);
  };
  run(from_cube ? send : idle, from_cube ? idle : send);
  REQUIRE(session.faults().size() == (signals == 16 ? 1 : 0));
  if (signals == 16) CHECK(session.faults()[0].kind == sim::FindingKind::FlagMisuse);
}

TEST_CASE("A cross-core wait on A5 holds only the pipe that it names") {
  Bench bench(round_chip({}, "950"));
  const auto data = bench.allocate<float>(Slab::Numel);
  const auto cube = [] {
    multiply();
    signal_cores(PIPE_M, 2);
  };
  bench.run(cube, [&] {
    wait_flag_dev(PIPE_V, 0);
    double_slab();
    load_slab(data);
  });
  CHECK(starts(bench.named("TADD")) == Times(2, kMultiplied + 100));
  CHECK(starts(bench.named("TLOAD")) == Times(2, 3 * 2));
}

TEST_CASE("Intra-block flags pair the cube's upper ids with the second vector core") {
  Bench bench(round_chip({}, "950"));
  const auto cube = [] {
    set_intra_block(PIPE_M, 16 + 3);
    multiply();
    set_intra_block(PIPE_M, 3);
    wait_intra_block(PIPE_FIX, 16 + 4);
    wait_intra_block(PIPE_MTE1, 4);
  };
  bench.run(cube, [] {
    wait_intra_block(PIPE_V, 3);
    set_intra_block(PIPE_V, 4);
  });
  const auto waits = bench.syncs(SyncKind::WaitIntraBlock);
  REQUIRE(ends(waits) == Times{2 + 100, 2 + 200, 2 + kMultiplied + 100, 2 + kMultiplied + 200});
  CHECK(waits[0].id.core.name() == "core0.veccore1");
  CHECK(waits[1].id.pipe == isa::Pipe::Fix);
  CHECK(waits[2].id.core.name() == "core0.veccore0");
}

TEST_CASE("Intra-block flags do not count as FFTS signals") {
  Bench bench(round_chip({}, "950"));
  bench.run([] { set_intra_block(PIPE_M, 0); },
            [] {
              if (get_subblockid() == 0) wait_flag_dev(PIPE_V, 0);
            });
  CHECK(bench.session.has_hung());
}

TEST_CASE("The signals of all cores pass through FFTS one after the other") {
  const auto cycles = [](int64_t blocks) {
    Bench bench(round_chip({"sync.ffts_interval_cycles=30"}));
    bench.run([] { signal_cores(PIPE_FIX, 2); }, [] { wait_flag_dev(0); }, blocks);
    return last_launch_cycles(bench);
  };
  CHECK(cycles(5) == cycles(1) + 4 * 30);
}

}  // namespace
}  // namespace ascsim::test

// Launches one after another, also after one that failed.
#include "isa/errors.hpp"
#include "tests/models/steps.hpp"
#include "tests/support/catch.hpp"

namespace ascsim::test {
namespace {

void check_healthy_launch(Bench& bench) {
  const auto data = bench.allocate<float>(Slab::Numel);
  std::ranges::fill(data, 3.0F);
  bench.run_vector([&] {
    load_slab(data);
    hand_over(PIPE_MTE2, PIPE_V);
    double_slab();
    hand_over(PIPE_V, PIPE_MTE3);
    store_slab(data);
  });
  CHECK(all_equal(data, 6));
  CHECK(last_launch_cycles(bench) == 2 + (20 + 64 + 200) + 10 + (10 + 32 + 20) + 10 + (30 + 128 + 200));
}

TEST_CASE("Launches pay their fixed cost and are parted by the gap") {
  Bench bench(round_chip({"launch.fixed_us=1", "launch.gap_us=3"}));
  for (int i = 0; i < 2; ++i) bench.run_vector(double_slab);
  CHECK(starts(bench.named("TADD")) == Times{1000 + 2, 1064 + 3000 + 1000 + 2});  // the addition ends 64 cycles in
  CHECK(bench.session.cycles().count() == 2 * 1064);
}

TEST_CASE("A launch needs code and a possible number of blocks") {
  Bench bench;
  CHECK_THROWS_AS(bench.run_vector(double_slab, 0), RequestError);
  CHECK_THROWS_AS(bench.run_vector(double_slab, sim::kMaxBlocks + 1), RequestError);
  CHECK_THROWS_AS(bench.run({}, {}), RequestError);
}

TEST_CASE("Only one session is open at a time") {
  CHECK(sim::Session::open() == nullptr);
  Bench bench;
  CHECK_THROWS_AS(sim::Session(chip(), {}), std::logic_error);
  CHECK(sim::Session::open() == &bench.session);
}

TEST_CASE("Each block runs with fresh statics of its own") {
  static int64_t counter = 0;
  static Times results;
  const int64_t initial = 100;
  const auto entry = [](void* const* /*arguments*/) {
    for (int i = 0; i < 3; ++i) {
      counter += get_block_idx();
      pipe_barrier(PIPE_ALL);  // lets the other core run
    }
    results.push_back(counter);
  };
  const sim::CoreCode program{entry, as_writable_bytes(std::span(&counter, 1)), as_bytes(std::span(&initial, 1))};
  sim::Session session(round_chip({"cores=1"}), {});
  session.launch({.name = "count", .vector = program}, 4, nullptr);
  std::ranges::sort(results);
  CHECK(results == Times{100, 103, 106, 109});
}

TEST_CASE("A launch works after a deadlock") {
  struct WaitsAtExit {
    ~WaitsAtExit() { wait_flag_dev(0); }
  };
  const Body hang = GENERATE(values<Body>({
      [] { wait_flag(PIPE_MTE2, PIPE_S, 0); },
      [] { const WaitsAtExit waits; },
      [] {
        set_flag(PIPE_MTE2, PIPE_V, 0);
        wait_flag(PIPE_MTE3, PIPE_V, 0);
        for (int i = 0; i < 100; ++i) double_slab();
      },
  }));
  Bench bench(round_chip());
  bench.run_vector(hang, 60);
  CHECK(bench.session.has_hung());
  check_healthy_launch(bench);
  CHECK(bench.session.faults().size() == 1);
}

TEST_CASE("An instruction of the other core is refused and the next launch works") {
  Bench bench(round_chip());
  CHECK_THROWS_AS(bench.run_cube(double_slab, 30), RequestError);
  CHECK_THROWS_WITH(bench.run_vector([] { multiply(); }), Mentions("TMATMUL") && Mentions("__DAV_CUBE__"));
  CHECK_THROWS_AS(bench.run(double_slab, [] { wait_flag_dev(0); }), RequestError);
  CHECK(bench.session.faults().empty());
  check_healthy_launch(bench);
}

TEST_CASE("A launch that reads a value computes those that it has skipped") {
  Bench bench(round_chip(), Values::Skipped);
  const auto data = bench.allocate<float>(Slab::Numel);
  data[5] = 21;
  float read = 0;
  const auto double_and_read = [&] {
    load_slab(data);
    hand_over(PIPE_MTE2, PIPE_V);
    double_slab();
    hand_over(PIPE_V, PIPE_S);
    read = tile_at<Slab>().GetValue(5);
  };
  bench.run_vector(double_and_read);
  CHECK(read == 42);

  // What an earlier launch has skipped is lost.
  bench.run_vector([&] { store_slab(data); });
  CHECK_THROWS_WITH(bench.run_vector(double_and_read), Mentions("--timing-only has skipped"));
}

TEST_CASE("Values that were skipped long before cannot be read") {
  Bench bench(round_chip(), Values::Skipped);
  const auto kernel = [] {
    for (int pass = 0; pass < 20'000; ++pass) double_slab();
    hand_over(PIPE_V, PIPE_S);
    tile_at<Slab>().GetValue(0);
  };
  CHECK_THROWS_WITH(bench.run_vector(kernel), Mentions("--timing-only has skipped"));
}

TEST_CASE("A chip with more cores can follow one with fewer") {
  for (const char* cores : {"cores=2", "cores=64", "cores=3"}) {
    Bench bench(round_chip({cores}));
    bench.run_vector(double_slab, 128);
    CHECK(bench.session.launches().back().usage.cores_that_ran(isa::CoreKind::Vector) ==
          2 * bench.session.chip().cores);
  }
}

TEST_CASE("Another chip runs with cleared buffers of its own sizes after a deadlock") {
  {
    Bench bench(round_chip({"cores=2"}));
    bench.run_vector([] {
      tile_at<Slab>().SetValue(0, 1);
      wait_flag_dev(0);
    });
    REQUIRE(bench.session.has_hung());
  }
  Bench bench(round_chip({}, "950"));
  std::array<float, 2> seen = {-1, -1};
  bench.run_vector([&] { seen = {tile_at<Slab>().GetValue(0), tile_at<Slab>(240 * 1024).GetValue(0)}; });
  CHECK(all_equal(seen, 0));
  check_healthy_launch(bench);
  CHECK(bench.session.faults().empty());
}

}  // namespace
}  // namespace ascsim::test

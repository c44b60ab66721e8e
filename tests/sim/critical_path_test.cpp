// The critical path and the verdict, on programs whose bottleneck is known. Times are in nanoseconds, which are cycles.
#include "ascsim/stage.hpp"
#include "tests/models/steps.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/summary.hpp"
#include "traces/timeline_builder.hpp"

namespace ascsim::test {
namespace {

using Parts = std::map<std::string, int64_t>;

int64_t nanoseconds(const sim::Json& microseconds) { return std::llround(microseconds.get<double>() * 1000); }

// Reading it checks that everything sums to the run's time.
sim::Json summary_of(Bench& bench) {
  sim::Json summary = summary_json_of(bench.session);
  double path = 0;
  for (const sim::Json& line : summary["critical_path"]) path += line["us"].get<double>();
  CHECK(path == Approx(summary["time_us"].get<double>() - summary["launch_us"].get<double>()).epsilon(1e-12));
  for (const sim::Json& pipe : summary["pipes"]) {
    auto total = pipe["busy_us"].get<double>();
    for (const sim::Json& idle : pipe["idle_us"]) {
      CHECK(idle.get<double>() > -1e-9);
      total += idle.get<double>();
    }
    CHECK(total == Approx(summary["time_us"].get<double>()));
  }
  return summary;
}

Parts parts_of(Bench& bench) {
  Parts parts;
  const sim::Json summary = summary_of(bench);
  for (const auto& part : summary["critical_path_by_pipe"].items()) parts[part.key()] = nanoseconds(part.value());
  return parts;
}

std::string verdict_of(Bench& bench) { return summary_of(bench)["verdict"].dump(); }
std::string bound_of(Bench& bench) { return summary_of(bench)["verdict"]["bound"]; }

TEST_CASE("The path follows the flags from a load to a store") {
  Bench bench(round_chip({"launch.fixed_us=0.1"}));
  const auto data = bench.allocate<float>(Slab::Numel);
  bench.run_vector([&] {
    load_slab(data);
    hand_over(PIPE_MTE2, PIPE_V);
    double_slab();
    hand_over(PIPE_V, PIPE_MTE3);
    store_slab(data);
  });
  CHECK(parts_of(bench) == Parts{{"scalar", 2}, {"mte2", 284}, {"flags", 20}, {"vector", 62}, {"mte3", 358}});
  const sim::Json summary = summary_of(bench);
  CHECK(summary["critical_path"][0]["op"] == "TSTORE");
  CHECK(nanoseconds(summary["lines"][0]["busy_us"]) == 358);
  CHECK(summary["waits"][0]["sync"] == "wait_flag(PIPE_V, PIPE_MTE3, 0)");
  CHECK(nanoseconds(summary["waits"][0]["us"]) == 2 + 284 + 10 + 62 + 10 - 6 * 2);
  CHECK_THAT(verdict_of(bench),
             Mentions("Bound by MTE3") && Mentions("take turns") && Mentions("1 of 48 vector cores"));
}

TEST_CASE("Work that is hidden behind other work is not on the path") {
  Bench bench(round_chip());
  const auto data = bench.allocate<float>(Slab::Numel);
  const int adds = GENERATE(1, 5);
  bench.run_vector([&] {
    for (int round = 0; round < 10; ++round) {
      load_slab(data);
      for (int i = 0; i < adds; ++i) double_slab();
    }
  });
  if (adds == 1) {
    CHECK(parts_of(bench) == Parts{{"scalar", 2}, {"mte2", 10 * 84 + 200}});
    CHECK(bound_of(bench) == "mte2");
  } else {
    CHECK(parts_of(bench) == Parts{{"scalar", 4}, {"vector", 10 + 50 * 32 + 20}});
    CHECK_THAT(verdict_of(bench), Mentions("Bound by the vector pipe") && Mentions("busy 100%"));
  }
}

TEST_CASE("A full queue puts its pipe on the path of what is issued behind it") {
  Bench bench(round_chip({"queue.vector=2"}));
  const auto data = bench.allocate<float>(Slab::Numel);
  bench.run_vector([&] {
    for (int i = 0; i < 10; ++i) double_slab();
    store_slab(data);
  });
  // The tenth has room once the eighth has started.
  CHECK(parts_of(bench) == Parts{{"scalar", 4}, {"vector", 10 + 7 * 32}, {"mte3", 358}});
}

TEST_CASE("The path crosses cores, and runs through the dispatch of blocks") {
  Bench bench(round_chip({"cores=1", "sync.cross_core_cycles=1000"}));
  bench.run(
      [] {
        multiply();
        signal_cores(PIPE_M, 2);
      },
      [] {
        wait_flag_dev(0);
        double_slab();
      },
      2);
  CHECK(parts_of(bench) ==
        Parts{{"scalar", 2 * 4}, {"cube", 2 * 114}, {"cross_core", 2 * 1000}, {"vector", 2 * 62}, {"dispatch", 50}});
  CHECK(bound_of(bench) == "cross_core");
}

TEST_CASE("Under the unit flag the path is that of the slower unit, though FixPipe is busy for longer") {
  const bool is_cube_slow = GENERATE(true, false);
  Bench bench(round_chip({is_cube_slow ? "cube.cycles_per_fractal_16bit=16" : "fixpipe.elements_per_cycle=4"}));
  const auto out = bench.allocate<float>(Result::Numel);
  bench.run_cube([&] {
    multiply<pto::AccPhase::Final>();
    store_result<pto::STPhase::Final>(out);
  });
  // Each of 32 blocks takes 32 cycles on the slower unit, and 2 on the cube or 4 on FixPipe otherwise.
  CHECK(parts_of(bench) == (is_cube_slow ? Parts{{"scalar", 2}, {"cube", 10 + 1024 + 40}, {"fixpipe", 4 + 200}}
                                         : Parts{{"scalar", 2}, {"cube", 10 + 2 + 40}, {"fixpipe", 1024 + 200}}));
  CHECK(bound_of(bench) == (is_cube_slow ? "cube" : "fixpipe"));
}

TEST_CASE("A full barrier is on the path with the pipe that it waits for") {
  Bench bench(round_chip());
  bench.run_vector([] {
    for (int i = 0; i < 3; ++i) {
      double_slab();
      pipe_barrier(PIPE_ALL);
    }
    spend_calls(500);
  });
  CHECK(parts_of(bench) == Parts{{"scalar", 3 * 2 + 1000}, {"vector", 3 * 62}, {"flags", 3 * 10}});
  CHECK(bound_of(bench) == "scalar");
}

TEST_CASE("Shared bandwidth that is used up is named in place of the pipe that waits for it") {
  const bool is_cold = GENERATE(true, false);
  Bench bench(round_chip({is_cold ? "hbm.gb_per_s=100" : "l2.gb_per_s=100"}), Values::Skipped, {.no_checks = true},
              is_cold ? models::L2Start::Cold : models::L2Start::Warm);
  const auto data = bench.allocate<float>(size_t{8} * 8 * Slab::Numel);
  const auto kernel = [&] {
    for (int64_t i = 0; i < 8; ++i)
      load_slab(data.subspan(static_cast<size_t>((get_block_idx() * 8 + i) * Slab::Numel)));
  };
  bench.run_vector(kernel, 8);
  const sim::Json summary = summary_of(bench);
  CHECK(summary["verdict"]["bound"] == (is_cold ? "hbm" : "l2"));
  CHECK(summary["roofline"]["roof"] == summary["verdict"]["bound"]);
  CHECK(summary["roofline"]["floor_us"].get<double>() == Approx(64 * 8192 / 100e3));
}

TEST_CASE("The verdict names the busiest core, a launch that is too small, and a hang") {
  SECTION("imbalance") {
    Bench bench(round_chip());
    bench.run_cube([] { spend_calls(get_block_idx() == 2 ? 500 : 100); }, 4);
    CHECK_THAT(
        verdict_of(bench),
        Mentions("4 of 24 cube cores; the busiest, core2.cubecore0, works 150% longer than the mean, and ends last"));
  }
  SECTION("launch") {
    Bench bench(round_chip({"launch.fixed_us=1"}));
    bench.run_cube([] { multiply(); });
    CHECK(bound_of(bench) == "launch");
    // 64 fractal products, of which 24 cores do one a cycle.
    CHECK(summary_of(bench)["roofline"]["floor_us"].get<double>() == Approx(64.0 / 24 / 1000));
  }
  SECTION("hang") {
    Bench bench(round_chip());
    bench.run_vector([] {
      double_slab();
      wait_flag(PIPE_MTE2, PIPE_V, 0);
    });
    CHECK(bound_of(bench) == "hang");
  }
}

TEST_CASE("The path sums to the time of a crowded kernel, over several launches") {
  Bench bench(crowded_chip());
  for (int launch = 0; launch < 2; ++launch) run_crowded_kernel(bench);
  CHECK(parts_of(bench).contains("cross_core"));
}

TEST_CASE("A path too long to keep step by step has the same totals, and keeps the steps that are drawn") {
  constexpr int kRounds = 30'000, kRound = 62 + 10 + 2;
  traces::Recording recording({.end = models::Cycles(10 * kRound)});
  Bench bench(round_chip(), Values::Skipped);
  bench.session.stop_listening();
  bench.session.listen(recording);
  bench.run_vector([] {
    for (int round = 0; round < kRounds; ++round) {
      double_slab();
      pipe_barrier(PIPE_ALL);
    }
  });
  CHECK(parts_of(bench) == Parts{{"scalar", 2 * kRounds}, {"vector", 62 * kRounds}, {"flags", 10 * kRounds}});
  const traces::Timeline timeline = build_timeline(recording, 1000, bench.session.cycles());
  REQUIRE(timeline.critical.size() == 3 * 10);  // each round issues, computes, and waits for the barrier's signal
  CHECK(timeline.tracks[timeline.critical[28].track].pipe == isa::Pipe::Vector);
  CHECK(timeline.critical[28].begin.count() == 9 * kRound + 2);
}

TEST_CASE("Stages nest, and the timeline knows each slice's tiles and waker") {
  traces::Recording recording;
  Bench bench(round_chip());
  bench.session.listen(recording);
  const auto data = bench.allocate<float>(Slab::Numel);
  bench.run_vector([&] {
    const isa::Stage outer("compute");
    {
      const isa::Stage inner("load");
      load_slab(data);
    }
    hand_over(PIPE_MTE2, PIPE_V);
    double_slab();
  });
  const sim::Json stages = summary_of(bench)["stages"];
  REQUIRE(stages.size() == 2);
  CHECK(nanoseconds(stages[0]["critical_us"]) == 10 + 62);
  CHECK(stages[1]["name"] == "load");
  CHECK(nanoseconds(stages[1]["busy_us"]) == 284);

  const traces::Timeline timeline = build_timeline(recording, 1000, bench.session.cycles());
  const std::vector<traces::Slice>& vector = timeline.tracks.at(2).slices;
  REQUIRE(vector.at(0).waker);
  const traces::Slice& waker = timeline.tracks[vector[0].waker->track].slices[vector[0].waker->slice];
  CHECK(timeline.text(waker.name) == "set_flag(PIPE_MTE2, PIPE_V, 0)");
  CHECK(timeline.tile_sets[vector.at(1).tiles].tiles == std::vector<std::string>(3, "UB byte 0: 32x64 f32"));
  CHECK(timeline.tile_sets[vector[1].tiles].uses.at(0).end == 8192);
}

}  // namespace
}  // namespace ascsim::test

// Races within a pipe, between pipes, between cores and between blocks.
#include <filesystem>

#include "tests/sim/finding_bench.hpp"
#include "tests/support/source_folder.hpp"

namespace ascsim::test {
namespace {

using namespace pto;

template <int Repeats>
using Rows = VecTile<float, Repeats, 64>;

TEST_CASE_METHOD(FindingBench, "A race is found though this run's timing hides it and counts once for all cores") {
  const auto kernel = [&] {
    auto slab = tile_at<Slab>();
    Global<float, 32, 64> in(data.data());
    line = __LINE__;
    TLOAD(slab, in);
    spend_calls(1000);
    for (int i = 0; i < 3; ++i) TEXP(slab, slab);
  };
  run_vector(kernel, 24);
  const sim::Finding& finding = only_finding(FindingKind::Race);
  CHECK(lines_of(finding) == std::vector{line + 3, line + 1});
  CHECK(finding.count == 72);
  CHECK_THAT(finding.message(), Mentions("TLOAD writes UB bytes 0 to 8192 on PIPE_MTE2 of core0.veccore0 (block 0)"));
  CHECK(finding.fix == "add set_flag/wait_flag(PIPE_MTE2, PIPE_V) between lines " + std::to_string(line + 1) + " and " +
                           std::to_string(line + 3) + "; EVENT_ID0 is free");
}

// The load starts at cycle 2 and ends at 286. The addition starts 2 cycles after the last other call, and takes 62.
TEST_CASE_METHOD(FindingBench, "A race says whether its accesses overlapped in this run") {
  using enum sim::RaceTiming::Kind;
  const auto [calls, kind, cycles] = GENERATE(
      table<int, sim::RaceTiming::Kind, int64_t>({{0, Overlapped, 62}, {130, Overlapped, 22}, {200, Missed, 118}}));
  run_vector([&, calls = calls] {
    load_slab(data);
    spend_calls(calls);
    double_slab();
  });
  const std::optional<sim::RaceTiming> timing = only_finding(FindingKind::Race).timing;
  CHECK(timing.value_or(sim::RaceTiming{Reversed}).kind == kind);
  CHECK(timing.value_or(sim::RaceTiming{}).cycles.count() == cycles);
}

TEST_CASE_METHOD(FindingBench, "A race between cores says if the read came before the write") {
  const bool reads_first = GENERATE(false, true);
  run_vector(
      [&] {
        const bool reads = get_block_idx() == 0;
        auto slab = tile_at<Slab>();
        if (!reads) pto::TEXPANDS(slab, 1.0F);
        pipe_barrier(PIPE_ALL);
        if (reads != reads_first) spend_calls(2000);
        reads ? load_slab(data) : store_slab(data);
      },
      2);
  using enum sim::RaceTiming::Kind;
  CHECK(only_finding(FindingKind::Race).timing.value_or(sim::RaceTiming{Reversed}).kind ==
        (reads_first ? ReadFirst : Missed));
}

TEST_CASE_METHOD(FindingBench, "Of a race's many times, the one that did harm is shown") {
  run_vector([&] {
    for (const int calls : {200, 0, 200}) {
      load_slab(data);
      spend_calls(calls);
      double_slab();
      pipe_barrier(PIPE_ALL);
    }
  });
  const sim::Finding& finding = only_finding(FindingKind::Race);
  CHECK_THAT(finding.message(), Mentions("overlapped for"));
  CHECK(finding.marks[0].id == named("TADD")[1].id);
  CHECK(finding.marks[1].id == named("TLOAD")[1].id);
}

TEST_CASE_METHOD(FindingBench, "A read that is over before its write begins came in the wrong order") {
  const auto other = allocate<float>(Slab::Numel);
  run_vector([&] {
    auto elsewhere = tile_at<Slab>(8192);
    Global<float, 32, 64> in(other.data());
    TLOAD(elsewhere, in);
    pipe_barrier(PIPE_MTE2);
    load_slab(data);
    double_slab();
  });
  CHECK_THAT(only_finding(FindingKind::Race).message(), Mentions("wrong order"));
}

TEST_CASE_METHOD(FindingBench, "Footprints follow strides and valid regions") {
  const uint32_t offset = GENERATE(96, 128);
  run_vector([&] {
    using Half = Tile<TileType::Vec, float, 32, 64, BLayout::RowMajor, 32, DYNAMIC>;
    Half left(32), right(32);
    TASSIGN(left, 0);
    TASSIGN(right, offset);
    Global<float, 32, 32> in(data.data());
    TLOAD(left, in);
    TEXPANDS(right, 0);
  });
  expect_race(offset < 128);
}

TEST_CASE_METHOD(FindingBench, "An instruction's scratch tile is part of its footprint") {
  const bool is_shared = GENERATE(true, false);
  run_vector([&] {
    auto wide = filled_tile<VecTile<float, 16, 128>>(16384);
    auto scratch = tile_at<VecTile<float, 16, 128>>(is_shared ? 0 : 32768);
    auto sums = tile_at<Tile<TileType::Vec, float, 16, 1, BLayout::ColMajor>>(65536);
    TROWSUM(sums, wide, scratch);
    load_slab(data);
  });
  expect_race(is_shared);
}

TEST_CASE("On the vector pipe 16 repeats between a write and its read stand in for a barrier") {
  const auto pair = []<int Repeats, int Between>() {
    FindingBench bench;
    bench.run_vector([] {
      auto x = tile_at<Rows<Repeats>>();
      auto other = tile_at<Rows<Between>>(32768);
      TEXPANDS(x, 1);
      TEXPANDS(other, 1);
      TEXP(x, x);
    });
    bench.expect_race(Repeats + Between < 16);
  };
  pair.operator()<14, 1>();
  pair.operator()<15, 1>();
  pair.operator()<1, 14>();
  pair.operator()<1, 15>();
}

TEST_CASE_METHOD(FindingBench, "A short read of a long write is safe only at its start") {
  const uint32_t row = GENERATE(0, 31);
  run_vector([&] {
    auto all = tile_at<Slab>();
    auto one = tile_at<Rows<1>>(row * 256), result = tile_at<Rows<1>>(32768);
    TEXPANDS(all, 1);
    TEXP(result, one);
  });
  expect_race(row == 31);
}

TEST_CASE("Short vector instructions are ordered by a barrier or by one inside an instruction or by A5") {
  const std::string how = GENERATE("nothing", "barrier", "reduction", "950");
  FindingBench bench(round_chip({}, how == "950" ? "950" : "910b1"));
  bench.run_vector([&] {
    auto x = tile_at<Rows<1>>(), y = filled_tile<Rows<1>>(256), scratch = tile_at<Rows<1>>(512),
         sum = tile_at<Rows<1>>(768);
    TEXPANDS(x, 1);
    if (how == "barrier") pipe_barrier(PIPE_V);
    if (how == "reduction") TROWSUM(sum, y, scratch);
    TEXP(x, x);
  });
  bench.expect_race(how == "nothing");
}

TEST_CASE("Products of fewer than ten fractals need a barrier to accumulate") {
  const auto accumulate = []<int Rows, int Cols>(bool has_barrier) {
    FindingBench bench;
    bench.run_cube([&] {
      auto c = tile_at<TileAcc<float, Rows, Cols>>();
      auto a = tile_at<TileLeft<half, Rows, 16>>();
      auto b = tile_at<TileRight<half, 16, Cols>>();
      TMATMUL(c, a, b);
      if (has_barrier) pipe_barrier(PIPE_M);
      TMATMUL_ACC(c, c, a, b);
    });
    bench.expect_race(Rows * Cols < 2560 && !has_barrier);
  };
  accumulate.operator()<48, 48>(false);
  accumulate.operator()<48, 48>(true);
  accumulate.operator()<32, 80>(false);
}

TEST_CASE_METHOD(FindingBench, "Two transfers to the same bytes need a barrier") {
  const bool has_barrier = GENERATE(true, false);
  run_vector([&] {
    load_slab(data);
    if (has_barrier) pipe_barrier(PIPE_MTE2);
    load_slab(data);
  });
  expect_race(!has_barrier);
}

TEST_CASE_METHOD(FindingBench,
                 "The scalar unit needs flags in both directions though it issues the other pipe's work") {
  const bool before = GENERATE(true, false), after = GENERATE(true, false);
  if (!before && !after) return;
  run_vector([&] {
    auto slab = tile_at<Slab>();
    load_slab(data);
    if (before) hand_over(PIPE_MTE2, PIPE_S);
    slab.SetValue(5, 2);
    hand_over(PIPE_MTE2, PIPE_V);
    if (after) hand_over(PIPE_S, PIPE_V);
    TEXP(slab, slab);
  });
  expect_race(!before || !after);
}

TEST_CASE("Mutexes order pipes as flags do") {
  const int reader_id = GENERATE(0, 1);
  FindingBench bench(round_chip({}, "950"));
  bench.run_vector([&] {
    get_buf(PIPE_MTE2, 0, 0), load_slab(bench.data), rls_buf(PIPE_MTE2, 0, 0);
    get_buf(PIPE_V, reader_id, 0), double_slab(), rls_buf(PIPE_V, reader_id, 0);
  });
  bench.expect_race(reader_id != 0);
}

TEST_CASE_METHOD(FindingBench, "A cube that never waits for its vector cores to free a workspace races with them") {
  const bool waits = GENERATE(true, false);
  const auto workspace = allocate<float>(Result::Numel, "workspace");
  const auto cube = [&] {
    fill_l0();
    multiply();
    hand_over(PIPE_M, PIPE_FIX);
    for (int round = 0; round < 3; ++round) {
      store_result(workspace);
      signal_cores(PIPE_FIX, 2, 0);
      pipe_barrier(PIPE_ALL);
      waits ? wait_flag_dev(1) : spend_calls(5000);
    }
  };
  run(cube, [&] {
    for (int round = 0; round < 3; ++round) {
      wait_flag_dev(0);
      load_slab(workspace.subspan(get_subblockid() * Slab::Numel));
      if (waits) signal_cores(PIPE_MTE2, 2, 1);
      pipe_barrier(PIPE_ALL);
    }
  });
  expect_race(!waits);
  if (waits) return;
  CHECK_THAT(session.faults()[0].fix,
             Mentions("to free the bytes for the next write, add ffts_cross_core_sync(PIPE_MTE2, mode 2)"));
  CHECK_THAT(session.faults()[0].message(), Mentions("bytes 0 to 16384 of 'workspace' on PIPE_FIX of core0.cubecore0"));
}

TEST_CASE_METHOD(FindingBench, "Atomic adds do not race with each other but do with a plain store") {
  const bool all_atomic = GENERATE(true, false);
  const auto kernel = [&] {
    auto slab = filled_tile<Slab>();
    Global<float, 32, 64> sum(data.data());
    if (!all_atomic && get_block_idx() == 3) return store_slab(data);
    for (int i = 0; i < 2; ++i) TSTORE<Slab, decltype(sum), AtomicType::AtomicAdd>(sum, slab);
  };
  run_vector(kernel, 8);
  expect_race(!all_atomic);
}

TEST_CASE_METHOD(FindingBench, "Blocks are ordered by SYNCALL and by separate launches") {
  const std::string how = GENERATE("nothing", "hard", "soft", "launch");
  const auto counter = allocate<int32_t>(16);
  const auto write = [&] {
    if (get_block_idx() == 5) filled_tile<Slab>(), store_slab(data);
  };
  const auto kernel = [&] {
    if (how != "launch") write();
    Global<int32_t, 1, 16> workspace(counter.data());
    if (how == "hard") SYNCALL();
    if (how == "soft") SYNCALL<SyncAllMode::Soft>(workspace);
    pipe_barrier(PIPE_ALL);
    load_slab(data);
  };
  if (how == "launch") run_vector(write, 8);
  run_vector(kernel, 8);
  expect_race(how == "nothing");
}

TEST_CASE("Blocks that follow each other on a core share a workspace only if the kernel asks for its core") {
  const bool asks = GENERATE(true, false);
  FindingBench bench(round_chip({"cores=1"}));
  const auto workspace = bench.allocate<float>(2 * Slab::Numel);
  const auto kernel = [&] {
    filled_tile<Slab>();
    store_slab(workspace.subspan((asks ? get_coreid() : get_block_idx()) % 2 * Slab::Numel));
  };
  bench.run_vector(kernel, 4);
  bench.expect_race(!asks);
}

TEST_CASE_METHOD(FindingBench, "A scatter touches only the rows that its indices name") {
  const bool collide = GENERATE(true, false);
  const auto kernel = [&] {
    auto rows = filled_tile<VecTile<float, 8, 64>>();
    auto indices = tile_at<VecTile<int32_t, 1, 8>>(8192);
    for (int i = 0; i < 8; ++i) indices.SetValue(i, collide ? i + 7 * get_block_idx() : 2 * i + get_block_idx());
    pipe_barrier(PIPE_ALL);
    Global<float, 32, 64> table(data.data());
    MSCATTER(table, rows, indices);
  };
  run_vector(kernel, 2);
  expect_race(collide);
}

TEST_CASE("Silencing one line leaves the race of another that the same flag would mend") {
  const int first_load = __LINE__ + 5;
  FindingBench bench(round_chip(), {.silence = {"race:race_test.cpp:" + std::to_string(first_load)}});
  bench.run_vector([&] {
    auto x = tile_at<Slab>(), y = tile_at<Slab>(8192);
    Global<float, 32, 64> in(bench.data.data());
    TLOAD(x, in);
    TLOAD(y, in);
    TADD(x, x, y);
  });
  CHECK(lines_of(bench.only_finding(FindingKind::Race)) == std::vector{first_load + 2, first_load + 1});
}

TEST_CASE("A finding can be silenced by kind and line or by a comment") {
  const int store_line = __LINE__ + 7;
  const auto count = [](const sim::Words& silences, bool by_comment = false) {
    FindingBench bench(round_chip(), {.silence = silences});
    bench.run_vector([&] {
      auto slab = tile_at<Slab>();
      load_slab(bench.data);
      if (by_comment) TEXP(slab, slab);   // ascsim-silence: misaligned, race (it is meant)
      if (!by_comment) TEXP(slab, slab);  // ascsim-silence: misaligned, and see the race
    });
    CHECK(bench.session.record().silenced_findings + std::ssize(bench.session.faults()) == 1);
    return bench.session.faults().size();
  };
  const std::string number = std::to_string(store_line);
  const auto [silence, left] = GENERATE_COPY(table<std::string, size_t>({{"race", 0},
                                                                         {"RACE:" + number, 0},
                                                                         {"race:race_test.cpp:" + number, 0},
                                                                         {"race:ace_test.cpp:" + number, 1},
                                                                         {"race:1", 1},
                                                                         {"misaligned:" + number, 1}}));
  CHECK(count({silence}) == left);
  std::filesystem::current_path(source_folder());
  CHECK(count({}, true) == 0);
}

}  // namespace
}  // namespace ascsim::test

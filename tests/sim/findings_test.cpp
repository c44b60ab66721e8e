// What a run says about a faulty kernel.
#include "tests/models/steps.hpp"
#include "tests/support/catch.hpp"

namespace ascsim::test {
namespace {

using namespace pto;
using sim::FindingKind;

struct FindingBench : Bench {
  FindingBench() : Bench(round_chip()) {}

  const sim::Finding& only_finding(FindingKind kind) const {
    REQUIRE(session.findings().size() == 1);
    const sim::Finding& finding = session.findings()[0];
    CHECK(name_of(finding.kind) == name_of(kind));
    CHECK_FALSE(finding.fix.empty());
    return finding;
  }

  std::span<float> data = allocate<float>(Slab::Numel, "data");
  int line = 0;
};

std::vector<int> lines_of(const sim::Finding& finding) {
  std::vector<int> lines;
  lines.reserve(finding.sites.size());
  for (const sim::SourceLine& site : finding.sites) lines.push_back(site.file == __FILE__ ? site.line : -1);
  return lines;
}

TEST_CASE_METHOD(FindingBench, "A deadlock says who waits for what and on which line") {
  const auto crossed = [&] {
    line = __LINE__;
    wait_flag(PIPE_MTE2, PIPE_V, 1);
    wait_flag(PIPE_V, PIPE_MTE2, 2);
    set_flag(PIPE_MTE2, PIPE_V, 1);
    set_flag(PIPE_V, PIPE_MTE2, 2);
  };
  run_vector(crossed, 3);
  const sim::Finding& finding = only_finding(FindingKind::Deadlock);
  CHECK(lines_of(finding) == std::vector{line + 1, line + 2});
  CHECK_THAT(finding.message, Mentions("PIPE_V of core0.veccore0 (block 0, and 2 more cores) waits in "
                                       "wait_flag(PIPE_MTE2, PIPE_V, 1) for PIPE_MTE2"));
  CHECK_THAT(finding.message, Mentions("waits in wait_flag(PIPE_V, PIPE_MTE2, 2) for PIPE_V"));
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
  CHECK(lines_of(finding) == std::vector{line + 2, line + 1});
  CHECK_THAT(finding.message,
             Mentions("PIPE_S of core0.veccore0 (block 0) waits in TADD for room in the queue of PIPE_V"));
}

TEST_CASE_METHOD(FindingBench, "A deadlock between cores counts the blocks that never got a core") {
  const auto meet = [] {
    signal_cores(PIPE_M, 0);
    wait_flag_dev(0);
  };
  run_cube(meet, 32);
  CHECK_THAT(only_finding(FindingKind::Deadlock).message, Mentions("8 more blocks cannot start"));
}

TEST_CASE_METHOD(FindingBench, "A tile past the end of UB is reported once with a count") {
  const auto overrun = [&] {
    auto fits = tile_at<Slab>(184 * 1024), sticks_out = tile_at<Slab>(184 * 1024 + 32);
    TADD(fits, fits, fits);
    line = __LINE__ + 1;
    for (int i = 0; i < 5; ++i) TADD(sticks_out, fits, fits);
  };
  run_vector(overrun, 2);
  const sim::Finding& finding = only_finding(FindingKind::OutOfBounds);
  CHECK(lines_of(finding) == std::vector{line});
  CHECK(finding.count == 10);
  CHECK_THAT(finding.message, Mentions("writes bytes 188448 to 196640 of UB"));
  CHECK(named("TADD").size() == 2);
}

TEST_CASE_METHOD(FindingBench, "Each buffer of the cube has its bounds checked") {
  const std::string buffer = GENERATE("L1", "L0A", "L0B", "L0C");
  const uint32_t address = GENERATE(512 * 1024U, 0xfffffc00U);
  const auto place = [&](const char* name) { return buffer == name ? address : 0; };
  run_cube([&] {
    auto staged = tile_at<Staged>(place("L1"));
    auto left = tile_at<TileLeft<half, 64, 64>>(), a = tile_at<TileLeft<half, 64, 64>>(place("L0A"));
    auto b = tile_at<TileRight<half, 64, 64>>(place("L0B"));
    auto c = tile_at<Result>(place("L0C"));
    line = __LINE__;
    TMOV(left, staged);
    TMATMUL(c, a, b);
  });
  const sim::Finding& finding = only_finding(FindingKind::OutOfBounds);
  CHECK(lines_of(finding) == std::vector{line + (buffer == "L1" ? 1 : 2)});
  CHECK_THAT(finding.message, Mentions("of " + buffer));
}

TEST_CASE_METHOD(FindingBench, "A transfer that leaves its allocation names it and runs as on a board") {
  data[1] = 5;
  run_vector([&] {
    auto slab = tile_at<Slab>();
    Global<float, 32, 64> global(data.data() + 1);
    line = __LINE__ + 1;
    TSTORE(global, slab);
  });
  const sim::Finding& finding = only_finding(FindingKind::OutOfBounds);
  CHECK(lines_of(finding) == std::vector{line});
  CHECK_THAT(finding.message, Mentions("writes bytes 4 to 8196 of 'data'"));
  CHECK(data[1] == 0);  // UB's zeros; the last four bytes went into the slack behind the allocation
}

TEST_CASE_METHOD(FindingBench, "A null global pointer is a finding") {
  run_vector([] { load_slab({}); });
  CHECK_THAT(only_finding(FindingKind::OutOfBounds).message, Mentions("outside every allocation"));
}

TEST_CASE_METHOD(FindingBench, "An absurd global stride is a finding") {
  const int64_t stride = GENERATE(INT64_MAX, INT64_MIN, int64_t{-64});
  run_vector([&] {
    auto slab = tile_at<Slab>();
    GlobalTensor<float, Shape<1, 1, 1, 32, 64>, Stride<1, 1, 1, DYNAMIC, 1>> global(data.data(), {}, {stride});
    TLOAD(slab, global);
  });
  CHECK_THAT(only_finding(FindingKind::OutOfBounds).message, Mentions("'data'"));
}

TEST_CASE_METHOD(FindingBench, "A misaligned tile is reported with the addresses that would do") {
  run_vector([&] {
    auto slab = tile_at<Slab>(40);
    line = __LINE__ + 1;
    TEXP(slab, slab);
  });
  const sim::Finding& finding = only_finding(FindingKind::Misaligned);
  CHECK(lines_of(finding) == std::vector{line});
  CHECK_THAT(finding.fix, Mentions("32 or 64"));
}

TEST_CASE_METHOD(FindingBench, "A flag or barrier or signal that the core lacks is flag misuse") {
  const auto [call, problem] = GENERATE(table<Body, std::string>({
      {[] { set_flag(PIPE_V, PIPE_MTE2, 8); }, "no id 8"},
      {[] { wait_flag(PIPE_V, PIPE_MTE2, -1); }, "no id -1"},
      {[] { set_flag(PIPE_V, PIPE_V, 0); }, "no such pair"},
      {[] { set_flag(PIPE_V, PIPE_ALL, 0); }, "no such pair"},
      {[] { set_flag(PIPE_M, PIPE_MTE2, 0); }, "no such pipe"},
      {[] { pipe_barrier(static_cast<pipe_t>(99)); }, "no such pipe"},
      {[] { pipe_barrier(PIPE_S); }, "PIPE_S has no barrier"},
      {[] { signal_cores(PIPE_S, 2); }, "PIPE_S cannot signal"},
      {[] { signal_cores(PIPE_V, 3); }, "no mode 3"},
      {[] { wait_flag_dev(PIPE_V, 0); }, "only A5"},
      {[] { set_intra_block(PIPE_V, 0); }, "only A5"},
  }));
  run_vector(call);
  CHECK_THAT(only_finding(FindingKind::FlagMisuse).message, Mentions(problem));
}

}  // namespace
}  // namespace ascsim::test

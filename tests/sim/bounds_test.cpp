// Accesses out of bounds and off alignment.
#include "tests/sim/finding_bench.hpp"

namespace ascsim::test {
namespace {

using namespace pto;

TEST_CASE_METHOD(FindingBench, "A tile past the end of UB is reported once with a count") {
  const auto overrun = [&] {
    auto fits = tile_at<Slab>(184 * 1024), sticks_out = tile_at<Slab>(184 * 1024 + 32);
    TADD(fits, fits, fits);
    line = __LINE__ + 1;
    for (int i = 0; i < 5; ++i) TADD(sticks_out, sticks_out, sticks_out);
  };
  run_vector(overrun, 2);
  const sim::Finding& finding = only_finding(FindingKind::OutOfBounds);
  CHECK(lines_of(finding) == std::vector{line});
  CHECK(finding.count == 10);
  CHECK_THAT(finding.message(), Mentions("writes bytes 188448 to 196640 of UB"));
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
  CHECK_THAT(finding.message(), Mentions("of " + buffer));
}

TEST_CASE_METHOD(FindingBench, "A transfer that leaves its allocation names it and runs as on a board") {
  data[1] = 5;
  run_vector([&] {
    auto slab = filled_tile<Slab>();
    Global<float, 32, 64> global(data.data() + 1);
    line = __LINE__ + 1;
    TSTORE(global, slab);
  });
  const sim::Finding& finding = only_finding(FindingKind::OutOfBounds);
  CHECK(lines_of(finding) == std::vector{line});
  CHECK_THAT(finding.message(), Mentions("writes bytes 4 to 8196 of 'data'"));
  CHECK(data[1] == 1);  // the last four bytes went into the slack behind the allocation
}

TEST_CASE_METHOD(FindingBench, "A null global pointer is a finding") {
  run_vector([] { load_slab({}); });
  CHECK_THAT(only_finding(FindingKind::OutOfBounds).message(), Mentions("outside every allocation"));
}

TEST_CASE_METHOD(FindingBench, "An absurd global stride is a finding") {
  const int64_t stride = GENERATE(INT64_MAX, INT64_MIN, int64_t{-64});
  run_vector([&] {
    auto slab = tile_at<Slab>();
    GlobalTensor<float, Shape<1, 1, 1, 32, 64>, Stride<1, 1, 1, DYNAMIC, 1>> global(data.data(), {}, {stride});
    TLOAD(slab, global);
  });
  REQUIRE(session.faults().size() == 2);
  CHECK_THAT(session.faults()[0].message(), Mentions("has 32 bits for it"));
  CHECK_THAT(session.faults()[1].message(), Mentions("'data'"));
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

TEST_CASE_METHOD(FindingBench, "An allocation that was freed is named even after others were made") {
  REQUIRE(session.memory().release(data.data()));
  allocate<float>(Slab::Numel);
  run_vector([&] { load_slab(data); });
  CHECK_THAT(only_finding(FindingKind::OutOfBounds).message(),
             Mentions("of 'data' in global memory, which has been freed"));
  CHECK_FALSE(session.memory().release(data.data()));
}

}  // namespace
}  // namespace ascsim::test

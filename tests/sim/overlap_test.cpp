// Regions that overlap very many others, as sliding windows do.
#include <random>

#include "sim/checks/races/region_table.hpp"
#include "tests/sim/finding_bench.hpp"

namespace ascsim::test {
namespace {

using sim::TouchedRegion;

// The same for a table and for the plain list of all its entries: of each strand and line, the latest touch that
// overlaps the access, in the strand's present block and before it.
using Latest = std::map<std::tuple<int, models::PlaceId, sim::Use, bool>, int64_t>;

Latest latest_among(const std::vector<const TouchedRegion*>& entries, const TouchedRegion& access, int64_t block) {
  Latest latest;
  for (const TouchedRegion* entry : entries) {
    if (!conflict(entry->use, access.use) || !entry->region.overlaps(access.region)) continue;
    for (const sim::Touch& touch : entry->touches) {
      int64_t& count = latest[{touch.stamp.strand.index, touch.place, entry->use, touch.block == block}];
      count = std::max(count, touch.stamp.count);
    }
  }
  return latest;
}

TEST_CASE("A crowded table gives few rivals, and among them the latest of each line, pipe and block") {
  std::mt19937 random(GENERATE(1, 2));
  const auto below = [&](unsigned end) { return static_cast<int64_t>(random() % end); };
  sim::RegionTable table;
  std::vector<const TouchedRegion*> all;
  size_t rivals_at_end = 0;
  for (int64_t step = 0; step < 1200; ++step) {
    isa::Region region{.base = below(3000), .burst = 1500};
    if (below(2) == 0) region = {.base = below(3000), .burst = 1 + below(40), .repetitions = {{{9, 128 << below(2)}}}};
    const TouchedRegion& entry = table.entry(region, static_cast<sim::Use>(below(3)));
    if (entry.number == all.size()) all.push_back(&entry);
    const int64_t block = step / 500;
    const std::vector<const TouchedRegion*> rivals = table.rivals_of(entry);
    if (step % 7 == 0) REQUIRE(latest_among(rivals, entry, block) == latest_among(all, entry, block));
    REQUIRE(std::ranges::all_of(rivals, [&](const auto* rival) { return rival->region.overlaps(region); }));
    rivals_at_end = rivals.size();
    table.record(entry, {.stamp = {{static_cast<int>(below(2))}, step + 1},
                         .id = {.sequence = static_cast<uint64_t>(step)},
                         .place = static_cast<models::PlaceId>(below(2)),
                         .block = block});
  }
  CHECK(rivals_at_end < 200);
}

TEST_CASE_METHOD(FindingBench, "Among a thousand sliding windows the one missing flag is found") {
  constexpr size_t kWindows = 1000;
  const size_t unguarded = GENERATE_COPY(as<size_t>(), 5, 900, kWindows);
  const auto signal = allocate<float>(Slab::Numel + kWindows);
  run_vector([&] {
    auto slab = filled_tile<Slab>(), other = tile_at<Slab>(8192);
    for (size_t i = 0; i < kWindows; ++i) {
      Global<float, 32, 64> window(&signal[i]);
      line = __LINE__ + 1;
      pto::TSTORE(window, slab);
      if (i != unguarded) hand_over(PIPE_MTE3, PIPE_MTE2);
      pto::TLOAD(other, window);
      pipe_barrier(PIPE_ALL);
    }
  });
  if (unguarded == kWindows) return expect_race(false);
  const sim::Finding& finding = only_finding(FindingKind::Race);
  CHECK(lines_of(finding) == std::vector{line + 2, line});
  CHECK(finding.count == 1);
}

}  // namespace
}  // namespace ascsim::test

// Blocks onto cores, and what holds for the events of any run.
#include <map>
#include <set>

#include "tests/models/steps.hpp"
#include "tests/support/catch.hpp"

namespace ascsim::test {
namespace {

using models::Cycles;
using models::EventKind;

using Ids = std::array<int64_t, 5>;

Ids own_ids() { return {get_block_idx(), get_block_num(), get_subblockid(), get_subblockdim(), get_coreid()}; }

void check_accounts(const Bench& bench) {
  std::map<size_t, Cycles> latest;
  for (const models::Event& event : bench.events) {
    REQUIRE(event.end <= bench.session.cycles());
    if (event.kind == EventKind::Block) continue;
    REQUIRE(std::exchange(latest[lane_of(event.id.core, event.id.pipe)], event.end) <= event.begin);
    REQUIRE(event.stalled >= Cycles(0));
    REQUIRE(event.stalled <= event.end - event.begin);
  }
  const traces::PipeUsage& usage = bench.session.launches().at(0).usage;
  for (const isa::CoreKind kind : {isa::CoreKind::Cube, isa::CoreKind::Vector}) {
    for (const isa::Pipe pipe : isa::kPipes) {
      Cycles total = usage.totals(kind, pipe).busy;
      for (const auto& [reason, cycles] : usage.totals(kind, pipe).stalls) {
        if (reason != "unit_flag") total += cycles;
      }
      CHECK(total <= usage.cores_that_ran(kind) * bench.session.cycles());
    }
  }
}

auto crowded_timeline(Values values) {
  Bench bench(crowded_chip(), values);
  run_crowded_kernel(bench);
  std::vector<std::tuple<models::EventId, int64_t, Cycles, Cycles, Cycles, std::optional<models::EventId>>> timeline;
  timeline.reserve(bench.events.size());
  for (const auto& e : bench.events) timeline.emplace_back(e.id, e.block, e.begin, e.end, e.stalled, e.waker);
  return timeline;
}

TEST_CASE("Blocks beyond the cores queue for the lowest free core") {
  Bench bench(round_chip());
  bench.run_cube([] { multiply(); }, 32);
  CHECK(last_launch_cycles(bench) == 116 + 50 + 116);  // a block takes 2 + 10 + 64 + 40
  const auto blocks = of_kind(bench, EventKind::Block);
  REQUIRE(blocks.size() == 32);
  for (const models::Event& block : blocks) {
    CHECK(block.id.core.ai_core == block.block % 24);
    CHECK(block.begin.count() == (block.block < 24 ? 0 : 116 + 50));
  }
}

TEST_CASE("Each core gets a block, even if an earlier core is free again by then") {
  Bench bench(round_chip({"launch.core_interval_cycles=200"}));
  bench.run_cube([] { multiply(); }, 4);
  const auto blocks = of_kind(bench, EventKind::Block);
  REQUIRE(blocks.size() == 4);
  for (const models::Event& block : blocks) CHECK(block.id.core.ai_core == block.block);
}

TEST_CASE("A waiting block takes the core that comes free first") {
  Bench bench(round_chip({"cores=2"}));
  bench.run_cube([] { spend_calls(get_block_idx() == 0 ? 100 : 10); }, 3);
  const auto blocks = of_kind(bench, EventKind::Block);
  REQUIRE(ends(blocks) == Times{20, 20 + 50 + 20, 200});
  CHECK(blocks[1].id.core.ai_core == 1);
}

TEST_CASE("A vector kernel has two seats on each AI core") {
  Bench bench(round_chip());
  bench.run_vector(double_slab, 48);
  CHECK(last_launch_cycles(bench) == 64);  // 2 + 10 + 32 + 20
  bench.run_vector(double_slab, 49);
  CHECK(last_launch_cycles(bench) == 64 + 50 + 64);
}

TEST_CASE("A mixed block keeps its AI core until all three cores have finished") {
  Bench bench(round_chip({"cores=1"}));
  bench.run([] { spend_calls(1); }, [] { spend_calls(get_subblockid() == 1 ? 30 : 1); }, 2);
  CHECK(last_launch_cycles(bench) == 60 + 50 + 60);
}

TEST_CASE("Each core sees its own ids even after others have run") {
  Bench bench(round_chip());
  std::set<Ids> seen;
  const auto record = [&] {
    pipe_barrier(PIPE_ALL);
    seen.insert(own_ids());
  };
  SECTION("in a mixed kernel") {
    bench.run(record, record, 2);
    CHECK(
        seen ==
        std::set<Ids>{
            {0, 2, 0, 1, 0}, {0, 2, 0, 2, 24}, {0, 2, 1, 2, 25}, {1, 2, 0, 1, 1}, {1, 2, 0, 2, 26}, {1, 2, 1, 2, 27}});
  }
  SECTION("in a vector kernel") {
    bench.run_vector(record, 3);
    CHECK(seen == std::set<Ids>{{0, 3, 0, 1, 24}, {1, 3, 0, 1, 25}, {2, 3, 0, 1, 26}});
  }
}

TEST_CASE("A pipe's intervals never overlap and fit within the run") {
  Bench bench(crowded_chip());
  run_crowded_kernel(bench);
  REQUIRE(bench.session.faults().empty());
  check_accounts(bench);
}

TEST_CASE("A run that hangs on a full queue lasts until the scalar unit has stopped") {
  Bench bench(round_chip());
  bench.run_vector([] {
    wait_flag(PIPE_MTE2, PIPE_V, 0);
    for (int i = 0; i < 40; ++i) double_slab();
  });
  CHECK(last_launch_cycles(bench) == (1 + 32 + 1) * 2);  // the wait, a queue's worth, and the call that finds no room
  check_accounts(bench);
}

TEST_CASE("Events are the same on a second run and without values") {
  const auto first = crowded_timeline(Values::Computed);
  REQUIRE(first.size() > 500);
  CHECK((crowded_timeline(Values::Computed) == first));
  CHECK((crowded_timeline(Values::Skipped) == first));
}

TEST_CASE("Cores are started one after the other") {
  Bench bench(round_chip({"launch.core_interval_cycles=100"}));
  bench.run_vector(double_slab, 3);
  CHECK(starts(bench.named("TADD")) == Times{2, 102, 202});
}

}  // namespace
}  // namespace ascsim::test

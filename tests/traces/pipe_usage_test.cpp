// The totals that the summary is made of.
#include "tests/models/steps.hpp"
#include "tests/support/catch.hpp"
#include "traces/block_spans.hpp"

namespace ascsim::test {
namespace {

using isa::CoreKind;
using isa::Pipe;

TEST_CASE("A wait on a flag is a stall and not busy time") {
  Bench bench(round_chip());
  const auto data = bench.allocate<float>(Slab::Numel);
  const auto kernel = [&] {
    load_slab(data);
    load_slab(data);
    hand_over(PIPE_MTE2, PIPE_V);
    double_slab();
  };
  bench.run_vector(kernel, 3);
  const traces::PipeUsage& usage = bench.session.launches()[0].usage;
  CHECK(usage.cores_that_ran(CoreKind::Vector) == 3);
  CHECK(usage.cores_that_ran(CoreKind::Cube) == 0);
  CHECK(usage.instructions() == 3 * 5);
  CHECK(usage.totals(CoreKind::Vector, Pipe::Scalar).busy.count() == 3 * 5 * 2);
  CHECK(usage.totals(CoreKind::Vector, Pipe::Mte2).busy.count() == 3 * (2 * 84 + 200));
  const traces::PipeTotals& vector = usage.totals(CoreKind::Vector, Pipe::Vector);
  CHECK(vector.busy.count() == 3 * (10 + 32 + 20));
  CHECK(vector.stalls.at("flag_from_mte2").count() == 3 * (2 + 2 * 84 + 200 + 10 - 4 * 2));
}

TEST_CASE("A wait on the unit flag counts as busy time and as a stall") {
  Bench bench(round_chip());
  const auto out = bench.allocate<float>(Result::Numel);
  bench.run_cube([&] {
    multiply<pto::AccPhase::Final, 256>();
    store_result<pto::STPhase::Final>(out);
  });
  const traces::PipeTotals& fixpipe = bench.session.launches()[0].usage.totals(CoreKind::Cube, Pipe::Fix);
  constexpr int kBusy = (2 + 10 + 256 + 40) + 4 + 200 - 2 * 2;  // from its issue to the last block's arrival
  CHECK(fixpipe.busy.count() == kBusy);
  CHECK(fixpipe.stalls.at("unit_flag").count() == kBusy - (20 + 128 + 200));
}

TEST_CASE("A block's span ends with its slowest core") {
  traces::BlockSpans blocks;
  Bench bench(round_chip({"cores=1"}));
  bench.session.listen(blocks);
  bench.run([] { multiply(); }, double_slab, 2);
  REQUIRE(blocks.spans().size() == 2);
  CHECK(blocks.spans()[1].begin.count() == 116 + 50);  // the product takes 2 + 10 + 64 + 40
  CHECK(blocks.spans()[1].end.count() == 116 + 50 + 116);
}

}  // namespace
}  // namespace ascsim::test

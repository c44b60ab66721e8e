// How transfers share the bandwidth of global memory.
#include "tests/models/steps.hpp"
#include "tests/support/catch.hpp"

namespace ascsim::test {
namespace {

TEST_CASE("A lone transfer runs at the lower of its port and the shared bandwidth") {
  const bool port_bound = GENERATE(true, false);
  Bench bench(round_chip({port_bound ? "l2.gb_per_s=1024" : "l2.gb_per_s=32"}));
  const auto data = bench.allocate<float>(Slab::Numel);
  bench.run_vector([&] { load_slab(data); });
  CHECK(last_launch_cycles(bench) == 2 + 20 + 8192 / (port_bound ? 128 : 32) + 200);
}

TEST_CASE("Equal ports share the bandwidth equally") {
  Bench bench(round_chip({"l2.gb_per_s=256"}));
  const auto data = bench.allocate<float>(Slab::Numel);
  bench.run_vector([&] { load_slab(data); }, 8);
  CHECK(ends(bench.named("TLOAD")) == Times(8, 2 + 20 + 8192 / (256 / 8) + 200));
}

TEST_CASE("A slow port leaves the rest of its share to the others") {
  Bench bench(round_chip({"l2.gb_per_s=96", "path.gm_to_l1.fractalising_bytes_per_cycle=32"}));
  const auto data = bench.allocate<float>(Slab::Numel);
  const auto slowly = [&] {
    auto staged = tile_at<Staged>();
    Global<half, 64, 64> global(reinterpret_cast<half*>(data.data()));
    pto::TLOAD(staged, global);
  };
  bench.run(slowly, [&] { get_subblockid() == 0 ? load_slab(data) : spend_calls(1); });
  CHECK(ends(bench.named("TLOAD")) == Times{2 + 20 + 8192 / (96 - 32) + 200, 2 + 20 + 8192 / 32 + 200});
}

TEST_CASE("Shares change whenever a transfer starts or ends") {
  Bench bench(round_chip({"l2.gb_per_s=128"}));
  const auto data = bench.allocate<float>(Slab::Numel);
  const auto staggered = [&] {
    spend_calls(get_block_idx() == 0 ? 0 : 16);
    load_slab(data);
  };
  bench.run_vector(staggered, 2);
  // Each moves half of its bytes alone, in 32 cycles, and half beside the other, in 64.
  CHECK(ends(bench.named("TLOAD")) == Times{22 + 32 + 64 + 200, 22 + 32 + 64 + 32 + 200});
}

TEST_CASE("FixPipe and the vector cores draw on one bandwidth") {
  Bench bench(round_chip({"l2.gb_per_s=192", "path.ub_to_gm.bytes_per_cycle=128", "path.ub_to_gm.setup_cycles=20"}));
  const auto data = bench.allocate<float>(Result::Numel);
  bench.run([&] { store_result(data); }, [&] { store_slab(data); });
  // Three ports get 64 bytes a cycle each. Then FixPipe has 8192 bytes left, at its own 128.
  CHECK(ends(bench.named("TSTORE")) == Times{22 + 128 + 200, 22 + 128 + 200, 22 + 128 + 64 + 200});
}

}  // namespace
}  // namespace ascsim::test

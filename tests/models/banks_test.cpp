// Conflicts in the banks of UB and L1.
#include "tests/models/steps.hpp"
#include "tests/support/catch.hpp"

namespace ascsim::test {
namespace {

TEST_CASE("Two reads of one bank group of UB halve the vector unit's rate") {
  const auto cycles = [](uint32_t b_at) {
    Bench bench(round_chip({"vector.write_delay_cycles=15"}));
    bench.run_vector([&] {
      auto a = tile_at<Slab>(), b = tile_at<Slab>(b_at), sum = tile_at<Slab>(128 * 1024);
      pto::TADD(sum, a, b);
    });
    return last_launch_cycles(bench);
  };
  CHECK(cycles(64 * 1024 + 256) == 2 + 10 + 32 + 20);
  CHECK(cycles(64 * 1024) == 2 + 10 + 2 * 32 + 20);
}

TEST_CASE("A vector instruction overlaps the one before it, unless the mask was written between them") {
  const auto cycles = [](bool writes_mask) {
    Bench bench(round_chip({"vector.remask_cycles=22"}));
    bench.run_vector([&] {
      double_slab();
      if (writes_mask) set_vector_mask(-1, -1);
      double_slab();
    });
    return last_launch_cycles(bench);
  };
  CHECK(cycles(false) == 2 + 10 + 32 + 32 + 20);
  CHECK(cycles(true) == 2 + 10 + 32 + 22 + 32 + 20);
}

TEST_CASE("A load and a move slow each other only within one half of L1") {
  const auto move_ends = [](uint32_t load_at) {
    Bench bench(round_chip({"l1.conflict_share=0.5", "path.gm_to_l1.setup_cycles=30"}));
    const auto data = bench.allocate<half>(Staged::Numel);
    bench.run_cube([&] {
      auto loaded = tile_at<Staged>(load_at), staged = tile_at<Staged>();
      auto left = tile_at<pto::TileLeft<half, 64, 64>>();
      Global<half, 64, 64> global(data.data());
      pto::TLOAD(loaded, global);
      pto::TEXTRACT(left, staged, 0, 0);
    });
    return ends(bench.named("TEXTRACT"))[0];
  };
  // The load writes through all 32 cycles in which the move reads.
  CHECK(move_ends(8192) == move_ends(256 * 1024) + 32 / 2);
}

}  // namespace
}  // namespace ascsim::test

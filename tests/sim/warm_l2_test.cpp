// A warm L2, against really running the launch twice from a cold one.
#include "tests/models/steps.hpp"
#include "tests/support/catch.hpp"

namespace ascsim::test {
namespace {

using models::L2Start;

constexpr size_t kSlabsInL2 = 128;

struct SmallL2Bench : Bench {
  explicit SmallL2Bench(L2Start start)
      : Bench(round_chip({"l2.mib=1", "hbm.gb_per_s=64"}), Values::Computed, {.no_checks = true}, start) {}

  std::span<float> slab(size_t index) const { return data.subspan(index * Slab::Numel); }

  // Four cores share the work, which touches so many slabs.
  void launch(const std::string& pattern, size_t slabs, size_t first = 0) {
    events.clear();
    const auto kernel = [&] {
      ++blocks_run;
      const auto core = static_cast<size_t>(get_block_idx());
      if (pattern == "asks for a value") load_slab(slab(first)), tile_at<Slab>().GetValue(0);
      if (pattern == "product") return multiply_rows(core, slabs);
      for (size_t i = core; i < slabs; i += 4)
        pattern == "copy" && i % 8 >= 4 ? store_slab(slab(first + i)) : load_slab(slab(first + i));
    };
    run_vector(kernel, 4);
  }

  // As a MatMul does: each row of A is read once and one of C written, and all of B is read for each.
  void multiply_rows(size_t core, size_t slabs) const {
    constexpr size_t kSlabsOfB = 16;
    for (size_t row = kSlabsOfB + 2 * core; row + 1 < slabs; row += 8) {
      load_slab(slab(row));
      for (size_t b = 0; b < kSlabsOfB; ++b) load_slab(slab(b));
      store_slab(slab(row + 1));
    }
  }

  // Of the last launch: cycles, and bytes from and to HBM.
  Times cost() const {
    Times sums = {last_launch_cycles(*this), 0, 0};
    for (const models::Event& event : events) {
      sums[1] += event.traffic.from_hbm.count();
      sums[2] += event.traffic.to_hbm.count();
    }
    return sums;
  }

  std::span<float> data = allocate<float>(4 * kSlabsInL2 * Slab::Numel);
  size_t blocks_run = 0;
};

TEST_CASE("A launch from a warm L2 costs what the second of two from a cold one does") {
  const std::string pattern = GENERATE("read", "copy", "product", "asks for a value");
  const size_t slabs = GENERATE(as<size_t>(), 64, kSlabsInL2, kSlabsInL2 + 8, 192, 3 * kSlabsInL2);
  CAPTURE(pattern, slabs);
  Times second, third;
  {
    SmallL2Bench cold(L2Start::Cold);
    for (Times* cost : {&second, &second, &third}) {
      cold.launch(pattern, slabs);
      *cost = cold.cost();
    }
  }
  SmallL2Bench warm(L2Start::Warm);
  warm.launch(pattern, slabs);
  CHECK(warm.cost() == second);
  CHECK(warm.blocks_run == 4);
  CHECK((warm.cost()[1] == 0) == (slabs <= kSlabsInL2));
  warm.launch(pattern, slabs);
  CHECK(warm.cost() == third);
}

TEST_CASE("A later launch finds its new data in L2 only while all of the run's data fit") {
  const size_t slabs = GENERATE(as<size_t>(), 96, 100);
  SmallL2Bench bench(L2Start::Warm);
  bench.launch("read", 32);
  bench.launch("read", slabs, 32);
  CHECK(bench.cost()[1] == (slabs == 96 ? 0 : 100 * 8192));
}

}  // namespace
}  // namespace ascsim::test

// What L2 holds, and what a transfer costs by its hits, its bursts and the other cores.
#include <kernel_operator.h>

#include "tests/models/steps.hpp"
#include "tests/support/catch.hpp"

namespace ascsim::test {
namespace {

using models::L2Start;

constexpr int64_t kMiB = 1 << 20, kLinesPerMiB = kMiB / 512;

struct ColdBench : Bench {
  explicit ColdBench(Settings changes = {})
      : Bench(round_chip(changes), Values::Computed, {.no_checks = true}, L2Start::Cold) {}
};

isa::Region mib_at(int64_t mib, isa::Access access = isa::Access::Read) {
  return {.access = access, .base = mib * kMiB, .burst = kMiB};
}

std::span<float> past_l2(std::span<float> data) {
  return {data.data() + isa::kUncachedOffset / sizeof(float), data.size()};
}

// 32 bursts of 256 bytes.
template <int Pitch>
void load_rows(float* first) {
  auto slab = tile_at<Slab>();
  pto::GlobalTensor<float, pto::TileShape2D<float, 32, 64>, pto::BaseShape2D<float, 32, Pitch>> global(first);
  pto::TLOAD(slab, global);
}

TEST_CASE("L2 replaces its oldest lines, so a sweep of more than it holds never hits") {
  models::L2Cache l2(round_chip({"l2.mib=2"}), L2Start::Cold);
  for (const int64_t mib : {0, 1, 2, 0, 1, 2}) CHECK(l2.access(mib_at(mib)).missed == kLinesPerMiB);
  for (const int64_t mib : {1, 2}) CHECK(l2.access(mib_at(mib)).missed == 0);
}

TEST_CASE("A warm L2 holds what is touched first, up to its capacity") {
  models::L2Cache l2(round_chip({"l2.mib=2"}), L2Start::Warm);
  for (const int64_t mib : {5, 9}) CHECK(l2.access(mib_at(mib)).missed == 0);
  for (const int64_t mib : {1, 5}) CHECK(l2.access(mib_at(mib)).missed == kLinesPerMiB);
}

TEST_CASE("A written line goes to HBM when it is replaced, and only once") {
  models::L2Cache l2(round_chip({"l2.mib=1"}), L2Start::Cold);
  const auto written = l2.access(mib_at(0, isa::Access::Write));
  CHECK(written.missed + written.written_back == 0);
  CHECK(l2.access(mib_at(1)).written_back == kLinesPerMiB);
  CHECK(l2.access(mib_at(2)).written_back == 0);
}

TEST_CASE("Prefetched lines hit, and freed ones do not") {
  models::L2Cache l2(round_chip(), L2Start::Cold);
  l2.prefetch(0, isa::Bytes(kMiB / 4));
  CHECK(l2.access(mib_at(0)).missed == kLinesPerMiB * 3 / 4);
  l2.forget(0, isa::Bytes(kMiB / 2));
  CHECK(l2.access(mib_at(0)).missed == kLinesPerMiB / 2);
}

TEST_CASE("A miss pays HBM's rate and latency, and the next launch finds the lines") {
  ColdBench bench({"hbm.gb_per_s=32", "l2.fill_cycles=40"});
  const auto data = bench.allocate<float>(Slab::Numel);
  bench.run_vector([&] { load_slab(data); });
  CHECK(last_launch_cycles(bench) == 22 + 8192 / 32 + 200 + 300 + 40);
  CHECK(bench.named("TLOAD")[0].traffic.lines_missed == 16);
  bench.run_vector([&] { load_slab(data); });
  CHECK(last_launch_cycles(bench) == 22 + 64 + 200);
}

TEST_CASE("A load that bypasses L2 gets its values from HBM every time, and saves the fill") {
  Bench bench(round_chip({"hbm.gb_per_s=32", "l2.fill_cycles=40"}));
  const auto data = bench.allocate<float>(Slab::Numel), copy = bench.allocate<float>(Slab::Numel);
  std::ranges::fill(data, 3.0F);
  for (int launch = 0; launch < 2; ++launch) {
    bench.run_vector([&] { load_slab(past_l2(data)); });
    CHECK(last_launch_cycles(bench) == 22 + 8192 / 32 + 200 + 300);
  }
  bench.run_vector([&] {
    load_slab(past_l2(data));
    hand_over(PIPE_MTE2, PIPE_MTE3);
    store_slab(copy);
  });
  CHECK(all_equal(copy, 3));
}

TEST_CASE("HBM and L2 take longer over a write than over a read") {
  Bench bench(round_chip({"hbm.gb_per_s=32", "hbm.write_cost=2", "l2.gb_per_s=128", "l2.write_cost=4"}));
  const auto data = bench.allocate<float>(Slab::Numel);
  bench.run_vector([&] { store_slab(past_l2(data)); });
  CHECK(last_launch_cycles(bench) == 2 + 30 + 2 * 8192 / 32 + 200);
  bench.run_vector([&] { store_slab(data); });
  CHECK(last_launch_cycles(bench) == 2 + 30 + 4 * 8192 / 128 + 200);
}

TEST_CASE("L2 has one channel for reads and another for writes") {
  Bench bench(round_chip({"l2.gb_per_s=32", "path.ub_to_gm.setup_cycles=18"}));
  const auto data = bench.allocate<float>(2 * Slab::Numel);
  bench.run_vector([&] {
    load_slab(data);
    store_slab(data.subspan(Slab::Numel));
  });
  CHECK(last_launch_cycles(bench) == 22 + 8192 / 32 + 200);
}

TEST_CASE("Short bursts make more requests, and only so many are in flight") {
  Bench bench(round_chip({"path.gm_to_ub.requests_in_flight=4"}));
  const auto data = bench.allocate<float>(2 * Slab::Numel);
  bench.run_vector([&] { load_slab(data); });
  CHECK(last_launch_cycles(bench) == 22 + 16 / 4 * 200);
  bench.run_vector([&] { load_rows<128>(data.data()); });
  CHECK(last_launch_cycles(bench) == 22 + 32 / 4 * 200);
}

TEST_CASE("A burst that straddles two lines wastes bandwidth") {
  Bench bench(round_chip({"l2.gb_per_s=64", "l2.split_bytes=128"}));
  const auto data = bench.allocate<float>(3 * Slab::Numel);
  bench.run_vector([&] { load_rows<128>(data.data() + 64); });
  CHECK(last_launch_cycles(bench) == 22 + 32 * 256 / 64 + 200);
  bench.run_vector([&] { load_rows<128>(data.data() + 72); });
  CHECK(last_launch_cycles(bench) == 22 + 32 * (256 + 128) / 64 + 200);
}

TEST_CASE("Cores that miss in the same page of HBM take turns") {
  const auto cycles = [](L2Start start, int64_t bytes_apart) {
    Bench bench(round_chip({"l2.turn_cycles=4", "hbm.page_kib=64"}), Values::Computed, {.no_checks = true}, start);
    const auto data = bench.allocate<float>(kMiB);
    bench.run_vector([&] { load_slab(data.subspan(static_cast<size_t>(get_block_idx() * bytes_apart / 4))); }, 3);
    return last_launch_cycles(bench);
  };
  constexpr int kQueue = 16 * 2 * 4;  // requests, rivals, turn
  CHECK(cycles(L2Start::Warm, 0) == 22 + 64 + 200);
  CHECK(cycles(L2Start::Warm, 8192) == 22 + 64 + 200);
  CHECK(cycles(L2Start::Cold, 8192) == 22 + kQueue + 500);
  CHECK(cycles(L2Start::Cold, 65536) == 22 + 64 + 500);
}

TEST_CASE("Every allocation starts a page of HBM, so times do not depend on where the system puts it") {
  Bench bench;
  for (const size_t count : {1, 5000, 700'000})
    CHECK(reinterpret_cast<uintptr_t>(bench.allocate<float>(count).data()) % (2 * kMiB) == 0);
}

TEST_CASE("A line that another core has asked for is no hit until it has come") {
  ColdBench bench({"hbm.gb_per_s=32"});
  const auto data = bench.allocate<float>(Slab::Numel);
  bench.run_vector([&] { load_slab(data); }, 2);
  constexpr int kFromHbm = 22 + 8192 / 32 + 200 + 300;
  CHECK(ends(bench.named("TLOAD")) == Times{kFromHbm, kFromHbm});
  CHECK(bench.named("TLOAD")[0].traffic.lines_missed + bench.named("TLOAD")[1].traffic.lines_missed == 16);
}

TEST_CASE("A load takes longer to be answered while HBM is busy") {
  const auto last_latency = [](std::string_view queue) {
    ColdBench bench({"hbm.gb_per_s=32", queue});
    constexpr int kLoads = 100;
    const auto data = bench.allocate<float>(kLoads * Slab::Numel);
    bench.run_vector([&] {
      for (size_t load = 0; load < kLoads; ++load) load_slab(data.subspan(load * Slab::Numel));
    });
    return last_launch_cycles(bench) - 2 - kLoads * (20 + 8192 / 32);
  };
  CHECK(last_latency("hbm.queue_cycles=0") == 500);
  // HBM works for 256 cycles in every 276, and the queue grows with the square of that.
  CHECK(std::abs(static_cast<double>(last_latency("hbm.queue_cycles=400") - 500) - 400 * 0.928 * 0.928) < 15);
}

TEST_CASE("The cores of a cold launch wait for their code, the longer the more there are") {
  ColdBench bench({"launch.cold_fetch_cycles=100"});
  bench.run_cube([] { spend_calls(1); }, 3);
  CHECK(last_launch_cycles(bench) == 3 * 100 + 2);
  bench.run_cube([] { spend_calls(1); }, 3);
  CHECK(last_launch_cycles(bench) == 2);
}

TEST_CASE("The scalar unit waits for a line of global memory once") {
  ColdBench bench({"scalar.cache_kib=1"});
  const auto data = bench.allocate<int32_t>(1024);
  const auto cycles_to_read = [&](std::initializer_list<size_t> elements) {
    bench.run_vector([&] {
      AscendC::GlobalTensor<int32_t> tensor;
      tensor.SetGlobalBuffer(data.data());
      for (const size_t element : elements) tensor.GetValue(element);
    });
    return last_launch_cycles(bench);
  };
  constexpr int kAccess = 2 + 8, kFromL2 = 1 + 200;
  CHECK(cycles_to_read({0, 15}) == 2 * kAccess + kFromL2 + 300);
  CHECK(cycles_to_read({0, 15, 16}) == 3 * kAccess + 2 * kFromL2);
}

}  // namespace
}  // namespace ascsim::test

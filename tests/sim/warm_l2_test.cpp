// A warm L2, against really running the launch twice from a cold one.
#include <sys/mman.h>
#include <unistd.h>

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

TEST_CASE("Any number of launches find their new data in L2 while all fit, and late repeats run once") {
  SmallL2Bench bench(L2Start::Warm);
  const int runs = fileno(std::tmpfile());
  for (size_t i = 0; i < kSlabsInL2 + 2; ++i) {
    bench.events.clear();
    bench.run_vector([&] {
      if (write(runs, "x", 1) == 1) load_slab(bench.slab(i));
    });
    REQUIRE(bench.cost()[1] == (i < kSlabsInL2 ? 0 : 8192));
  }
  CHECK(lseek(runs, 0, SEEK_END) == kSlabsInL2 + 2 + 16);
}

TEST_CASE("A late launch of a new shape that outgrows L2 finds none of its new data there") {
  SmallL2Bench bench(L2Start::Warm);
  for (int i = 0; i < 20; ++i) bench.run_vector([&] { load_slab(bench.slab(0)); });
  bench.launch("read", 200, 1);
  CHECK(bench.cost()[1] == 200 * 8192);
}

TEST_CASE("Data that fit are in L2 even if the rehearsal dies") {
  SmallL2Bench bench(L2Start::Warm);
  const pid_t original = getpid();
  bench.run_vector([&] { getpid() == original ? load_slab(bench.slab(0)) : _exit(1); });
  CHECK(bench.named("TLOAD").at(0).traffic.lines_missed == 0);
}

TEST_CASE("A rehearsal follows stores to a mapped file, and neither changes it nor reads all of it") {
  constexpr size_t kSlabs = 2 * kSlabsInL2, kFileBytes = (5 << 20) + 4096, kMappedBytes = size_t{1} << 30;
  const int file = fileno(std::tmpfile());
  REQUIRE(ftruncate(file, kFileBytes) == 0);
  // To read past the file's end is a crash.
  auto* const mapped = static_cast<float*>(mmap(nullptr, kMappedBytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0));
  float& last = mapped[kFileBytes / sizeof(float) - 1];
  last = 5;

  SmallL2Bench bench(L2Start::Warm);
  bench.session.memory().accept_host_memory(true);
  bench.run_vector([&] {
    if (++last != 6) return;
    for (size_t i = 0; i < kSlabs; ++i) store_slab({mapped + i * Slab::Numel, Slab::Numel});
  });
  CHECK(last == 6);
  // L2 starts full of the rehearsal's dirty lines, so each line that is stored pushes one out.
  CHECK(bench.cost()[2] == kSlabs * 8192);
  munmap(mapped, kMappedBytes);
}

}  // namespace
}  // namespace ascsim::test

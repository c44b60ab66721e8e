// What the simulator asks of its host: threads that change no bit, and no allocation for each instruction.
#include <atomic>
#include <cstdlib>

#include "tests/models/steps.hpp"
#include "tests/support/catch.hpp"

// A sanitizer has a malloc of its own.
#ifndef ASCSIM_SANITIZED
namespace {
std::atomic<int64_t> allocations = 0;
}  // namespace

// glibc lets a program stand in for malloc, which also sees the libraries' calls.
extern "C" void* __libc_malloc(size_t size);
extern "C" void* malloc(size_t size) noexcept {
  ++allocations;
  return __libc_malloc(size);
}
#endif

namespace ascsim::test {
namespace {

#ifndef ASCSIM_SANITIZED
TEST_CASE("Without values, checks and trace, a longer run allocates no more") {
  const auto allocations_for = [](int rounds) {
    // With more, the log's reader is a thread that now and then starts anew.
    Bench bench(chip(), Values::Skipped, {.threads = 1, .no_checks = true});
    bench.session.stop_listening();
    const auto data = bench.allocate<float>(Result::Numel);
    const int64_t before = allocations;
    const auto cube = [&] {
      for (int round = 0; round < rounds; ++round) {
        multiply<pto::AccPhase::Final>();
        store_result<pto::STPhase::Final>(data);
        signal_cores(PIPE_FIX, 2);
        wait_flag_dev(1);
      }
    };
    const auto vector = [&] {
      for (int round = 0; round < rounds; ++round) {
        wait_flag_dev(0);
        load_slab(data);
        hand_over(PIPE_MTE2, PIPE_V);
        double_slab();
        signal_cores(PIPE_V, 2, 1);
      }
    };
    bench.run(cube, vector, 2);
    return allocations - before;
  };
  allocations_for(1000);  // pools grow to their size
  const int64_t shorter = allocations_for(1000);
  CHECK(shorter > 0);
  CHECK(allocations_for(3000) < shorter + 20);  // with 64,000 more instructions
}
#endif

TEST_CASE("Cores that hand values on through global memory give the same bits on any number of threads") {
  constexpr int64_t kCores = 8;
  constexpr int kRounds = 100;
  const int threads = GENERATE(1, 2, 7);
  Bench bench(round_chip(), Values::Computed, {.threads = threads, .no_checks = true});
  const auto data = bench.allocate<float>(kCores * Slab::Numel);
  for (size_t i = 0; i < data.size(); ++i)
    data[i] = static_cast<float>(i / Slab::Numel);  // NOLINT(bugprone-integer-division)
  const auto part = [&](int64_t core) {
    return data.subspan(static_cast<size_t>(core % kCores * Slab::Numel), Slab::Numel);
  };
  const auto kernel = [&] {
    auto slab = tile_at<Slab>();
    for (int round = 0; round < kRounds; ++round) {
      load_slab(part(get_block_idx() + 3));
      signal_cores(PIPE_MTE2, 0);
      wait_flag_dev(0);
      pto::TADDS(slab, slab, 1);
      hand_over(PIPE_V, PIPE_MTE3);
      store_slab(part(get_block_idx()));
      signal_cores(PIPE_MTE3, 0);
      wait_flag_dev(0);
    }
  };
  bench.run_vector(kernel, kCores);
  for (int64_t core = 0; core < kCores; ++core)
    CHECK(all_equal(part(core), static_cast<float>((core + 3 * kRounds) % kCores + kRounds)));
}

}  // namespace
}  // namespace ascsim::test

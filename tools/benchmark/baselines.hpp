// What this machine can do at best, for the benchmark's ratios.
#pragma once

#include <algorithm>
#include <chrono>
#include <optional>

namespace ascsim::benchmark {

// The same for the baselines and for ascsim, so that noise favours neither.
constexpr int kRepeats = 5;

template <typename Work>
double best_seconds(int repeats, Work work) {
  double best = 1e9;
  for (int i = 0; i < repeats; ++i) {
    const auto began = std::chrono::steady_clock::now();
    work();
    best = std::min(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count());
  }
  return best;
}

// Both print what they measure. OpenBLAS is no dependency, so it may be missing.
std::optional<double> openblas_gflops(int side);
double bare_systemc_instructions_per_second();

}  // namespace ascsim::benchmark

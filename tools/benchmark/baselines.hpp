// What this machine can do at best, for the benchmark's ratios.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>

namespace ascsim::benchmark {

template <typename Work>
double seconds_of(Work work) {
  const auto began = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
}

struct Baseline {
  std::string name;
  std::function<double()> measure_rate;
};

// In GFLOP/s. OpenBLAS is no dependency, so it may be missing.
std::optional<Baseline> openblas(int side);
// In empty instructions a second. A process can have only one.
Baseline bare_systemc();

}  // namespace ascsim::benchmark

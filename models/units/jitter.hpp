// Seeded delays for one pipe. The hardware promises order and no timing, so a pipe may be held up before any step.
#pragma once

#include <optional>
#include <random>

#include "models/cycles.hpp"

namespace ascsim::models {

class Jitter {
 public:
  void begin_launch(std::optional<uint64_t> seed, size_t lane) {
    random_.reset();
    if (!seed) return;
    std::seed_seq words{*seed, *seed >> 32, uint64_t{lane}};
    random_.emplace(words);
  }

  // Every other step goes on at once; the rest wait for anything from a cycle to the time of a large transfer.
  Cycles delay() {
    constexpr uint32_t kMagnitudes = 13;
    if (!random_ || (*random_)() % 2 == 0) return {};
    const int64_t longest = int64_t{2} << (*random_)() % kMagnitudes;
    return Cycles(static_cast<int64_t>((*random_)()) % longest);
  }

 private:
  std::optional<std::minstd_rand> random_;
};

}  // namespace ascsim::models

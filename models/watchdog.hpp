// Tells a kernel that will never end from one that is only long.
#pragma once

#include <bitset>
#include <unordered_map>

#include "models/launch.hpp"

namespace ascsim::models {

// A launch gets on when a block ends, or when it reaches global memory that it has not reached before.
class Watchdog {
 public:
  void begin_launch(int64_t limit) {
    limit_ = limit;
    calls_ = idle_polls_ = 0;
    reached_.clear();
  }

  void note_block_end() { calls_ = idle_polls_ = 0; }
  void note_global_access(int64_t address) {
    constexpr int64_t kGranule = 32;
    const auto granule = static_cast<uint64_t>(address / kGranule);
    auto bit = reached_[granule / kGranulesPerPage][granule % kGranulesPerPage];
    if (!bit) calls_ = 0;
    bit = true;
  }
  // Any core did something other than read the same word again.
  void note_work() { idle_polls_ = 0; }

  bool is_one_call_too_many() { return ++calls_ > limit_; }
  bool is_one_poll_too_many() { return ++idle_polls_ > limit_ / kCallsPerPoll; }

 private:
  static constexpr size_t kGranulesPerPage = 1 << 14;

  int64_t limit_ = 0;
  int64_t calls_ = 0;
  int64_t idle_polls_ = 0;
  std::unordered_map<uint64_t, std::bitset<kGranulesPerPage>> reached_;
};

}  // namespace ascsim::models

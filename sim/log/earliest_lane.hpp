// Of many lanes, each with a time or with none, finds the earliest; a tie goes to the lowest. It is a tournament, as a
// heap's branches would be mispredicted at every instruction.
#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "models/instruction.hpp"

namespace ascsim::sim {

class EarliestLane {
 public:
  explicit EarliestLane(size_t lanes) : leaves_(std::bit_ceil(lanes)), winners_(2 * leaves_, kNone) {}

  void set(size_t lane, models::Cycles time) { replay(lane, static_cast<uint64_t>(time.count()) << kLaneBits | lane); }
  void clear(size_t lane) { replay(lane, kNone); }

  bool is_before(models::Cycles time) const {
    return winners_[1] != kNone && static_cast<int64_t>(winners_[1] >> kLaneBits) < time.count();
  }
  size_t lane() const { return winners_[1] % (1U << kLaneBits); }

 private:
  static constexpr int kLaneBits = models::ShortId::kLaneBits;
  static constexpr uint64_t kNone = UINT64_MAX;

  void replay(size_t lane, uint64_t key) {
    for (size_t node = leaves_ + lane; node > 1; node /= 2) {
      winners_[node] = key;
      key = std::min(key, winners_[node ^ 1]);
    }
    winners_[1] = key;
  }

  size_t leaves_;
  std::vector<uint64_t> winners_;
};

}  // namespace ascsim::sim

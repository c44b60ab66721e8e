// Cuts UB wherever a burst of some region starts or ends. Following bytes piece by piece then costs as much as there
// are bursts, however long they are.
#pragma once

#include <algorithm>
#include <vector>

#include "isa/machine/region.hpp"

namespace ascsim::isa {

class Pieces {
 public:
  // Others are out of bounds, and their call never runs.
  static bool can_follow(const Region& region) {
    constexpr int64_t kMostBursts = 1 << 20;
    if (region.space != Space::Ub || region.owner != Owner::Issuer || region.role == Role::Indexed || region.empty())
      return false;
    int64_t bursts = 1;
    for (const Repetition& repetition : region.repetitions)
      bursts = std::min(bursts * std::min(repetition.count, kMostBursts), kMostBursts);
    return bursts < kMostBursts;
  }

  void cut_at(int64_t address) { cuts_.push_back(address); }
  void cut_by(const Region& region) {
    region.for_each_burst([&](int64_t address) { cuts_.insert(cuts_.end(), {address, address + region.burst}); });
  }

  // Ends the cutting, and gives the number of pieces.
  size_t count() {
    std::ranges::sort(cuts_);
    cuts_.erase(std::unique(cuts_.begin(), cuts_.end()), cuts_.end());
    return cuts_.empty() ? 0 : cuts_.size() - 1;
  }

  Region::Extent bytes_of(size_t piece) const { return {cuts_[piece], cuts_[piece + 1]}; }

  template <typename Visit>
  void for_each_in(const Region& region, Visit visit) const {
    region.for_each_burst([&](int64_t address) {
      auto piece = static_cast<size_t>(std::ranges::lower_bound(cuts_, address) - cuts_.begin());
      for (; cuts_[piece] < address + region.burst; ++piece) visit(piece);
    });
  }

 private:
  std::vector<int64_t> cuts_;
};

}  // namespace ascsim::isa

// What a pipe knows to be complete, on every pipe of the chip.
#pragma once

#include <algorithm>
#include <array>
#include <boost/container/small_vector.hpp>
#include <memory>
#include <utility>
#include <vector>

#include "models/event.hpp"

namespace ascsim::sim {

// A core has a strand for each pipe, and one more for what is complete once the scalar unit has gone past it.
inline constexpr int kStrandsPerCore = isa::kPipeCount + 1;
inline constexpr int kStrandsPerAiCore = kStrandsPerCore * models::kCoresPerAiCore;

struct Strand {
  int index = 0;

  static Strand of(models::CoreId core, isa::Pipe pipe) {
    return {static_cast<int>(core.index() * kStrandsPerCore + isa::index_of(pipe))};
  }
  static Strand of_issue(models::CoreId core) {
    return {static_cast<int>(core.index()) * kStrandsPerCore + isa::kPipeCount};
  }

  int ai_core() const { return index / kStrandsPerAiCore; }
  models::CoreId core() const { return {ai_core(), index % kStrandsPerAiCore / kStrandsPerCore}; }
  bool operator==(const Strand&) const = default;
};

// All on the strand whose sequence number is below `count`.
struct Stamp {
  Strand strand;
  int64_t count = 0;
};

// A flag or barrier that may turn out to be redundant.
enum class Suspect : int32_t { None = -1 };

class VectorClock {
 public:
  // Without the suspect, the clock would know only this much of the strand.
  struct Doubt {
    Suspect suspect;
    Stamp known;
  };

  explicit VectorClock(int ai_core = -1) : ai_core_(ai_core) {}

  int64_t count(Strand strand) const {
    if (strand.ai_core() == ai_core_) return near_[static_cast<size_t>(strand.index % kStrandsPerAiCore)];
    return far_ && strand.index < std::ssize(*far_) ? (*far_)[static_cast<size_t>(strand.index)] : 0;
  }
  bool covers(Stamp stamp) const { return count(stamp.strand) >= stamp.count; }

  // `through` is the sync by which it comes to know. Doubts do not pass from one AI core to another.
  void learn(Stamp stamp, Suspect through = Suspect::None);
  void join(const VectorClock& other, Suspect through = Suspect::None);

  int ai_core() const { return ai_core_; }
  const auto& doubts() const { return doubts_; }
  template <typename Predicate>
  void drop_doubts_if(Predicate predicate) {
    doubts_.erase(std::remove_if(doubts_.begin(), doubts_.end(), predicate), doubts_.end());
  }

 private:
  using Counts = std::vector<int64_t>;

  Strand near_strand(size_t offset) const { return {ai_core_ * kStrandsPerAiCore + static_cast<int>(offset)}; }
  const Doubt* find(Suspect suspect, Strand strand) const;
  int64_t count_without(Suspect suspect, Strand strand) const;
  void join_far(const Counts& counts);

  // Most kernels never order two AI cores, so the rest of the chip is shared between clocks and seldom copied.
  int ai_core_;
  std::array<int64_t, kStrandsPerAiCore> near_ = {};
  std::shared_ptr<const Counts> far_;
  boost::container::small_vector<Doubt, 4> doubts_;
};

}  // namespace ascsim::sim

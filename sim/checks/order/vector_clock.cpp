#include "sim/checks/order/vector_clock.hpp"

#include <algorithm>

namespace ascsim::sim {

const VectorClock::Doubt* VectorClock::find(Suspect suspect, Strand strand) const {
  const auto found = std::ranges::find_if(
      doubts_, [&](const Doubt& doubt) { return doubt.suspect == suspect && doubt.known.strand == strand; });
  return found == doubts_.end() ? nullptr : &*found;
}

int64_t VectorClock::count_without(Suspect suspect, Strand strand) const {
  const Doubt* doubt = find(suspect, strand);
  return doubt != nullptr ? doubt->known.count : count(strand);
}

void VectorClock::learn(Stamp stamp, Suspect through) {
  if (stamp.strand.ai_core() != ai_core_) {
    if (covers(stamp)) return;
    Counts counts(static_cast<size_t>(stamp.strand.index) + 1);
    counts.back() = stamp.count;
    return join_far(counts);
  }
  int64_t& known = near_[static_cast<size_t>(stamp.strand.index % kStrandsPerAiCore)];
  if (through != Suspect::None && stamp.count > known && find(through, stamp.strand) == nullptr) {
    doubts_.push_back({through, {stamp.strand, known}});
  }
  known = std::max(known, stamp.count);
  if (doubts_.empty()) return;
  for (Doubt& doubt : doubts_) {
    if (doubt.known.strand == stamp.strand && doubt.suspect != through) {
      doubt.known.count = std::max(doubt.known.count, stamp.count);
    }
  }
  drop_doubts_if([&](const Doubt& doubt) { return doubt.known.count >= count(doubt.known.strand); });
}

void VectorClock::join(const VectorClock& other, Suspect through) {
  if (other.far_ && other.far_ != far_) {
    if (!far_ && other.ai_core_ == ai_core_) {
      far_ = other.far_;
    } else {
      join_far(*other.far_);
    }
  }
  if (other.ai_core_ != ai_core_) {
    if (other.ai_core_ < 0) return;
    Counts counts(static_cast<size_t>(other.near_strand(0).index));
    counts.insert(counts.end(), other.near_.begin(), other.near_.end());
    return join_far(counts);
  }

  // Each doubt is joined as it would be in a run without its suspect.
  for (Doubt& doubt : doubts_) {
    if (doubt.suspect == through) continue;
    doubt.known.count = std::max(doubt.known.count, other.count_without(doubt.suspect, doubt.known.strand));
  }
  for (const auto& [suspect, known] : other.doubts_) {
    if (suspect == through || find(suspect, known.strand) != nullptr) continue;
    doubts_.push_back({suspect, {known.strand, std::max(known.count, count(known.strand))}});
  }
  for (size_t i = 0; through != Suspect::None && i < near_.size(); ++i) {
    if (other.near_[i] > near_[i] && find(through, near_strand(i)) == nullptr) {
      doubts_.push_back({through, {near_strand(i), near_[i]}});
    }
  }
  for (size_t i = 0; i < near_.size(); ++i) near_[i] = std::max(near_[i], other.near_[i]);
  drop_doubts_if([&](const Doubt& doubt) { return doubt.known.count >= count(doubt.known.strand); });
}

void VectorClock::join_far(const Counts& counts) {
  if (far_ && far_->size() >= counts.size() &&
      std::equal(counts.begin(), counts.end(), far_->begin(), std::less_equal{})) {
    return;
  }
  auto joined = far_ ? std::make_shared<Counts>(*far_) : std::make_shared<Counts>();
  joined->resize(std::max(joined->size(), counts.size()));
  for (size_t i = 0; i < counts.size(); ++i) {
    (*joined)[i] = std::max((*joined)[i], counts[i]);
    if (const Strand strand{static_cast<int>(i)}; strand.ai_core() == ai_core_) learn({strand, counts[i]});
  }
  far_ = std::move(joined);
}

}  // namespace ascsim::sim

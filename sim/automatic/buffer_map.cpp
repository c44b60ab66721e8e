#include "sim/automatic/buffer_map.hpp"

#include <algorithm>
#include <deque>

namespace ascsim::sim {

BufferMap::BufferMap(isa::Bytes capacity, int64_t usual_end, int64_t alignment)
    : usual_end_(usual_end), granule_(alignment), freed_at_(static_cast<size_t>(capacity.count() / alignment)) {}

// Small tiles gather at the top, where they split no room that a large one needs.
std::optional<int64_t> BufferMap::find_room(isa::Bytes size, bool packs) const {
  constexpr int64_t kSmallShare = 64, kTopShare = 32;
  const bool is_small = size.count() <= usual_end_ / kSmallShare;
  std::optional<int64_t> room;
  if (is_small) room = find_between({usual_end_ - usual_end_ / kTopShare, usual_end_}, size, packs, true);
  if (!room) room = find_between({0, usual_end_}, size, packs || is_small, is_small);
  return room ? room : find_between({0, std::ssize(freed_at_) * granule_}, size, true, false);
}

std::optional<int64_t> BufferMap::find_between(Extent range, isa::Bytes size, bool packs, bool from_top) const {
  const auto [first, end] = granules_of(range);
  const int64_t length = isa::ceil_div(size.count(), granule_);
  const auto time = [&](int64_t granule) { return freed_at_[static_cast<size_t>(granule)]; };
  std::optional<int64_t> best;
  Time best_time = kTaken;
  std::deque<int64_t> latest;  // the granules of the window that no later one outlasts
  for (int64_t last = first; last < end; ++last) {
    while (!latest.empty() && time(latest.back()) <= time(last)) latest.pop_back();
    latest.push_back(last);
    const int64_t start = last - length + 1;
    if (latest.front() < start) latest.pop_front();
    if (start < first || time(latest.front()) == kTaken) continue;
    const bool ends_a_gap = start == first || last + 1 == end || time(start - 1) == kTaken || time(last + 1) == kTaken;
    // Among equals it takes room at an end of the buffer, which stays clear of the others when its neighbour goes.
    const bool wins_ties = best && (from_top || (packs && last + 1 == end && *best != range.first));
    if ((packs && !ends_a_gap) || time(latest.front()) >= best_time + (wins_ties ? 1 : 0)) continue;
    best = start * granule_;
    best_time = time(latest.front());
  }
  return best;
}

BufferMap::Extent BufferMap::granules_of(Extent bytes) const {
  const int64_t capacity = std::ssize(freed_at_) * granule_, first = std::clamp<int64_t>(bytes.first, 0, capacity);
  return {first / granule_, isa::ceil_div(std::clamp(bytes.end, first, capacity), granule_)};
}

bool BufferMap::is_free(Extent bytes) const {
  const auto [first, end] = granules_of(bytes);
  return std::find(freed_at_.begin() + first, freed_at_.begin() + end, kTaken) == freed_at_.begin() + end;
}

bool BufferMap::was_used(Extent bytes) const {
  const auto [first, end] = granules_of(bytes);
  return std::any_of(freed_at_.begin() + first, freed_at_.begin() + end, [](Time time) { return time != 0; });
}

void BufferMap::mark(Extent bytes, Time time) {
  const auto [first, end] = granules_of(bytes);
  std::fill(freed_at_.begin() + first, freed_at_.begin() + end, time);
}

}  // namespace ascsim::sim

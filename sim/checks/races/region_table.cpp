#include "sim/checks/races/region_table.hpp"

#include <algorithm>
#include <bit>

namespace ascsim::sim {
namespace {

bool conflict(Use a, Use b) {
  if (a == Use::Read || b == Use::Read)
    return a == Use::Write || b == Use::Write || a == Use::Atomic || b == Use::Atomic;
  return a != Use::Atomic || b != Use::Atomic;
}

}  // namespace

void RegionTable::Entry::record(const Touch& touch) const {
  const auto earlier = std::ranges::find_if(touches, [&](const Touch& other) {
    return other.place == touch.place && other.stamp.strand == touch.stamp.strand;
  });
  if (earlier == touches.end()) {
    touches.push_back(touch);
  } else {
    *earlier = touch;
  }
}

const RegionTable::Entry& RegionTable::entry(const isa::Region& region, Use use) {
  if (const auto known = entries_.find(Key{region, use}); known != entries_.end()) return *known;

  const Entry& added = *entries_.insert(Entry{region, use}).first;
  const auto [first, end] = region.extent();
  const auto width = static_cast<int>(std::bit_width(static_cast<uint64_t>(end - first - 1)));
  (use == Use::Read ? reads_ : others_)[width].emplace(first, &added);
  link(added, others_);
  if (use != Use::Read) link(added, reads_);
  return added;
}

void RegionTable::link(const Entry& entry, const Index& index) {
  const auto [first, end] = entry.region.extent();
  for (const auto& [width, by_first] : index) {
    for (auto at = by_first.upper_bound(first - (int64_t{1} << width)); at != by_first.end() && at->first < end; ++at) {
      const Entry& other = *at->second;
      if (!conflict(entry.use, other.use) || !entry.region.overlaps(other.region)) continue;
      entry.rivals.push_back(&other);
      if (&other != &entry) other.rivals.push_back(&entry);
    }
  }
}

}  // namespace ascsim::sim

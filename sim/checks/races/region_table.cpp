#include "sim/checks/races/region_table.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace ascsim::sim {
namespace {

bool conflict(Use a, Use b) {
  if (a == Use::Read || b == Use::Read)
    return a == Use::Write || b == Use::Write || a == Use::Atomic || b == Use::Atomic;
  return a != Use::Atomic || b != Use::Atomic;
}

// 0 for a single burst.
int64_t pitch_of(const isa::Region& region) {
  int64_t pitch = 0;
  for (const auto& [count, stride] : region.repetitions) pitch = count > 1 ? std::gcd(pitch, stride) : pitch;
  return pitch;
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
  const Entry wanted{region, use};
  if (const auto found = known_.find(&wanted); found != known_.end()) return **found;
  const Entry& added = *entries_.emplace_back(std::make_unique<Entry>(wanted));
  known_.insert(&added);

  const auto [first, end] = region.extent();
  const auto width = static_cast<int>(std::bit_width(static_cast<uint64_t>(end - first - 1)));
  const int64_t pitch = pitch_of(region);
  Shelf& shelf = (use == Use::Read ? reads_ : others_)[{width, pitch}];
  shelf.longest_burst = std::max(shelf.longest_burst, region.burst);
  shelf.entries.emplace(std::pair(first >> width, pitch == 0 ? 0 : first % pitch), &added);
  link(added, others_);
  if (use != Use::Read) link(added, reads_);
  return added;
}

void RegionTable::link(const Entry& entry, const Index& index) {
  const auto [first, end] = entry.region.extent();
  for (const auto& [shape, shelf] : index) {
    const auto& [width, pitch] = shape;
    const auto link_columns = [&, &entries = shelf.entries](int64_t band, int64_t lowest, int64_t highest) {
      for (auto at = entries.lower_bound({band, lowest}); at != entries.end() && at->first <= std::pair(band, highest);
           ++at) {
        const Entry& other = *at->second;
        if (!conflict(entry.use, other.use) || !entry.region.overlaps(other.region)) continue;
        entry.rivals.push_back(&other);
        if (&other != &entry) other.rivals.push_back(&entry);
      }
    };
    const bool keeps_columns = pitch > shelf.longest_burst + entry.region.burst && pitch_of(entry.region) % pitch == 0;
    for (auto at = shelf.entries.lower_bound({(first >> width) - 1, 0});
         at != shelf.entries.end() && at->first.first <= (end - 1) >> width;
         at = shelf.entries.lower_bound({at->first.first + 1, 0})) {
      if (!keeps_columns) {
        link_columns(at->first.first, 0, pitch);
        continue;
      }
      for (const int64_t column : {first % pitch - pitch, first % pitch, first % pitch + pitch}) {
        link_columns(at->first.first, column - shelf.longest_burst + 1, column + entry.region.burst - 1);
      }
    }
  }
}

}  // namespace ascsim::sim

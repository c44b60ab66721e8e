#include "sim/checks/races/region_table.hpp"

#include <algorithm>

namespace ascsim::sim {

const TouchedRegion& RegionTable::entry(const isa::Region& region, Use use) {
  const TouchedRegion wanted{region, use, static_cast<uint32_t>(entries_.size())};
  if (const auto found = known_.find(&wanted); found != known_.end()) return **found;
  const TouchedRegion& added = *entries_.emplace_back(std::make_unique<TouchedRegion>(wanted));
  known_.insert(&added);
  if (latest_) return added;

  const Shelving shelving(region);
  Shelf& shelf = (use == Use::Read ? reads_ : others_)[{shelving.width, shelving.pitch}];
  shelf.longest_burst = std::max(shelf.longest_burst, region.burst);
  shelf.entries.emplace(std::pair(shelving.band, shelving.column), &added);
  link(added, others_);
  if (use != Use::Read) link(added, reads_);
  return added;
}

const std::vector<const TouchedRegion*>& RegionTable::rivals_of(const TouchedRegion& entry) {
  looks_left_ += kLooksPerAccess - std::ssize(entry.rivals);
  if (looks_left_ < 0 && !latest_) drop_lists();
  return latest_ ? latest_->rivals_of(entry) : entry.rivals;
}

void RegionTable::record(const TouchedRegion& entry, const Touch& touch) {
  if (Touch* const earlier = entry.touch_by(touch.stamp.strand, touch.place)) {
    *earlier = touch;
  } else {
    entry.touches.push_back(touch);
  }
  if (latest_) latest_->note(entry, touch);
}

void RegionTable::drop_lists() {
  reads_.clear();
  others_.clear();
  std::vector<std::pair<const TouchedRegion*, const Touch*>> all;
  for (const auto& entry : entries_) {
    entry->rivals = std::vector<const TouchedRegion*>();
    for (const Touch& touch : entry->touches) all.emplace_back(entry.get(), &touch);
  }
  std::ranges::stable_sort(all, {}, [](const auto& one) { return one.second->id.sequence; });
  latest_ = std::make_unique<LatestTouches>();
  for (const auto& [entry, touch] : all) latest_->note(*entry, *touch);
}

void RegionTable::link(const TouchedRegion& entry, const Index& index) {
  const auto [first, end] = entry.region.extent();
  const int64_t own_pitch = Shelving(entry.region).pitch;
  for (const auto& [shape, shelf] : index) {
    const auto& [width, pitch] = shape;
    const auto link_columns = [&, &entries = shelf.entries](int64_t band, int64_t lowest, int64_t highest) {
      for (auto at = entries.lower_bound({band, lowest}); at != entries.end() && at->first <= std::pair(band, highest);
           ++at) {
        const TouchedRegion& other = *at->second;
        --looks_left_;
        if (!conflict(entry.use, other.use) || !entry.region.overlaps(other.region)) continue;
        entry.rivals.push_back(&other);
        if (&other != &entry) other.rivals.push_back(&entry);
      }
    };
    const bool keeps_columns = pitch > shelf.longest_burst + entry.region.burst && own_pitch % pitch == 0;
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

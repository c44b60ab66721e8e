// A set of addresses, held as disjoint ranges.
#pragma once

#include <map>

#include "isa/machine/region.hpp"

namespace ascsim::sim {

using Extent = isa::Region::Extent;

inline Extent extent_of(const void* data, size_t bytes) {
  const auto first = reinterpret_cast<intptr_t>(data);
  return {first, first + static_cast<int64_t>(bytes)};
}

class ExtentSet {
 public:
  void add(Extent extent) {
    auto range = ends_.upper_bound(extent.first);
    if (range != ends_.begin() && std::prev(range)->second >= extent.first) {
      --range;
    } else {
      range = ends_.emplace_hint(range, extent.first, extent.end);
    }
    range->second = std::max(range->second, extent.end);
    for (auto next = std::next(range); next != ends_.end() && next->first <= range->second; next = ends_.erase(next))
      range->second = std::max(range->second, next->second);
  }

  // Only the ranges that lie wholly within it.
  void drop_ranges_within(Extent extent) {
    for (auto range = ends_.lower_bound(extent.first); range != ends_.end() && range->second <= extent.end;)
      range = ends_.erase(range);
  }

  bool covers(Extent extent) const {
    const auto above = ends_.upper_bound(extent.first);
    return above != ends_.begin() && std::prev(above)->second >= extent.end;
  }

  bool overlaps(Extent extent) const {
    const auto above = ends_.lower_bound(extent.end);
    return above != ends_.begin() && std::prev(above)->second > extent.first;
  }

  const std::map<int64_t, int64_t>& ranges() const { return ends_; }

 private:
  std::map<int64_t, int64_t> ends_;  // by the first address
};

}  // namespace ascsim::sim

// The distinct regions that were touched in one buffer, each with its latest touches and the regions it conflicts with.
// Overlaps are worked out once for each region, so a loop costs no geometry and no memory after its first pass. If
// those lists grow with the work, the table drops them and searches for each access instead.
#pragma once

#include <tsl/robin_set.h>

#include <map>

#include "sim/checks/races/latest_touches.hpp"

namespace ascsim::sim {

class RegionTable {
 public:
  const TouchedRegion& entry(const isa::Region& region, Use use);
  // Regions that conflict with the entry, among them the latest of each line and pipe. Valid until the next call.
  const std::vector<const TouchedRegion*>& rivals_of(const TouchedRegion& entry);
  void record(const TouchedRegion& entry, const Touch& touch);

 private:
  // Lists are kept while they cost no more than this, counted in regions that are looked at.
  static constexpr int64_t kLooksAtFirst = 20'000, kLooksPerAccess = 64;

  struct Shelf {
    int64_t longest_burst = 0;
    std::multimap<std::pair<int64_t, int64_t>, const TouchedRegion*> entries;  // by band and column
  };
  using Index = std::map<std::pair<int, int64_t>, Shelf>;  // by width and pitch

  struct HashOfEntry {
    size_t operator()(const TouchedRegion* entry) const {
      return entry->region.hash_of_bytes() + isa::index_of(entry->use);
    }
  };
  struct AreEqual {
    bool operator()(const TouchedRegion* a, const TouchedRegion* b) const {
      return a->use == b->use && a->region.has_bytes_of(b->region);
    }
  };

  void link(const TouchedRegion& entry, const Index& index);
  void drop_lists();

  std::vector<std::unique_ptr<TouchedRegion>> entries_;
  tsl::robin_set<const TouchedRegion*, HashOfEntry, AreEqual, std::allocator<const TouchedRegion*>, /*StoreHash=*/true>
      known_;
  Index reads_;
  Index others_;
  int64_t looks_left_ = kLooksAtFirst;
  std::unique_ptr<LatestTouches> latest_;  // in place of the lists
};

}  // namespace ascsim::sim

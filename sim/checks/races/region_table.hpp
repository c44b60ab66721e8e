// The distinct regions that were touched in one buffer, each with its latest touches and the regions it conflicts with.
// Overlaps are worked out once for each region, so a loop costs no geometry and no memory after its first pass.
#pragma once

#include <tsl/robin_set.h>

#include <deque>
#include <map>

#include "sim/checks/order/order.hpp"

namespace ascsim::sim {

// WriteBack: a whole line leaves the scalar unit's cache, and undoes what others wrote to its other bytes.
enum class Use : uint8_t { Read, Write, Atomic, WriteBack };

inline Use use_of(const isa::Region& region) {
  if (region.access == isa::Access::Read) return Use::Read;
  return region.access == isa::Access::Update && region.space == isa::Space::Gm ? Use::Atomic : Use::Write;
}

struct Touch {
  Stamp stamp;
  models::EventId id;
  models::PlaceId place;
  std::string_view name;
  int64_t block;
  models::Cycles time;
  // On the vector pipe: all its repeats up to the end of this instruction, and those that swept the region.
  int64_t repeats_so_far = 0;
  int64_t sweep = 0;
  bool has_unit_flag = false;
  SharedClock published;  // what the writer knew, for a small write to global memory that a core may poll
};

class RegionTable {
 public:
  struct Entry {
    isa::Region region;
    Use use;
    mutable std::vector<const Entry*> rivals;
    // Of one pipe and line only the latest is kept: whatever follows that follows the earlier ones too.
    mutable boost::container::small_vector<Touch, 1> touches;

    void record(const Touch& touch) const;
  };

  const Entry& entry(const isa::Region& region, Use use);

 private:
  // Regions of like extent whose bursts start at multiples of one pitch from each other, such as a matrix's tiles.
  struct Shelf {
    int64_t longest_burst = 0;
    std::multimap<std::pair<int64_t, int64_t>, const Entry*> entries;  // by band of addresses, and by column
  };
  using Index = std::map<std::pair<int, int64_t>, Shelf>;  // by the bit width of the extent, and by pitch

  struct HashOfEntry {
    size_t operator()(const Entry* entry) const { return entry->region.hash_of_bytes() + isa::index_of(entry->use); }
  };
  struct AreEqual {
    bool operator()(const Entry* a, const Entry* b) const {
      return a->use == b->use && a->region.has_bytes_of(b->region);
    }
  };

  static void link(const Entry& entry, const Index& index);

  std::vector<std::unique_ptr<Entry>> entries_;
  tsl::robin_set<const Entry*, HashOfEntry, AreEqual, std::allocator<const Entry*>, /*StoreHash=*/true> known_;
  Index reads_;
  Index others_;
};

}  // namespace ascsim::sim

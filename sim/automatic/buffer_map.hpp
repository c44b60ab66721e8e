// Which bytes of one on-chip buffer are taken, and when the others were last given up.
#pragma once

#include <optional>
#include <vector>

#include "isa/machine/region.hpp"

namespace ascsim::sim {

class BufferMap {
 public:
  using Extent = isa::Region::Extent;

  // Bytes from `usual_end` on are the last resort.
  BufferMap(isa::Bytes capacity, int64_t usual_end, int64_t alignment);

  // The room that has been free for longest, as whoever writes there must wait for its last reader. If `packs`, only
  // room at either end of a gap, which leaves the rest whole.
  std::optional<int64_t> find_room(isa::Bytes size, bool packs) const;

  bool is_free(Extent bytes) const;
  bool was_used(Extent bytes) const;
  void take(Extent bytes) { mark(bytes, kTaken); }
  void give_up(Extent bytes) { mark(bytes, ++clock_); }

 private:
  using Time = uint64_t;
  static constexpr Time kTaken = UINT64_MAX;

  std::optional<int64_t> find_between(Extent range, isa::Bytes size, bool packs, bool from_top) const;
  Extent granules_of(Extent bytes) const;
  void mark(Extent bytes, Time time);

  int64_t usual_end_;
  int64_t granule_;
  std::vector<Time> freed_at_;  // by granule
  Time clock_ = 0;
};

}  // namespace ascsim::sim

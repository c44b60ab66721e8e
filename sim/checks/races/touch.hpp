// What the race check remembers of an access.
#pragma once

#include <bit>
#include <numeric>

#include "sim/checks/order/order.hpp"

namespace ascsim::sim {

// WriteBack: a whole line leaves the scalar unit's cache, and undoes what others wrote to its other bytes.
enum class Use : uint8_t { Read, Write, Atomic, WriteBack };

inline Use use_of(const isa::Region& region) {
  if (region.access == isa::Access::Read) return Use::Read;
  return region.access == isa::Access::Update && region.space == isa::Space::Gm ? Use::Atomic : Use::Write;
}

inline bool conflict(Use a, Use b) {
  if (a == Use::Read || b == Use::Read)
    return a == Use::Write || b == Use::Write || a == Use::Atomic || b == Use::Atomic;
  return a != Use::Atomic || b != Use::Atomic;
}

struct Touch {
  Stamp stamp;
  models::EventId id;
  models::PlaceId place;
  std::string_view name;
  int64_t block;
  models::Cycles time;
  models::Cycles started;  // which may be while the instruction before it is still in flight
  models::Cycles end;
  // On the vector pipe: all its repeats up to the end of this instruction, and those that swept the region.
  int64_t repeats_so_far = 0;
  int64_t sweep = 0;
  bool precedes_barrier = false;  // one inside its own call
  bool has_unit_flag = false;
  isa::QueueSlip slip = isa::QueueSlip::None;
  uint8_t operand = 0;    // its number in the call
  SharedClock published;  // what the writer knew, for a small write to global memory that a core may poll
};

// One use of one set of bytes, with all who made it.
struct TouchedRegion {
  isa::Region region;
  Use use;
  uint32_t number = 0;  // in its table
  mutable std::vector<const TouchedRegion*> rivals;
  // It keeps only the latest touch of each pipe and line: whatever follows that follows the earlier ones too.
  mutable boost::container::small_vector<Touch, 1> touches;
  mutable std::optional<uint64_t> overwritten;  // the value that the scalar unit's latest store replaced

  Touch* touch_by(Strand strand, models::PlaceId place) const {
    const auto found = std::ranges::find_if(
        touches, [&](const Touch& touch) { return touch.place == place && touch.stamp.strand == strand; });
    return found == touches.end() ? nullptr : &*found;
  }
};

// Regions are sorted onto shelves: those of like extent whose bursts start at multiples of one pitch from each other,
// such as a matrix's tiles. There they stand by band of addresses, and by column.
struct Shelving {
  int width;          // in bits, of the extent
  int64_t pitch = 0;  // 0 for a single burst
  int64_t band;
  int64_t column;

  explicit Shelving(const isa::Region& region) {
    const auto [first, end] = region.extent();
    width = static_cast<int>(std::bit_width(static_cast<uint64_t>(end - first - 1)));
    for (const auto& [count, stride] : region.repetitions) pitch = count > 1 ? std::gcd(pitch, stride) : pitch;
    band = first >> width;
    column = pitch == 0 ? 0 : first % pitch;
  }
};

}  // namespace ascsim::sim

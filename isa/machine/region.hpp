// The bytes that an instruction touches, as a strided descriptor.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "ascsim/vocabulary.hpp"
#include "isa/machine/units.hpp"

namespace ascsim::isa {

enum class Access : uint8_t { Read, Write, Update };

enum class Role : uint8_t {
  Operand,
  Indexed,        // all that an index could reach; see Plan::list_indexed
  HiddenScratch,  // bytes that the call overwrites without having been given them
  OwnResult,      // a read of what the same call has written
  PastTile,       // a read of what lies behind a tile, which nothing comes of
};

// How an Ascend C call that reaches a queue's buffer is out of turn.
enum class QueueSlip : uint8_t { None, BeforeDeQue, AfterEnQue, AfterFreeTensor };

struct Repetition {
  int64_t count = 1;
  int64_t stride = 0;  // bytes

  bool operator==(const Repetition&) const = default;
};

// Bursts of `burst` bytes at base + i0 * stride0 + i1 * stride1 + ...
struct Region {
  Space space = Space::Gm;
  Access access = Access::Read;
  int64_t alignment = 1;  // what the hardware demands of `base`
  int64_t base = 0;       // an offset in the buffer, or a host address in global memory
  int64_t burst = 0;
  std::array<Repetition, 4> repetitions = {};  // innermost first
  Owner owner = Owner::Issuer;
  Role role = Role::Operand;
  uint8_t tile = 0;  // as in Address
  // Within a call: a barrier lies before its first access, or after its last.
  bool follows_barrier = false;
  bool precedes_barrier = false;
  QueueSlip slip = QueueSlip::None;
  std::optional<DType> type = {};  // of its elements, unless the instruction knows only bytes

  struct Extent {
    int64_t first;
    int64_t end;
  };

  bool operator==(const Region&) const = default;

  // A wild pointer wraps around, and so stays out of bounds.
  void move_by(int64_t bytes) {
    base = static_cast<int64_t>(static_cast<uint64_t>(base) + static_cast<uint64_t>(bytes));
  }

  bool empty() const;
  Bytes bytes() const;
  // From the lowest byte to one past the highest. Absurd addresses and strides saturate and so stay out of bounds.
  Extent extent() const;

  // These take both regions to be in one buffer, and within its bounds.
  bool overlaps(const Region& other) const;
  bool has_bytes_of(const Region& other) const {
    return base == other.base && burst == other.burst && repetitions == other.repetitions;
  }
  size_t hash_of_bytes() const;

  template <typename Visit>
  void for_each_burst(Visit&& visit) const {
    if (empty()) return;  // its addresses were never checked
    const auto& [r0, r1, r2, r3] = repetitions;
    for (int64_t i3 = 0; i3 < r3.count; ++i3) {
      for (int64_t i2 = 0; i2 < r2.count; ++i2) {
        for (int64_t i1 = 0; i1 < r1.count; ++i1) {
          const int64_t start = base + i3 * r3.stride + i2 * r2.stride + i1 * r1.stride;
          for (int64_t i0 = 0; i0 < r0.count; ++i0) visit(start + i0 * r0.stride);
        }
      }
    }
  }
};

}  // namespace ascsim::isa

// Global memory's allocations. A device address is a host address.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "sim/written_bytes.hpp"

namespace ascsim::sim {

using isa::Bytes;

class DeviceMemory {
 public:
  struct Allocation {
    std::string name;
    int64_t address;
    Bytes size;
    models::Mapping mapping;
    std::optional<WrittenBytes> written;  // none while all of it counts as written
    bool is_freed = false;
  };

  enum class Reach : uint8_t {
    Inside,
    Slack,  // past an allocation's end, in the unused bytes that follow it; a board does not notice that either
    Nowhere,
  };

  explicit DeviceMemory(Bytes capacity) : capacity_(capacity) {}

  // Zeroed. Throws RequestError if the chip's memory is full.
  std::byte* allocate(std::string name, Bytes size);
  std::byte* allocate(Bytes size);  // named by its number
  // The same, though its bytes count as never written: a board would leave garbage there.
  std::byte* allocate_unwritten(Bytes size);
  bool release(const void* data);

  // These ignore what lies outside the allocation of the first byte.
  void mark_written(isa::Region::Extent extent, bool written);
  void note_host_write(isa::Region::Extent extent);

  // A run without values leaves stale bytes where a kernel stores.
  void note_skipped_values(isa::Region::Extent extent);
  bool holds_values(isa::Region::Extent extent) const;

  // A library inside a framework gets tensors that it did not allocate. Then any mapped memory of the process counts.
  void accept_host_memory(bool accept);

  // All that a kernel could touch, in whole lines. It is unknown if the process's own memory counts.
  std::optional<Bytes> bytes_within_reach(Bytes line) const;

  Reach reach(isa::Region::Extent extent, isa::Access access) const;

  // The allocation that holds the address, or else the closest one; null if there is none.
  const Allocation* nearest(int64_t address) const;
  // Null unless a live one holds it.
  Allocation* holding(int64_t address);
  const Allocation* holding(int64_t address) const { return const_cast<DeviceMemory*>(this)->holding(address); }

 private:
  struct HostRange {
    int64_t first;
    int64_t end;
    bool writable;
  };

  bool is_host_memory(isa::Region::Extent extent, isa::Access access) const;

  Bytes capacity_;
  Bytes used_;
  int64_t allocations_made_ = 0;
  std::map<int64_t, Allocation> allocations_;  // by address
  std::deque<int64_t> freed_;                  // oldest first
  Bytes freed_size_;
  std::map<int64_t, int64_t> skipped_;  // disjoint ranges
  bool accepts_host_memory_ = false;
  mutable std::vector<HostRange> host_ranges_;  // read when first needed
};

}  // namespace ascsim::sim

// Global memory's allocations. A device address is a host address.
#pragma once

#include <map>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

#include "sim/address_space.hpp"
#include "sim/written_bytes.hpp"

namespace ascsim::sim {

using isa::Bytes;

// Bytes of one allocation that are read or written.
struct UsedBytes {
  int64_t allocation;  // its address
  isa::Region region;

  bool operator==(const UsedBytes& other) const {
    return region.access == other.region.access && region.has_bytes_of(other.region);
  }
  struct Hash {
    size_t operator()(const UsedBytes& use) const { return use.region.hash_of_bytes(); }
  };
};
using Footprint = std::unordered_set<UsedBytes, UsedBytes::Hash>;

class DeviceMemory {
 public:
  struct Allocation {
    std::string name;
    int64_t address;
    Bytes size;
    Bytes padded_size;  // what a board's runtime sets aside for it
    int64_t slack_end;
    Guard guard;
    std::optional<WrittenBytes> written;  // none while all of it counts as written
    bool is_freed = false;
  };

  enum class Reach : uint8_t {
    Inside,
    Padding,
    Slack,  // past the padding too, in the unused bytes that follow it; a board does not notice that either
    Nowhere,
  };

  explicit DeviceMemory(Bytes capacity) : capacity_(capacity) {}

  // Zeroed. Throws RequestError if the chip's memory is full.
  std::byte* allocate(std::string name, Bytes size);
  std::byte* allocate(Bytes size);  // named by its number
  // The same, though its bytes count as never written: a board would leave garbage there.
  std::byte* allocate_unwritten(Bytes size, Bytes padding = {}, Guard guard = Guard::None);
  bool release(const void* data);
  Bytes room_left() const { return capacity_ - used_; }

  AddressSpace& addresses() { return addresses_; }

  // What kernels have used of guarded allocations since it was last taken.
  void note_kernel_use(const isa::Region& region);
  Footprint take_kernel_uses() { return std::exchange(kernel_uses_, {}); }

  // These ignore what lies outside the allocation of the first byte.
  void mark_written(Extent extent, bool written);
  void note_host_write(Extent extent);

  // A run without values leaves stale bytes where a kernel stores.
  void note_skipped_values(Extent extent) { skipped_.add(extent); }
  bool holds_values(Extent extent) const { return !skipped_.overlaps(extent); }

  // A library inside a framework gets tensors that it did not allocate. Then any mapped memory of the process counts.
  void accept_host_memory(bool accept);

  // All that a kernel could touch, in whole lines. It is unknown if the process's own memory counts.
  std::optional<Bytes> bytes_within_reach(Bytes line);

  Reach reach(Extent extent, isa::Access access) const;

  // The allocation that holds the address, or else the closest one; null if there is none.
  const Allocation* nearest(int64_t address) const;
  // The allocation, live or freed, in whose bytes or slack the address lies; null if there is none.
  const Allocation* owner(int64_t address) const;
  // Null unless a live one holds it.
  Allocation* holding(int64_t address);
  const Allocation* holding(int64_t address) const { return const_cast<DeviceMemory*>(this)->holding(address); }

 private:
  struct HostRange {
    int64_t first;
    int64_t end;
    bool writable;
  };

  Allocation& add(std::string name, Bytes size, Bytes padding, Guard guard);
  std::string next_name() const;
  Bytes in_lines(const Allocation& allocation) const;
  bool is_host_memory(Extent extent, isa::Access access) const;

  Bytes capacity_;
  Bytes used_;
  Bytes line_{1};  // the one that was last asked for
  Bytes used_in_lines_;
  int64_t allocations_made_ = 0;
  AddressSpace addresses_;
  std::map<int64_t, Allocation> allocations_;  // by address, with the freed ones
  Footprint kernel_uses_;
  ExtentSet skipped_;
  bool accepts_host_memory_ = false;
  mutable std::vector<HostRange> host_ranges_;  // read when first needed
};

}  // namespace ascsim::sim

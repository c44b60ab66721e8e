// Global memory's allocations. A device address is a host address.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "isa/region.hpp"
#include "models/memory/mapping.hpp"

namespace ascsim::sim {

using isa::Bytes;

class DeviceMemory {
 public:
  struct Allocation {
    std::string name;
    int64_t address;
    Bytes size;
    models::Mapping mapping;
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
  bool release(const void* data);

  // A library inside a framework gets tensors that it did not allocate. Then any mapped memory of the process counts.
  void accept_host_memory(bool accept);

  Reach reach(isa::Region::Extent extent, isa::Access access) const;

  // The allocation that holds the address, or else the closest one; null if there is none.
  const Allocation* nearest(int64_t address) const;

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
  bool accepts_host_memory_ = false;
  mutable std::vector<HostRange> host_ranges_;  // read when first needed
};

}  // namespace ascsim::sim

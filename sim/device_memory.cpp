#include "sim/device_memory.hpp"

#include <fmt/core.h>

#include <fstream>
#include <sstream>

#include "isa/errors.hpp"

namespace ascsim::sim {
namespace {

// Keeps an access that runs past the end from landing in a neighbour.
constexpr Bytes kSlack(1 << 20);

}  // namespace

std::byte* DeviceMemory::allocate(std::string name, Bytes size) {
  if (size > capacity_ - used_) {
    throw RequestError(
        fmt::format("'{}' needs {} MiB, but only {} MiB of the chip's memory are left; use a smaller shape", name,
                    size.count() >> 20, (capacity_ - used_).count() >> 20));
  }
  models::Mapping mapping = models::map_memory(size + kSlack);
  std::byte* data = mapping.get();
  const auto address = reinterpret_cast<intptr_t>(data);
  allocations_.emplace(address, Allocation{std::move(name), address, size, std::move(mapping)});
  used_ += size;
  ++allocations_made_;
  return data;
}

std::byte* DeviceMemory::allocate(Bytes size) {
  return allocate(fmt::format("allocation {}", allocations_made_ + 1), size);
}

bool DeviceMemory::release(const void* data) {
  const auto node = allocations_.extract(reinterpret_cast<intptr_t>(data));
  if (node) used_ = used_ - node.mapped().size;
  return !node.empty();
}

void DeviceMemory::accept_host_memory(bool accept) {
  accepts_host_memory_ = accept;
  host_ranges_.clear();
}

DeviceMemory::Reach DeviceMemory::reach(isa::Region::Extent extent, isa::Access access) const {
  const auto above = allocations_.upper_bound(extent.first);
  if (above != allocations_.begin()) {
    const Allocation& below = std::prev(above)->second;
    const int64_t end = below.address + below.size.count();
    if (extent.first < end + kSlack.count()) {
      return extent.end <= end ? Reach::Inside : extent.end <= end + kSlack.count() ? Reach::Slack : Reach::Nowhere;
    }
  }
  const bool runs_into_one = above != allocations_.end() && extent.end > above->first;
  return !runs_into_one && accepts_host_memory_ && is_host_memory(extent, access) ? Reach::Inside : Reach::Nowhere;
}

bool DeviceMemory::is_host_memory(isa::Region::Extent extent, isa::Access access) const {
  if (host_ranges_.empty()) {
    std::ifstream maps("/proc/self/maps");
    for (std::string line; std::getline(maps, line);) {
      uint64_t first = 0, end = 0;
      char dash = 0;
      std::string permissions;
      std::istringstream(line) >> std::hex >> first >> dash >> end >> permissions;
      if (permissions.starts_with('r')) {
        host_ranges_.push_back({static_cast<int64_t>(first), static_cast<int64_t>(end), permissions.starts_with("rw")});
      }
    }
  }
  // The ranges rise, and an array may span several.
  for (const HostRange& range : host_ranges_) {
    if (range.first <= extent.first && extent.first < range.end && (range.writable || access == isa::Access::Read)) {
      extent.first = range.end;
    }
  }
  return extent.first >= extent.end;
}

const DeviceMemory::Allocation* DeviceMemory::nearest(int64_t address) const {
  const auto above = allocations_.upper_bound(address);
  if (above == allocations_.begin()) return above == allocations_.end() ? nullptr : &above->second;
  const Allocation& below = std::prev(above)->second;
  const bool above_is_closer =
      above != allocations_.end() && above->first - address < address - (below.address + below.size.count());
  return above_is_closer ? &above->second : &below;
}

}  // namespace ascsim::sim

#include "sim/device_memory.hpp"

#include <fmt/format.h>

#include <fstream>
#include <sstream>

#include "isa/errors.hpp"
#include "sim/host_arrays.hpp"
#include "sim/kernel_context/unshared_memory.hpp"

namespace ascsim::sim {

DeviceMemory::Allocation& DeviceMemory::add(std::string name, Bytes size, Bytes padding, Guard guard) {
  if (size > room_left() - padding) {
    throw RequestError(
        fmt::format("'{}' needs {} MiB, but only {} MiB of the chip's memory are left; use a smaller shape", name,
                    size.count() >> 20, room_left().count() >> 20));
  }
  const auto [address, slack_end] = addresses_.take(size + padding, guard);
  used_ += size + padding;
  ++allocations_made_;
  Allocation& allocation = allocations_[address] = {std::move(name), address, size, size + padding, slack_end, guard};
  used_in_lines_ += in_lines(allocation);
  return allocation;
}

std::string DeviceMemory::next_name() const { return fmt::format("allocation {}", allocations_made_ + 1); }

std::byte* DeviceMemory::allocate(std::string name, Bytes size) {
  return reinterpret_cast<std::byte*>(add(std::move(name), size, {}, Guard::None).address);
}

std::byte* DeviceMemory::allocate(Bytes size) { return allocate(next_name(), size); }

std::byte* DeviceMemory::allocate_unwritten(Bytes size, Bytes padding, Guard guard) {
  Allocation& allocation = add(next_name(), size, padding, guard);
  allocation.written.emplace(size);
  return reinterpret_cast<std::byte*>(allocation.address);
}

bool DeviceMemory::release(const void* data) {
  const auto found = allocations_.find(reinterpret_cast<intptr_t>(data));
  if (found == allocations_.end() || found->second.is_freed) return false;
  Allocation& allocation = found->second;
  const Extent slot{allocation.address, allocation.slack_end};
  note_host_write(slot);
  used_in_lines_ = used_in_lines_ - in_lines(allocation);
  allocation.is_freed = true;
  addresses_.give_back(slot);
  used_ = used_ - allocation.padded_size;
  if (!AddressSpace::is_unique(slot.first)) allocations_.erase(found);
  return true;
}

void DeviceMemory::note_kernel_use(const isa::Region& region) {
  const Allocation* allocation = owner(region.base);
  if (allocation != nullptr && allocation->guard == Guard::Guarded) kernel_uses_.insert({allocation->address, region});
}

void DeviceMemory::mark_written(Extent extent, bool written) {
  Allocation* allocation = holding(extent.first);
  if (allocation == nullptr || (written && !allocation->written)) return;
  if (!allocation->written) allocation->written.emplace(allocation->size).mark({0, allocation->size.count()}, true);
  allocation->written->mark({extent.first - allocation->address, extent.end - allocation->address}, written);
}

void DeviceMemory::note_host_write(Extent extent) {
  Allocation* allocation = holding(extent.first);
  if (allocation != nullptr && extent.end - extent.first >= allocation->size.count()) allocation->written.reset();
  mark_written(extent, true);
  skipped_.drop_ranges_within(extent);
}

const DeviceMemory::Allocation* DeviceMemory::owner(int64_t address) const {
  const auto above = allocations_.upper_bound(address);
  if (above == allocations_.begin()) return nullptr;
  const Allocation& below = std::prev(above)->second;
  return address < below.slack_end ? &below : nullptr;
}

DeviceMemory::Allocation* DeviceMemory::holding(int64_t address) {
  const Allocation* found = owner(address);
  const bool holds = found != nullptr && !found->is_freed && address < found->address + found->size.count();
  return holds ? const_cast<Allocation*>(found) : nullptr;
}

void DeviceMemory::accept_host_memory(bool accept) {
  accepts_host_memory_ = accept;
  host_ranges_.clear();
}

Bytes DeviceMemory::in_lines(const Allocation& allocation) const {
  return allocation.is_freed ? Bytes() : Bytes(isa::round_up(allocation.size.count(), line_.count()));
}

std::optional<Bytes> DeviceMemory::bytes_within_reach(Bytes line) {
  if (accepts_host_memory_) return std::nullopt;
  if (std::exchange(line_, line) != line) {
    used_in_lines_ = {};
    for (const auto& [address, allocation] : allocations_) used_in_lines_ += in_lines(allocation);
  }
  return used_in_lines_;
}

DeviceMemory::Reach DeviceMemory::reach(Extent extent, isa::Access access) const {
  if (const Allocation* allocation = owner(extent.first)) {
    if (allocation->is_freed || extent.end > allocation->slack_end) return Reach::Nowhere;
    const Bytes length(extent.end - allocation->address);
    return length <= allocation->size          ? Reach::Inside
           : length <= allocation->padded_size ? Reach::Padding
                                               : Reach::Slack;
  }
  if (const auto array = accepts_host_memory_ ? host_array_at(extent.first) : std::nullopt;
      array && extent.end > array->end)
    return extent.end <= array->slack_end ? Reach::Slack : Reach::Nowhere;
  const auto above = allocations_.upper_bound(extent.first);
  const bool runs_into_one = above != allocations_.end() && extent.end > above->first;
  return !runs_into_one && accepts_host_memory_ && is_host_memory(extent, access) ? Reach::Inside : Reach::Nowhere;
}

bool DeviceMemory::is_host_memory(Extent extent, isa::Access access) const {
  if (host_ranges_.empty()) {
    std::ifstream maps("/proc/self/maps");
    for (std::string line; std::getline(maps, line);) {
      uint64_t first = 0, end = 0;
      char dash = 0;
      std::string permissions;
      std::istringstream(line) >> std::hex >> first >> dash >> end >> permissions;
      if (permissions.starts_with('r')) {
        const bool writable = permissions.starts_with("rw") || was_shared(first);
        host_ranges_.push_back({static_cast<int64_t>(first), static_cast<int64_t>(end), writable});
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

#include "sim/device_memory.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include <fstream>
#include <sstream>

#include "isa/errors.hpp"

namespace ascsim::sim {
namespace {

// Keeps an access that runs past the end from landing in a neighbour.
constexpr Bytes kSlack(1 << 20);

// The addresses of freed allocations are not used again at once, so that a stale pointer is known as such.
constexpr Bytes kQuarantine(int64_t{1} << 28);

// Timing depends on which page an address is in, so it must not matter where the system puts an allocation.
models::Mapping map_at_page_boundary(Bytes size) {
  constexpr int64_t kHostPage = 1 << 16;
  const auto length = static_cast<size_t>(isa::round_up(size.count(), kHostPage));
  constexpr size_t kPage = 2 << 20;  // the most that hbm.page_kib may be
  std::byte* wide = models::map_memory(Bytes(static_cast<int64_t>(length + kPage))).release();
  const size_t before = -reinterpret_cast<uintptr_t>(wide) % kPage;
  if (before != 0) munmap(wide, before);
  munmap(wide + before + length, kPage - before);
  return {wide + before, models::Unmapper{length}};
}

}  // namespace

std::byte* DeviceMemory::allocate(std::string name, Bytes size) {
  if (size > capacity_ - used_) {
    throw RequestError(
        fmt::format("'{}' needs {} MiB, but only {} MiB of the chip's memory are left; use a smaller shape", name,
                    size.count() >> 20, (capacity_ - used_).count() >> 20));
  }
  models::Mapping mapping = map_at_page_boundary(size + kSlack);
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

std::byte* DeviceMemory::allocate_unwritten(Bytes size) {
  std::byte* data = allocate(size);
  allocations_.at(reinterpret_cast<intptr_t>(data)).written.emplace(size);
  return data;
}

bool DeviceMemory::release(const void* data) {
  const auto found = allocations_.find(reinterpret_cast<intptr_t>(data));
  if (found == allocations_.end() || found->second.is_freed) return false;
  Allocation& allocation = found->second;
  note_host_write({allocation.address, allocation.address + allocation.size.count()});
  allocation.is_freed = true;
  madvise(allocation.mapping.get(), static_cast<size_t>(allocation.size.count()), MADV_DONTNEED);
  used_ = used_ - allocation.size;

  while (freed_size_ > kQuarantine) {
    freed_size_ = freed_size_ - allocations_.extract(freed_.front()).mapped().size - kSlack;
    freed_.pop_front();
  }
  freed_.push_back(allocation.address);
  freed_size_ += allocation.size + kSlack;
  return true;
}

void DeviceMemory::mark_written(isa::Region::Extent extent, bool written) {
  Allocation* allocation = holding(extent.first);
  if (allocation == nullptr || (written && !allocation->written)) return;
  if (!allocation->written) allocation->written.emplace(allocation->size).mark({0, allocation->size.count()}, true);
  allocation->written->mark({extent.first - allocation->address, extent.end - allocation->address}, written);
}

void DeviceMemory::note_host_write(isa::Region::Extent extent) {
  Allocation* allocation = holding(extent.first);
  if (allocation != nullptr && extent.end - extent.first >= allocation->size.count()) allocation->written.reset();
  mark_written(extent, true);
  for (auto range = skipped_.lower_bound(extent.first); range != skipped_.end() && range->second <= extent.end;) {
    range = skipped_.erase(range);
  }
}

void DeviceMemory::note_skipped_values(isa::Region::Extent extent) {
  auto range = skipped_.upper_bound(extent.first);
  if (range != skipped_.begin() && std::prev(range)->second >= extent.first) {
    --range;
  } else {
    range = skipped_.emplace_hint(range, extent.first, extent.end);
  }
  range->second = std::max(range->second, extent.end);
  for (auto next = std::next(range); next != skipped_.end() && next->first <= range->second;
       next = skipped_.erase(next)) {
    range->second = std::max(range->second, next->second);
  }
}

bool DeviceMemory::holds_values(isa::Region::Extent extent) const {
  const auto above = skipped_.lower_bound(extent.end);
  return above == skipped_.begin() || std::prev(above)->second <= extent.first;
}

DeviceMemory::Allocation* DeviceMemory::holding(int64_t address) {
  const auto above = allocations_.upper_bound(address);
  if (above == allocations_.begin()) return nullptr;
  Allocation& below = std::prev(above)->second;
  return !below.is_freed && address < below.address + below.size.count() ? &below : nullptr;
}

void DeviceMemory::accept_host_memory(bool accept) {
  accepts_host_memory_ = accept;
  host_ranges_.clear();
}

std::optional<Bytes> DeviceMemory::bytes_within_reach(Bytes line) const {
  if (accepts_host_memory_) return std::nullopt;
  Bytes total;
  for (const auto& [address, allocation] : allocations_) {
    if (!allocation.is_freed) total += Bytes(isa::round_up(allocation.size.count(), line.count()));
  }
  return total;
}

DeviceMemory::Reach DeviceMemory::reach(isa::Region::Extent extent, isa::Access access) const {
  const auto above = allocations_.upper_bound(extent.first);
  if (above != allocations_.begin()) {
    const Allocation& below = std::prev(above)->second;
    const int64_t end = below.address + below.size.count();
    if (extent.first < end + kSlack.count()) {
      if (below.is_freed) return Reach::Nowhere;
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

#include "sim/address_space.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <utility>

#include "isa/machine/names.hpp"

namespace ascsim::sim {
namespace {

// Timing depends on which page of HBM an address is in, so blocks start at multiples of the largest hbm.page_kib. Then
// it does not matter where the system puts them.
constexpr int64_t kHugePage = 2 << 20;
constexpr int64_t kLargestHostPage = 1 << 16;

// The first allocations of a program get a block each, and a wide slack. A process has only some 65,000 mappings and
// perhaps a cap on its addresses, so further small ones share blocks, and lie closer as there are more of them.
constexpr int64_t kWideSlack = 1 << 20;
constexpr int64_t kSlotsWithOwnBlock = 256;
int64_t shared_slack(int64_t slots) { return slots < 1024 ? 64 << 10 : 4 << 10; }

// A board aligns allocations to this. Slots are an odd number of these long, so that an offset which is a power of
// two does not lead from the start of one to the start of another.
constexpr int64_t kAlignment = 512;

// Linux and the address sanitizer put nothing here by themselves. Blocks go upward through it and never come back, so
// a stale pointer is known as such however old it is.
constexpr Extent kOwnRange{int64_t{0x2000} << 32, int64_t{0x5000} << 32};
int64_t next_address = kOwnRange.first;

std::atomic<int64_t> lowest_address = INT64_MAX, highest_address = 0;

void* pointer_to(int64_t address) { return reinterpret_cast<void*>(address); }

models::Mapping map_at_huge_page(int64_t length) {
  std::byte* wide = models::map_memory(isa::Bytes(length + kHugePage), static_cast<uintptr_t>(next_address)).release();
  const size_t before = -reinterpret_cast<uintptr_t>(wide) % kHugePage;
  if (before != 0) munmap(wide, before);
  munmap(wide + before + length, kHugePage - before);
  next_address += isa::round_up(length, kHugePage);
  return {wide + before, models::Unmapper{static_cast<size_t>(length)}};
}

int64_t host_page() {
  static const int64_t kSize = sysconf(_SC_PAGESIZE);
  return kSize;
}

Extent widened(Extent extent, int64_t unit) { return {extent.first / unit * unit, isa::round_up(extent.end, unit)}; }

}  // namespace

Extent pages_of(Extent extent) { return widened(extent, host_page()); }

void set_protection(Extent pages, int protection) {
  mprotect(pointer_to(pages.first), static_cast<size_t>(pages.end - pages.first), protection);
}

bool AddressSpace::is_unique(int64_t address) { return address >= kOwnRange.first && address < kOwnRange.end; }
bool AddressSpace::may_hold(int64_t address) { return address >= lowest_address && address < highest_address; }

AddressSpace::Blocks::iterator AddressSpace::add_block(int64_t length, Guard guard) {
  models::Mapping mapping = map_at_huge_page(length);
  const Extent extent = extent_of(mapping.get(), static_cast<size_t>(length));
  lowest_address = std::min(lowest_address.load(), extent.first);
  highest_address = std::max(highest_address.load(), extent.end);
  if (guard == Guard::Guarded) {
    set_protection(extent, PROT_NONE);
    has_guarded_ = true;
  }
  return blocks_.emplace(extent.first, Block{std::move(mapping), extent.end, guard}).first;
}

AddressSpace::Blocks::iterator AddressSpace::block_at(int64_t address) {
  const auto above = blocks_.upper_bound(address);
  return above != blocks_.begin() && address < std::prev(above)->second.end ? std::prev(above) : blocks_.end();
}

Extent AddressSpace::take(isa::Bytes size, Guard guard) {
  Extent slot{};
  if (slots_ < kSlotsWithOwnBlock || size.count() >= kHugePage / 2) {
    const auto block = add_block(isa::round_up(size.count() + kWideSlack, kLargestHostPage), guard);
    slot = {block->first, block->first + size.count() + kWideSlack};
  } else {
    const int64_t length = isa::round_up(size.count() + shared_slack(slots_), kAlignment) | kAlignment;
    Extent& room = shared_room_[isa::index_of(guard)];
    if (room.end - room.first < length) {
      const auto block = add_block(kHugePage, guard);
      madvise(block->second.mapping.get(), kHugePage, MADV_NOHUGEPAGE);  // most of it is slack
      room = {block->first, block->second.end};
    }
    slot = {room.first, room.first + length};
    room.first = slot.end;
  }
  ++block_at(slot.first)->second.slots;
  ++slots_;
  return slot;
}

void AddressSpace::give_back(Extent slot) {
  close();
  --slots_;
  const auto block = block_at(slot.first);
  if (--block->second.slots == 0) {
    Extent& room = shared_room_[isa::index_of(block->second.guard)];
    if (room.end == block->second.end) room = {};
    blocks_.erase(block);
    return;
  }
  // The slack of the slot before comes with it, so that the page of its first bytes goes too.
  const int64_t first = isa::round_up(slot.first - shared_slack(INT64_MAX) + 1, host_page());
  const int64_t end = slot.end / host_page() * host_page();
  if (first < end) madvise(pointer_to(first), static_cast<size_t>(end - first), MADV_DONTNEED);
}

void AddressSpace::open_pages(Extent extent) {
  const auto block = block_at(extent.first);
  if (block == blocks_.end() || block->second.guard == Guard::None) return;
  Extent pages = pages_of(extent);
  pages.end = std::min(pages.end, block->second.end);
  set_protection(pages, PROT_READ | PROT_WRITE);
  opened_.add(pages);
}

// The system's work grows with the pages, so a small launch opens few. A large one soon goes by huge pages.
void AddressSpace::open_around(Extent extent) {
  constexpr int64_t kNarrowOpenings = 16;
  if (opened_.covers(extent)) return;
  open_pages(widened(extent, ++openings_ <= kNarrowOpenings ? kLargestHostPage : kHugePage));
}

bool AddressSpace::open_or_refill(Extent extent) {
  // Each open range is a mapping of its own to the system.
  constexpr size_t kMostRanges = 4096;
  if (opened_.ranges().size() + refilled_.size() >= kMostRanges) close();
  if (block_at(extent.first) != blocks_.end()) return open_pages(extent), true;
  const Extent pages = pages_of(extent);
  try {
    models::Mapping zeroes =
        models::map_memory(isa::Bytes(pages.end - pages.first), static_cast<uintptr_t>(pages.first));
    if (zeroes.get() != pointer_to(pages.first)) return false;
    refilled_.push_back(std::move(zeroes));
  } catch (const models::MappingRefused&) {
    return false;
  }
  return true;
}

void AddressSpace::close() {
  for (const auto& [first, end] : opened_.ranges()) set_protection({first, end}, PROT_NONE);
  opened_ = {};
  openings_ = 0;
  refilled_.clear();
}

}  // namespace ascsim::sim

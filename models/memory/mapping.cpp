#include "models/memory/mapping.hpp"

#include <fmt/format.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <cstdlib>
#include <utility>

namespace ascsim::models {
namespace {

Mapping try_map(uintptr_t wanted_address, Bytes size) {
  const auto length = static_cast<size_t>(size.count());
  void* data = mmap(reinterpret_cast<void*>(wanted_address), length, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return {data == MAP_FAILED ? nullptr : static_cast<std::byte*>(data), Unmapper{length}};
}

[[noreturn]] void fail(Bytes size) {
  throw MappingRefused(
      fmt::format("this machine refused {} bytes of memory; use a smaller shape or raise its limit", size.count()));
}

}  // namespace

void Unmapper::operator()(std::byte* data) const { munmap(data, size); }

Mapping map_memory(Bytes size, uintptr_t wanted_address) {
  Mapping mapping = try_map(wanted_address, size);
  if (!mapping) fail(size);
  constexpr Bytes kLarge(8 << 20);
  if (size >= kLarge) madvise(mapping.get(), static_cast<size_t>(size.count()), MADV_HUGEPAGE);  // far fewer faults
  return mapping;
}

Mapping map_memory_at_4gib_boundary(Bytes size) {
  // Reserving 4 GiB to align within would break under a memory cap, so ask for one boundary after another.
  constexpr uintptr_t kBoundaries = 1 << 15;
  static uintptr_t previous = 0;
  for (uintptr_t attempt = 1; attempt <= kBoundaries; ++attempt) {
    const uintptr_t boundary = (previous + attempt) % kBoundaries;
    Mapping mapping = try_map(boundary << 32, size);
    if (!mapping) break;
    if (static_cast<uint32_t>(reinterpret_cast<uintptr_t>(mapping.get())) != 0) continue;
    previous = boundary;
    return mapping;
  }
  fail(size);
}

void prefer_huge_pages_for_heap() {
#ifdef M_TRIM_THRESHOLD
  static bool is_done = false;
  rlimit addresses{};
  if (std::exchange(is_done, true) || getrlimit(RLIMIT_AS, &addresses) != 0 || addresses.rlim_cur != RLIM_INFINITY)
    return;

  // Takes the room from the top of the heap, and gives it back to malloc but not to the system.
  constexpr int kRoom = 256 << 20, kLargestFromHeap = 16 << 20, kUsualMappings = 1 << 16;
  constexpr size_t kHugePage = 2 << 20;
  mallopt(M_TRIM_THRESHOLD, 2 * kRoom);
  mallopt(M_MMAP_THRESHOLD, kLargestFromHeap);
  mallopt(M_MMAP_MAX, 0);
  const std::unique_ptr<void, decltype(&std::free)> room(std::aligned_alloc(kHugePage, kRoom), &std::free);
  mallopt(M_MMAP_MAX, kUsualMappings);
  if (room) madvise(room.get(), kRoom, MADV_HUGEPAGE);
#endif
}

}  // namespace ascsim::models

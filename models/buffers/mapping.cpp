#include "models/buffers/mapping.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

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

}  // namespace ascsim::models

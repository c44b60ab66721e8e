#include "sim/checks/memory/byte_ranges.hpp"

#include <fmt/format.h>

namespace ascsim::sim {

std::string_view describe_space(isa::Space space) { return space == isa::Space::Gm ? "global memory" : name_of(space); }

std::string describe_bytes(const isa::Region& region, const DeviceMemory& memory) {
  const auto [first, end] = region.extent();
  const int64_t bytes = region.bytes().count();
  const std::string runs =
      bytes < end - first ? fmt::format(" ({} runs of {})", bytes / region.burst, region.burst) : "";
  if (region.space != isa::Space::Gm)
    return fmt::format("{} bytes {} to {}{}", name_of(region.space), first, end, runs);
  const DeviceMemory::Allocation* allocation = memory.holding(first);
  if (allocation == nullptr) return fmt::format("{} bytes at {:#x}{}", end - first, first, runs);
  return fmt::format("bytes {} to {} of '{}'{}", first - allocation->address, end - allocation->address,
                     allocation->name, runs);
}

}  // namespace ascsim::sim

#include "isa/machine/reorder/lookup.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "isa/machine/problem.hpp"

namespace ascsim::isa {

Region Lookup::region() const {
  Region region = bytes == 0 ? run_at({}, access, kUbBytesOnA2A3) : run_at(base, access, bytes);
  region.alignment = bytes == 0 ? 1 : width;
  region.role = Role::Indexed;
  return region;
}

void Lookup::refuse(int64_t offset) const {
  if (is_inside(offset)) {
    throw OperandError(
        OperandError::Kind::Misaligned,
        fmt::format("the offset {} leads to an address that is not a multiple of {}", offset, width),
        fmt::format("give the offsets of whole {}, in bytes", width == kBlockBytes ? "blocks" : "elements"));
  }
  const int64_t unit = width == kBlockBytes ? 1 : width;
  throw OperandError(OperandError::Kind::OutOfBounds,
                     bytes == 0 ? fmt::format("the offset {} from {:#x} lies beyond the end of UB", offset, base.offset)
                                : fmt::format("the index {} lies beyond the {} {} of the {} tile", offset / unit,
                                              bytes / unit, width == kBlockBytes ? "bytes" : "elements",
                                              access == Access::Read ? "source" : "destination"),
                     "keep the indices in range, and let the instruction wait for whatever writes them");
}

void Lookup::append_runs(std::vector<int64_t>& addresses, std::vector<Region::Extent>& runs) const {
  std::ranges::sort(addresses);
  const size_t known = runs.size();
  for (const int64_t address : addresses) {
    if (runs.size() == known || runs.back().end < address) runs.push_back({address, address});
    runs.back().end = address + width;
  }
}

}  // namespace ascsim::isa

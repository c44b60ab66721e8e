#include "sim/kernel_context/program_memory.hpp"

#include <link.h>

#include <algorithm>

namespace ascsim::sim {
namespace {

// A null pointer is left to crash.
constexpr isa::AddressRange kNeverMapped{0, 4096};

int add_segments(dl_phdr_info* object, size_t /*size*/, void* list) {
  for (int i = 0; i < object->dlpi_phnum; ++i) {
    const auto& segment = object->dlpi_phdr[i];
    auto& ranges = *static_cast<std::vector<isa::AddressRange>*>(list);
    if (segment.p_type == PT_LOAD) ranges.push_back({object->dlpi_addr + segment.p_vaddr, segment.p_memsz});
  }
  return 0;
}

}  // namespace

void ProgramMemory::begin_launch(const void* arguments) {
  // The list of arguments is in the launcher's frame, and the largest argument that a board takes is no further off.
  constexpr uintptr_t kReach = 32 << 10;
  arguments_ = {reinterpret_cast<uintptr_t>(arguments) - kReach, 2 * kReach};
  ranges_.clear();
}

bool ProgramMemory::holds(uintptr_t address) {
  if (ranges_.empty()) {
    ranges_ = {arguments_, kNeverMapped};
    dl_iterate_phdr(add_segments, &ranges_);
  }
  const auto found = std::ranges::find_if(ranges_, [&](isa::AddressRange range) { return range.holds(address); });
  if (found == ranges_.end()) return false;
  std::rotate(ranges_.begin(), found, found + 1);
  return true;
}

}  // namespace ascsim::sim

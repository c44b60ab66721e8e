#include "sim/checks/host/footprint.hpp"

#include "isa/machine/problem.hpp"

namespace ascsim::sim {

void note_footprint(const Operation& operation, DeviceMemory& memory) {
  for (const isa::Region& region : operation.footprint()) {
    if (region.space != isa::Space::Gm || region.empty()) continue;
    if (region.role != isa::Role::Indexed) {
      memory.note_kernel_use(region);
    } else if (operation.has_values && operation.part->list_indexed) {
      std::vector<Extent> runs;
      try {
        operation.part->list_indexed(operation.memory_of_call(), runs);
      } catch (const isa::OperandError&) {  // NOLINT(bugprone-empty-catch): computing the values reports the bad index
      }
      for (const auto& [first, end] : runs)
        memory.note_kernel_use({.access = region.access, .base = operation.global + first, .burst = end - first});
    }
  }
}

}  // namespace ascsim::sim

// A load or store that kernel code makes through a pointer of its own. The compiler driver has each one announced.
#pragma once

#include <cstdint>

#include "isa/machine/region.hpp"

namespace ascsim::isa {

struct AddressRange {
  uintptr_t first = 0;
  uintptr_t size = 0;

  bool holds(uintptr_t address) const { return address - first < size; }
};

struct PlainAccess {
  uintptr_t address = 0;
  int64_t bytes = 0;
  Access access = Access::Read;
  bool is_volatile = false;
  int64_t alignment = 1;  // that its type promises
};

// For the address at which a signal stopped a kernel. clang announces accesses to volatile locals too, so a loop that
// makes no call may yet be stopped inside a hook; then this gives the hook's caller.
uintptr_t kernel_code_at(uintptr_t address);

}  // namespace ascsim::isa

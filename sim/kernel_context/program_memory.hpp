// The host memory that stands for a kernel's code, constants, statics and arguments, and so is not global memory.
#pragma once

#include <vector>

#include "isa/plain_access.hpp"

namespace ascsim::sim {

class ProgramMemory {
 public:
  // Called on the stack of the thread that launches, where the arguments lie.
  void begin_launch(const void* arguments);

  bool holds(uintptr_t address);

 private:
  std::vector<isa::AddressRange> ranges_;  // read when first needed; the most recently hit comes first
  isa::AddressRange arguments_;
};

}  // namespace ascsim::sim

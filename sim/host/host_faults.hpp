// Turns an access of host code to memory that is closed to it into a finding, and lets the program go on.
#pragma once

#include "isa/machine/region.hpp"

namespace ascsim::sim {

// Puts a handler of SIGSEGV before the current one, unless it is that already. Real crashes go on to the other.
void catch_host_faults();

// For a buffer that is about to go to the system. If host code may not use it, this reports that and opens it.
void admit_buffer(const void* data, size_t bytes, isa::Access access);

// While it lives, accesses are a kernel's. Memory is opened for those that were not announced to the checks.
class KernelAccesses {
 public:
  KernelAccesses();
  ~KernelAccesses();
  KernelAccesses(const KernelAccesses&) = delete;
  KernelAccesses& operator=(const KernelAccesses&) = delete;
};

}  // namespace ascsim::sim

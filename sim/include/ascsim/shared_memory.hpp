// Global memory that host code may use directly, as in the vendor's build for the CPU.
#pragma once

#include <cstddef>

namespace ascsim {

// Zeroed. Null if the size is 0 or does not fit.
void* allocate_shared(size_t bytes);
void free_shared(void* data);

}  // namespace ascsim

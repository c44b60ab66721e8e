// A kernel's arrays may be shared with other processes, or be a mapped file. A forked copy must not write to those, and
// cannot afford to copy them all, so it copies the parts that it writes.
#pragma once

#include <cstdint>

namespace ascsim::sim {

// Makes each writable shared mapping read-only, for good. Says whether that worked.
bool protect_shared_memory();

// Whether the address is in one of those, and so counts as writable whatever the system says.
bool was_shared(uintptr_t address);

// For a handler of SIGSEGV. Puts a private copy in place of the part around the address, and says whether it did.
bool unshare_around(uintptr_t address);

}  // namespace ascsim::sim

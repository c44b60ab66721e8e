// How device code is made to announce the pointers that it follows, and to keep what names its callers.
#pragma once

#include "tools/compiler/subprocess.hpp"

namespace ascsim::compiler {

// Promises that the kernel follows no pointer into global memory or UB, so that its accesses need not be announced.
inline constexpr std::string_view kNoPlainPointers = "-DASCSIM_NO_PLAIN_POINTERS";

// These follow the user's own flags, and each includes the one before. The first lets findings name lines and callers,
// with any compiler. The second keeps the lines exact under optimisation. The third is for device code.
Command caller_flags(const Command& user_flags);
Command line_flags(bool for_clang, const Command& user_flags);
Command instrumentation_flags(bool for_clang, const Command& user_flags);

// Flags for objcopy, which point the instrumentation at the simulator and not at a sanitizer's library.
Command hook_renamings();

}  // namespace ascsim::compiler

// How device code is made to announce the pointers that it follows, and to keep what names its callers.
#pragma once

#include "tools/compiler/subprocess.hpp"

namespace ascsim::compiler {

// They follow the user's own flags.
Command instrumentation_flags(bool for_clang, const Command& user_flags);

// Flags for objcopy, which point the instrumentation at the simulator and not at a sanitizer's library.
Command hook_renamings();

}  // namespace ascsim::compiler

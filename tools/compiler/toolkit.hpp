// The tree that stands in for CANN. Nothing finds it until these variables are set.
#pragma once

#include "tools/compiler/subprocess.hpp"

namespace ascsim::compiler {

// NAME=VALUE. A search path keeps what this process has in it.
Command toolkit_variables();

// The same for a POSIX shell to evaluate.
std::string toolkit_script();

}  // namespace ascsim::compiler

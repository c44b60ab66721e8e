// The headers and libraries that a compile may read.
#pragma once

#include <filesystem>

#include "tools/compiler/subprocess.hpp"

namespace ascsim::sweep {

// Follows every #include of the sources among `words`, whatever the conditions around it. So one list holds for all
// values of the macros, and also where the compile fails. The order does not depend on where the files are.
std::vector<std::filesystem::path> included_files(const compiler::Command& words);

}  // namespace ascsim::sweep

// The vendor's older build writes aclrtlaunch_NAME.h for each kernel, and host code includes that.
#pragma once

#include "tools/compiler/workshop.hpp"

namespace ascsim::compiler {

// Writes those that the source names, and returns the flags that find them if no build has made its own.
Command provide_launch_headers(const std::filesystem::path& source, Workshop& workshop);

}  // namespace ascsim::compiler

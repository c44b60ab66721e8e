// Where ascsim's own files are.
#pragma once

#include <array>
#include <filesystem>
#include <string>

namespace ascsim::compiler {

// Found from the running program's place, so that an installed tree can be moved. The build folder has the same layout.
struct Installation {
  std::array<std::filesystem::path, 3> headers;  // for device code, for host code, and the vendor's other names
  std::filesystem::path library;
  std::filesystem::path program;  // the `ascsim` command
  std::filesystem::path witness;  // the library that is preloaded to learn what a process reads
  std::filesystem::path kernels;  // the built-in kernels' sources
  std::filesystem::path toolkit;  // what stands in for CANN
};

const Installation& installation();

// Empty if it is not set.
std::string environment_variable(const char* name);

}  // namespace ascsim::compiler

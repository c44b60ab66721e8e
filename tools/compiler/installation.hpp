// Where ascsim's own files are, and which C++ compiler it drives.
#pragma once

#include <array>
#include <filesystem>
#include <string>

namespace ascsim::compiler {

// Found from the running program's place, so that an installed tree can be moved. The build folder has the same layout.
struct Installation {
  std::array<std::filesystem::path, 2> headers;  // for device code, and for host code
  std::filesystem::path library;
  std::filesystem::path program;  // the `ascsim` command
  std::filesystem::path witness;  // the library that is preloaded to learn what a process reads
  std::filesystem::path kernels;  // the built-in kernels' sources
};

const Installation& installation();

// Empty if it is not set.
std::string environment_variable(const char* name);

// ASCSIM_CXX, or else CXX, or else g++ or clang++ from PATH. Throws RequestError if there is none.
std::filesystem::path host_compiler();

}  // namespace ascsim::compiler

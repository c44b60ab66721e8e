// Lets a test run once with each compiler that the driver supports.
#pragma once

#include <cstdlib>

#include "tests/support/catch.hpp"
#include "tools/compiler/host_compiler.hpp"

namespace ascsim::test {

enum class Compiler : uint8_t { Gcc, Clang };

// False if it is not installed. Each test has a process of its own, so the choice need not be undone.
inline bool use_compiler(Compiler which) {
  const std::string program = which == Compiler::Gcc ? "g++" : compiler::find_clang().value_or("clang++-16").string();
  if (!compiler::run_program({"sh", "-c", "command -v " + program}, {.output_file = "/dev/null"}).is_success()) {
    WARN(program + " is not installed");
    return false;
  }
#ifdef ASCSIM_SANITIZED
  // A program must link the library's own sanitizer runtime.
  return (which == Compiler::Clang) ==
         (compiler::host_compiler({"-fsanitize=address"}).string().find("clang") != std::string::npos);
#else
  return setenv("ASCSIM_CXX", program.c_str(), 1) == 0;
#endif
}

}  // namespace ascsim::test

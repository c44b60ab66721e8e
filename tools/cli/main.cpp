#include <unistd.h>

#include <iostream>

#include "tools/cli/command_line.hpp"

int main(int argc, char** argv) {
  const ascsim::cli::Console console{std::cout, std::cerr, isatty(STDERR_FILENO) != 0};
  return static_cast<int>(ascsim::cli::run_command_line({argv + 1, argv + argc}, console));
}

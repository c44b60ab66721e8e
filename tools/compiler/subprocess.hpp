#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace ascsim::compiler {

using Command = std::vector<std::string>;

inline Command operator+(Command first, const Command& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

struct Surroundings {
  std::filesystem::path output_file;  // takes both standard output and standard error; empty to inherit them
  bool output_to_error = false;       // keeps our own standard output clean
  Command variables;                  // NAME=VALUE, in place of any inherited value
};

struct Ending {
  int status = 0;
  int signal = 0;
  long peak_kib = 0;  // of resident memory

  bool is_success() const { return status == 0 && signal == 0; }
};

// Runs a program from PATH, without a shell. Throws RequestError if it cannot be started.
Ending run_program(Command command, const Surroundings& surroundings = {});

}  // namespace ascsim::compiler

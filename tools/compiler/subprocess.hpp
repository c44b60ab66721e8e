#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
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
  Command variables;                  // NAME=VALUE, in place of any inherited value; a bare NAME withholds it
  std::filesystem::path input_file;   // empty to inherit standard input
  // If it is set, a warden (warden.hpp) ends all that the program starts when this process ends. It is called with the
  // warden's id, and with 0 once that has gone.
  std::function<void(pid_t)> tell_of_warden;
  // For the warden: whether any of the processes that outlive the program must be waited for. It must not allocate.
  std::function<bool()> is_awaited;
};

struct Ending {
  int status = 0;
  int signal = 0;
  long peak_kib = 0;  // of resident memory

  bool is_success() const { return status == 0 && signal == 0; }
};

// Runs a program from PATH, without a shell. It ends if this process does.
// Throws RequestError if it cannot be started.
Ending run_program(const Command& command, const Surroundings& surroundings = {});

}  // namespace ascsim::compiler

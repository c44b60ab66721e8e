// Puts together the journals of a program's processes, and adds the verdict of how it ended.
#pragma once

#include "sim/journal/journal.hpp"
#include "sim/run/outcome.hpp"

namespace ascsim::sim {

// With neither a status nor a signal, nobody saw the end.
struct ProgramEnding {
  std::optional<int> status;
  int signal = 0;
};

struct EndedProgram {
  std::string name;
  RunOptions options;  // with a folder. They give the result of a program that never used the device
  ProgramEnding ending;
  FileIdentity users_stderr;  // findings that went elsewhere are still to be shown
};

// Throws RequestError.
Outcome conclude_program(const EndedProgram& program, std::vector<ProcessAccount> processes);

}  // namespace ascsim::sim

// A program that runs with no `ascsim` command around it gets a process beside it, the keeper, which does that
// command's part: it reads the journals and writes the result, however the program ends.
#pragma once

#include <filesystem>

#include "sim/journal/program_outcome.hpp"

namespace ascsim::sim {

// The head is the process that was started as the program. It and all that it forks find the keeper by one name.
class KeeperLink {
 public:
  KeeperLink();

  // Starts the keeper, unless another process of the program has. Returns the journals' folder, or throws RequestError.
  std::filesystem::path start(const RunOptions& options) const;

  // In the head, has the result written and prints it, and returns the status that it calls for. Elsewhere, and if no
  // process has simulated, it does nothing. It is safe in a signal handler.
  ExitStatus conclude(ProgramEnding ending) const noexcept;

 private:
  pid_t head_;
  bool is_loaded_in_head_;
  std::array<char, 48> name_ = {};
};

}  // namespace ascsim::sim

// The options of a run, as a user's program receives them: through ASCSIM_* variables.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "models/chip_spec.hpp"

namespace ascsim::sim {

struct RunSettings {
  std::string chip;                   // empty for the default
  std::vector<std::string> settings;  // KEY=VALUE
  std::filesystem::path folder;       // empty for the default
  bool timing_only = false;
  bool trace = true;
  // Where each process that simulated tells `ascsim exec` how it went; empty if there is none.
  std::filesystem::path mailbox;

  // Both throw RequestError.
  static RunSettings from_environment();
  models::ChipSpec load_chip() const;

  // NAME=VALUE for each variable, so that nothing is inherited.
  std::vector<std::string> to_environment() const;
};

}  // namespace ascsim::sim

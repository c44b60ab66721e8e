// The options of a run, as a user's program receives them: through ASCSIM_* variables.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "models/memory/l2_cache.hpp"
#include "sim/checks/check_options.hpp"
#include "sim/files/results.hpp"

namespace ascsim::sim {

struct RunSettings {
  std::string chip;                   // empty for the default
  std::vector<std::string> settings;  // KEY=VALUE
  std::filesystem::path folder;       // empty for the default
  bool timing_only = false;
  bool trace = true;
  bool trace_gzip = false;
  std::string trace_cores;   // empty for the default
  std::string trace_window;  // empty for the whole run
  bool svg = false;
  bool timeline = false;
  std::string l2;  // empty for the default
  bool checks = true;
  bool warnings_as_errors = false;
  std::vector<std::string> silences;
  std::string jitter;         // empty for none
  std::string runaway_limit;  // empty for the default
  std::string threads;        // empty for the default
  bool auto_sync = false;
  // Where each process that simulated tells `ascsim exec` how it went; empty if there is none.
  std::filesystem::path mailbox;

  // These throw RequestError.
  static RunSettings from_environment();
  models::ChipSpec load_chip() const;
  CheckOptions check_options() const;
  models::L2Start l2_start() const;
  ResultOptions result_options(const models::ChipSpec& spec) const;

  // NAME=VALUE for each variable, so that nothing is inherited.
  std::vector<std::string> to_environment() const;
};

}  // namespace ascsim::sim

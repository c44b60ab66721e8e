// Runs workloads: fills their tensors, launches, checks, and writes and shows the results.
#pragma once

#include <filesystem>
#include <functional>
#include <ostream>

#include "kernels/builtin.hpp"
#include "sim/exit_status.hpp"
#include "sim/files/results.hpp"

namespace ascsim::cli {

using sim::ExitStatus;

struct Console {
  std::ostream& out;
  std::ostream& err;
  bool shows_progress = false;
};

struct RunOptions {
  models::ChipSpec chip;
  sim::CheckOptions checks;
  models::L2Start l2 = models::L2Start::Warm;
  std::vector<std::string> inputs;  // NAME=FILE
  std::filesystem::path folder;     // empty for the default
  bool timing_only = false;
  sim::ResultOptions results;
  bool what_if = false;
  bool save = false;
  bool json = false;
  // Only for a user's kernel, whose workload keeps its own data: writes that into a folder, and names the files.
  std::function<std::vector<std::string>(const std::filesystem::path&)> save_users_data;
};

// Throws RequestError.
ExitStatus run_workloads(const std::string& kernel, std::span<const std::unique_ptr<kernels::Workload>> workloads,
                         const RunOptions& options, const Console& console);

}  // namespace ascsim::cli

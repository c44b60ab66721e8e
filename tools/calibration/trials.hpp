// Runs measurements' set-ups, side by side in processes of their own.
#pragma once

#include <functional>
#include <map>
#include <span>

#include "tools/calibration/measurement.hpp"

namespace ascsim::calibration {

using Figures = std::map<std::string, double>;

struct Trial {
  const Measurement* measurement;
  Figures figures;  // in place of its chip's
  bool is_quick = false;
};

struct Simulated {
  double value = 0;  // in the measurement's metric
  std::array<double, kProfiledPipes.size()> busy = {};
};

// Throws RequestError, with the name of the first that could not run.
std::vector<Simulated> run_trials(std::span<const Trial> trials);

}  // namespace ascsim::calibration

// What a run would gain if one of the chip's resources were twice as fast.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "models/chips/chip_spec.hpp"

namespace ascsim::sim {

struct WhatIf {
  std::string resource;
  double time_us = 0;
  double gain = 0;  // as a fraction of the run's own time
};

// Runs the same again with these KEY=VALUE settings on top, and returns its time in microseconds.
using TimeWith = std::function<double(const std::vector<std::string>& settings)>;

// Best first, after one rerun for each resource.
std::vector<WhatIf> ask_what_if(double own_time_us, const models::ChipSpec& chip, const TimeWith& time_with);

}  // namespace ascsim::sim

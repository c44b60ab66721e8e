// What a run would gain if one of the chip's resources were twice as fast.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace ascsim::sim {

struct Summary;

struct WhatIf {
  std::string resource;
  double time_us = 0;
  double gain = 0;  // as a fraction of the run's own time
};

// KEY=VALUE, for figures of the chip.
using Settings = std::vector<std::string>;
// Runs the same again with each of these on top, and returns their times in microseconds.
using TimesWith = std::function<std::vector<double>(const std::vector<Settings>&)>;

// Best first, after one rerun for each resource that the run has used.
std::vector<WhatIf> ask_what_if(const Summary& own, const TimesWith& times_with);

}  // namespace ascsim::sim

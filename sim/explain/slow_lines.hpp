// Finds the lines of the critical path that are slower than their work needs, and says why.
#pragma once

#include "sim/explain/explanation.hpp"

namespace ascsim::sim {

// Those that lose a noticeable share of `path`, the critical path's length, with the largest loss first.
std::vector<SlowLine> find_slow_lines(const Evidence& run, double path);

}  // namespace ascsim::sim

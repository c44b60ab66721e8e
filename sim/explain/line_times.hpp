// A run's time by source line. What a helper takes also counts to the lines that call it.
#pragma once

#include "sim/explain/explanation.hpp"

namespace ascsim::sim {

// Both have the largest first.
std::vector<LineTimes> lines_on_critical_path(const Evidence& run);
std::vector<LineTimes> all_lines(const Evidence& run);

// The pipe's name, or that of a signal's flight or of the dispatch.
std::string_view part_of_path(const traces::CallSite& call);

}  // namespace ascsim::sim

// What a run would gain if one of the chip's resources were twice as fast.
#pragma once

#include <functional>

#include "sim/summary.hpp"

namespace ascsim::sim {

// Runs the same again with these KEY=VALUE settings on top, and returns its time in microseconds.
using Rerun = std::function<double(const std::vector<std::string>& settings)>;

// Adds `what_if` to the summary, after one rerun for each resource.
void add_what_if(Json& summary, const models::ChipSpec& chip, const Rerun& rerun);

}  // namespace ascsim::sim

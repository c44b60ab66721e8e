#pragma once

#include "sim/options/run_options.hpp"
#include "traces/recording.hpp"

namespace ascsim::sim {

// Throws RequestError.
traces::TraceChoice choose_trace(const RunOptions& options, const models::ChipSpec& chip);

}  // namespace ascsim::sim

#pragma once

#include "models/chip_spec.hpp"
#include "traces/recording.hpp"

namespace ascsim::sim {

// From the values of --trace-cores and --trace-window, either of which may be empty. Throws RequestError.
traces::TraceChoice choose_trace(std::string_view cores, std::string_view window, const models::ChipSpec& chip);

}  // namespace ascsim::sim

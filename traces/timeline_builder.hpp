#pragma once

#include "traces/recording.hpp"

namespace ascsim::traces {

// All but the sources and the capacities. `end` is that of the run.
Timeline build_timeline(const Recording& recording, double clock_mhz, Cycles end);

}  // namespace ascsim::traces

// A session's launches in the files of the vendor's profiler. A column that ascsim does not model is N/A.
#pragma once

#include <string>

#include "sim/session.hpp"

namespace ascsim::sim {

// op_summary.csv: a row for each launch.
std::string op_summary_csv(const Session& session);

// PipeUtilization.csv: a row for each core, of the first launch of each kernel.
std::string pipe_utilization_csv(const Session& session);

}  // namespace ascsim::sim

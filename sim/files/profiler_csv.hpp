// A run's launches in the files of the vendor's profiler. A column that ascsim does not model is N/A.
#pragma once

#include <string>

#include "models/chips/chip_spec.hpp"
#include "traces/launch_record.hpp"

namespace ascsim::sim {

// op_summary.csv: a row for each launch.
std::string op_summary_csv(const models::ChipSpec& chip, traces::Launches launches);

// PipeUtilization.csv: a row for each core, of the first launch of each kernel.
std::string pipe_utilization_csv(const models::ChipSpec& chip, traces::Launches launches);

}  // namespace ascsim::sim

// Findings about kernel code that had to be stopped.
#pragma once

#include "sim/checks/findings.hpp"
#include "sim/kernel_context/launch.hpp"

namespace ascsim::sim {

// Filed as out-of-bounds, which most crashes are.
Finding explain_crash(const Crash& crash, std::string_view kernel);

Finding explain_runaway(const Runaway& runaway, int64_t limit, Places& places, const Findings& findings);

}  // namespace ascsim::sim

// The variables by which an `ascsim` command speaks to the processes under it.
#pragma once

#include "sim/options/run_options.hpp"

namespace ascsim::sim {

// The process's own. Where a parent has cleaned the environment, as tox does, the command's are added from the nearest
// ancestor that still has them.
Variables variables_of_process();

}  // namespace ascsim::sim

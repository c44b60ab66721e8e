// `ascsim run` and `ascsim exec`: carries out a request, and prints its result.
#pragma once

#include "sim/run/request.hpp"
#include "tools/cli/console.hpp"

namespace ascsim::cli {

ExitStatus run_and_print(const sim::Request& request, const Console& console);

}  // namespace ascsim::cli

// `ascsim sweep`: runs the product of option lists, and ranks the points.
#pragma once

#include <span>
#include <string>

#include "sim/exit_status.hpp"

namespace ascsim::cli {
struct Console;
}

namespace ascsim::sweep {

// `words` are those after "sweep". Throws RequestError.
sim::ExitStatus run_sweep(std::span<const std::string> words, const cli::Console& console);

}  // namespace ascsim::sweep

// `ascsim sweep`: runs the product of option lists, and ranks the points.
#pragma once

#include <ostream>
#include <span>
#include <string>

#include "sim/exit_status.hpp"

namespace ascsim::sweep {

// `words` are those after "sweep". Throws RequestError.
sim::ExitStatus run_sweep(std::span<const std::string> words, std::ostream& out, std::ostream& err,
                          bool shows_progress);

}  // namespace ascsim::sweep

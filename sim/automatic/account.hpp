// How the summary tells of placed tiles and inserted flags.
#pragma once

#include "sim/summary.hpp"

namespace ascsim::sim {

// Adds `automatic`, unless the kernel left nothing to ascsim.
void add_automatic(Json& summary, const AutomaticLog& log);

// For the terminal; empty without `automatic`.
std::string format_automatic(const Json& summary);

}  // namespace ascsim::sim

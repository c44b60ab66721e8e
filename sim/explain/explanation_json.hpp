#pragma once

#include "sim/summary.hpp"

namespace ascsim::sim {

// Adds the verdict, the critical path and the figures behind them to a summary.
void add_explanation(Json& summary, const Session& session);

}  // namespace ascsim::sim

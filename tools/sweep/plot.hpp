// sweep.svg: the fastest points as bars, and the best time that each option's value allows.
#pragma once

#include "tools/sweep/ranking.hpp"

namespace ascsim::sweep {

std::string draw_plot(const Grid& grid, const Ranking& ranking);

}  // namespace ascsim::sweep

// The ranking as text: for the terminal, and as sweep.csv.
#pragma once

#include "tools/sweep/ranking.hpp"

namespace ascsim::sweep {

std::string format_table(const Grid& grid, const Ranking& ranking);
std::string format_csv(const Grid& grid, const Ranking& ranking);

// A line that a shell splits into these words again.
std::string shell_line(const Command& words);

}  // namespace ascsim::sweep

// What a run prints.
#pragma once

#include <filesystem>
#include <span>

#include "sim/run/summary.hpp"

namespace ascsim::sim {

std::string format_summary(const Summary& summary);

// In a compiler's manner, so that editors can jump to the line.
std::string format_findings(std::span<const Finding> findings);

}  // namespace ascsim::sim

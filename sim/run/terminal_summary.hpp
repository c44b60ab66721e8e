// What a run prints.
#pragma once

#include <filesystem>
#include <span>

#include "sim/run/summary.hpp"

namespace ascsim::sim {

std::string format_summary(const Summary& summary);

// In a compiler's manner, so that editors can jump to the line. Each kind of advice gets one line, unless it is
// spelt out.
std::string format_findings(std::span<const Finding> findings, bool spells_out_advice = false);

}  // namespace ascsim::sim

// A run's findings as SARIF 2.1.0, which editors and code review read.
#pragma once

#include <span>

#include "sim/checks/finding.hpp"

namespace ascsim::sim {

std::string to_sarif(std::span<const Finding> findings);

}  // namespace ascsim::sim

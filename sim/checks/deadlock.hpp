#pragma once

#include <span>

#include "models/launch.hpp"
#include "sim/checks/finding.hpp"

namespace ascsim::sim {

// Says who waits for what. Cores that wait at the same line share a row.
Finding explain_deadlock(std::span<const models::Blocked> blocked, int64_t unstarted_blocks);

}  // namespace ascsim::sim

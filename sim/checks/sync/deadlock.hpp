#pragma once

#include "sim/checks/sync/awaited.hpp"

namespace ascsim::sim {

// Says who waits for what, the cause first: a missing sender, or else a cycle. Cores that wait at one line share a row.
Finding explain_deadlock(const Standstill& standstill);

}  // namespace ascsim::sim

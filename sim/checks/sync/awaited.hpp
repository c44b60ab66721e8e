// What one blocked pipe waits for, and who could have ended the wait.
#pragma once

#include <span>

#include "sim/checks/sync/flag_ledger.hpp"
#include "sim/checks/sync/unit_flag_ledger.hpp"

namespace ascsim::sim {

// The chip as it stands when nothing can move.
struct Standstill {
  std::span<const models::Blocked> blocked;
  std::span<const models::CoreId> cores;  // those that the launch uses
  int64_t unstarted_blocks;
  const FlagLedger& flags;
  const UnitFlagLedger& unit_flags;
  const Findings& findings;
};

struct Awaited {
  std::string text;                 // follows "waits in CALL for"
  std::vector<size_t> holders;      // the blocked pipes that would have to go on first
  std::vector<FindingSite> others;  // lines of the other side
  std::string fix;                  // only where the sender is missing, and not just held up
};

Awaited explain_wait(const models::Blocked& waiter, const Standstill& standstill);

}  // namespace ascsim::sim

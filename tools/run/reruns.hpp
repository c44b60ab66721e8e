// The questions that are answered by running a kernel again: --what-if, and what its own flags cost under --auto-sync.
#pragma once

#include "tools/run/case.hpp"

namespace ascsim::runner {

// Adds the answers to the summaries, or says in `messages` why there are none. Returns the failure of a rerun.
std::optional<sim::Failure> answer_by_reruns(sim::Outcome& outcome, Case& again, const sim::RunOptions& options,
                                             std::ostream& messages);

}  // namespace ascsim::runner

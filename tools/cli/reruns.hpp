// The questions that are answered by running a kernel again: --what-if, and what its own flags cost under --auto-sync.
#pragma once

#include <functional>
#include <ostream>

#include "sim/summary.hpp"

namespace ascsim::cli {

struct Variation {
  std::vector<std::string> figures;  // KEY=VALUE
  bool replaces_flags = false;

  auto operator<=>(const Variation&) const = default;
};

struct Questions {
  bool what_if = false;
  bool replaces_flags = false;
};

// Returns the summary of a run without checks.
using Rerun = std::function<sim::Json(const Variation&)>;

// Adds the answers to the summary, or says on `err` why there are none.
void answer_by_reruns(sim::Json& summary, const models::ChipSpec& chip, Questions questions, const Rerun& rerun,
                      std::ostream& err);

}  // namespace ascsim::cli

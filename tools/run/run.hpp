// The one way to run: for the command, sweeps and fits alike.
#pragma once

#include <functional>
#include <ostream>

#include "sim/run/request.hpp"
#include "sim/run/result.hpp"

namespace ascsim::runner {

// Who hears of a run while it goes on.
struct Audience {
  std::ostream& messages;  // findings, and what a compiler says
  bool shows_progress = false;
  std::function<void(const sim::Summary&)> on_summary;  // when its files are written
};

// It throws nothing: a refusal is part of the result. After an interrupt, it returns what has run so far.
sim::Result run(const sim::Request& request, const Audience& audience);

}  // namespace ascsim::runner

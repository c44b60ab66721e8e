// How the summary tells of placed tiles and inserted flags.
#pragma once

#include <optional>
#include <string>

#include "sim/automatic/log.hpp"

namespace ascsim::sim {

struct AutomaticAccount {
  std::string note;
  int64_t flags = 0;
  int64_t barriers = 0;
};

AutomaticAccount account_for(const AutomaticLog& log);

std::string spell(const InsertedSync& sync);

// For the terminal; empty if the kernel left nothing to ascsim.
std::string format_automatic(const AutomaticLog& log, double time_us, std::optional<double> own_flags_time_us);

}  // namespace ascsim::sim

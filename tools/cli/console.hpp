#pragma once

#include <ostream>

#include "sim/exit_status.hpp"

namespace ascsim::cli {

using sim::ExitStatus;

struct Console {
  std::ostream& out;
  std::ostream& err;
  bool shows_progress = false;
};

}  // namespace ascsim::cli

// `ascsim validate` and `ascsim fit`.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "tools/cli/console.hpp"

namespace ascsim::cli {

struct CalibrationRequest {
  std::string table;  // empty for the built-in measurements
  std::string chip;
  std::string family;     // to validate alone
  std::string leave_out;  // of the fit
  bool leaves_out_each = false;
  std::string output;  // the plot, or the chip file
  bool json = false;
  bool afresh = false;
};

// Both throw RequestError.
ExitStatus run_validation(const CalibrationRequest& request, const Console& console);
ExitStatus run_fit(const CalibrationRequest& request, const Console& console);

}  // namespace ascsim::cli

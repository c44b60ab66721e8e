// `ascsim run FILE.pto`.
#pragma once

#include "tools/cli/runner.hpp"

namespace ascsim::cli {

struct PtoRequest {
  std::vector<std::string> files;
  std::string chip;      // empty for the one that suits the text
  std::string function;  // empty for the one that the text marks
  int64_t blocks = 1;
  std::vector<std::string> scalars;   // NAME=VALUE
  std::vector<std::string> expected;  // NAME=FILE
  std::string tolerance;              // empty for that of each element type
};

// The options of every run depend on the chip, which may depend on the text.
using OptionsForChip = std::function<RunOptions(const std::string& chip)>;

// Throws RequestError.
ExitStatus run_pto(const PtoRequest& request, const OptionsForChip& options_for, const Console& console);

}  // namespace ascsim::cli

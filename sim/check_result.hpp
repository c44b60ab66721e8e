// Whether a run's values agree with a reference.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace ascsim::sim {

enum class CheckStatus : uint8_t { Pass, Fail, Skipped };

struct CheckResult {
  CheckStatus status = CheckStatus::Skipped;
  std::optional<double> max_abs_err;
  std::string detail;  // what was compared, or what differed, or why nothing was
};

}  // namespace ascsim::sim

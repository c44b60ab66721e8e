// Whether a run's values agree with a reference.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace ascsim::sim {

enum class CheckStatus : uint8_t { Pass, Fail, Skipped };

constexpr std::string_view name_of(CheckStatus status) {
  return status == CheckStatus::Pass ? "pass" : status == CheckStatus::Fail ? "fail" : "skipped";
}

struct CheckResult {
  CheckStatus status = CheckStatus::Skipped;
  std::optional<double> max_abs_err;  // none unless ascsim itself compared values
  std::string detail;                 // what was compared, or what differed, or why nothing was
};

}  // namespace ascsim::sim

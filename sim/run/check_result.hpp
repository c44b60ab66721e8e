// Whether a run's values agree with a reference.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ascsim::sim {

enum class CheckStatus : uint8_t { Pass, Fail, Skipped };

constexpr std::string_view name_of(CheckStatus status) {
  return status == CheckStatus::Pass ? "pass" : status == CheckStatus::Fail ? "fail" : "skipped";
}

// The wrong elements of one tensor, which is seen as a matrix of its last dimension's rows.
struct WrongElements {
  static constexpr size_t kMostRuns = size_t{1} << 20;

  struct Run {
    int64_t first;  // counted through all rows
    int64_t end;
  };

  std::string tensor;
  int64_t address = 0;
  int64_t element_bytes = 1;
  int64_t rows = 0;
  int64_t cols = 0;
  std::vector<Run> runs;  // in the order in which they were found
  bool has_more = false;  // than those

  void add(Run run) {
    if (!runs.empty() && runs.back().end == run.first) {
      runs.back().end = run.end;
    } else if (runs.size() < kMostRuns) {
      runs.push_back(run);
    } else {
      has_more = true;
    }
  }
};

struct CheckResult {
  CheckStatus status = CheckStatus::Skipped;
  std::optional<double> max_abs_err;  // none unless ascsim itself compared values
  std::string detail;                 // what was compared, or what differed, or why nothing was
  std::vector<WrongElements> wrong = {};
  std::vector<std::string> where = {};  // the runner turns `wrong` into these sentences
};

}  // namespace ascsim::sim

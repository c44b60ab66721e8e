// Runs an instruction again with some of its sources changed, and then puts everything back. That tells which results
// depend on which sources, with no rule for any instruction.
#pragma once

#include <functional>

#include "sim/checks/nan/non_finite.hpp"
#include "sim/operation.hpp"

namespace ascsim::sim {

// The bytes of one region.
struct OperandBytes {
  const isa::Region* region;
  std::vector<std::span<std::byte>> runs;
  int64_t size = 0;
};

class Trial {
 public:
  // Bytes that are to be filled with an ordinary number.
  using Changes = std::vector<std::span<std::byte>>;

  // Call it just before the instruction's values are computed, and all the rest after that.
  void begin(const Operation& operation);

  const std::vector<OperandBytes>& sources() const { return sources_; }
  const std::vector<OperandBytes>& results() const { return results_; }

  // Calls `look` while memory is as the instruction found it.
  void look_at_sources(const std::function<void()>& look);
  // Calls `look` while memory has the other results. It is not called if the instruction refuses the changed data.
  void run_with(const Changes& changes, int byte, const std::function<void()>& look);

 private:
  void save_results(std::vector<std::byte>& saved) const;
  void restore_results(const std::vector<std::byte>& saved) const;

  const Operation* operation_ = nullptr;
  std::vector<OperandBytes> sources_;
  std::vector<OperandBytes> results_;
  std::vector<std::byte> before_;  // the results' bytes before the instruction ran
  std::vector<std::byte> after_;
};

}  // namespace ascsim::sim

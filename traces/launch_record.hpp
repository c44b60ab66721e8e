// What one launch amounted to.
#pragma once

#include <span>
#include <string>

#include "traces/pipe_usage.hpp"

namespace ascsim::traces {

// In rising order of gravity. Faulted: an instruction was dropped, where a board would raise an exception.
enum class LaunchOutcome : uint8_t { Finished, Faulted, Hung, Crashed };

struct LaunchRecord {
  std::string kernel;
  int64_t blocks = 0;
  Cycles begin;
  Cycles duration;  // with the fixed cost of the launch
  PipeUsage usage;
  LaunchOutcome outcome = LaunchOutcome::Finished;
};

using Launches = std::span<const LaunchRecord>;

inline Cycles duration_of(Launches launches) {
  Cycles total;
  for (const LaunchRecord& launch : launches) total += launch.duration;
  return total;
}

}  // namespace ascsim::traces

// One run on one chip: its memory, its launches and what was found. Launches go to the session that is open.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "models/call_stack.hpp"
#include "models/chip_spec.hpp"
#include "models/launch.hpp"
#include "models/memory/l2_cache.hpp"
#include "sim/automatic/log.hpp"
#include "sim/checks/check_options.hpp"
#include "sim/device_memory.hpp"
#include "traces/pipe_usage.hpp"
#include "traces/source_profile.hpp"

namespace ascsim::sim {

using models::Cycles;

inline constexpr int64_t kMaxBlocks = 65535;

enum class Values : uint8_t { Computed, Skipped };

// A kernel with code for both kinds of core takes a whole AI core for each block.
struct KernelCode {
  std::string name;
  std::optional<models::Program> cube;
  std::optional<models::Program> vector;
};

// In rising order of gravity. Faulted: an instruction was dropped, where a board would raise an exception.
enum class LaunchOutcome : uint8_t { Finished, Faulted, Hung, Crashed };

struct LaunchRecord {
  std::string kernel;
  int64_t blocks = 0;
  Cycles begin;
  Cycles duration;  // with the fixed cost of the launch
  traces::PipeUsage usage;
  LaunchOutcome outcome = LaunchOutcome::Finished;
};

struct RunChecks;

class Session {
 public:
  // Only one can be open at a time.
  explicit Session(models::ChipSpec chip, Values values = Values::Computed, CheckOptions checks = {},
                   models::L2Start l2 = models::L2Start::Warm);
  ~Session();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  // Null if there is none.
  static Session* open();

  // The listener must outlive the launches.
  void listen(models::Listener& listener) { listeners_.push_back(&listener); }
  void stop_listening() { listeners_.clear(); }

  // Returns when the kernel has ended or hangs. Throws RequestError if it cannot be run.
  void launch(const KernelCode& kernel, int64_t blocks, void* const* arguments);

  // A fault of the host program, between launches. Each site takes its line and callers from the stack of its index.
  void add_host_finding(Finding finding, std::span<const models::CallStack> stacks);

  const models::ChipSpec& chip() const { return chip_; }
  DeviceMemory& memory() { return memory_; }
  const DeviceMemory& memory() const { return memory_; }
  // Frees an allocation, in L2 too. Says whether it was one.
  bool release(const void* data);
  models::L2Cache& l2() { return l2_; }
  models::L2Start l2_start() const { return l2_.start(); }
  const std::vector<LaunchRecord>& launches() const { return launches_; }
  const AutomaticLog& automatic() const { return automatic_; }
  const traces::SourceProfile& profile() const { return profile_; }
  // The lines of a kernel's file; none if it cannot be read.
  const std::vector<std::string>& source(const std::string& file) const;
  Cycles cycles() const;
  bool has_hung() const;

  const CheckOptions& check_options() const;
  // Errors and warnings, in the order in which they were found.
  const std::vector<Finding>& faults() const;
  // What holds for all launches so far.
  std::vector<Finding> advice() const;
  // Errors, warnings, and then advice.
  std::vector<Finding> findings() const;
  bool has_errors() const;
  int64_t silenced_findings() const;

  // When the next launch would begin.
  Cycles now() const { return next_begin_; }

  // Of the launches since the last call.
  LaunchOutcome take_worst_outcome() { return std::exchange(worst_outcome_, LaunchOutcome::Finished); }

 private:
  models::ChipSpec chip_;
  Values values_;
  DeviceMemory memory_;
  models::L2Cache l2_;
  std::vector<models::Listener*> listeners_;
  std::vector<LaunchRecord> launches_;
  traces::SourceProfile profile_;
  AutomaticLog automatic_;
  std::unique_ptr<RunChecks> checks_;
  Cycles next_begin_;
  LaunchOutcome worst_outcome_ = LaunchOutcome::Finished;
};

}  // namespace ascsim::sim

// One run on one chip: its memory, its launches and what was found. Launches go to the session that is open.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "models/memory/l2_cache.hpp"
#include "sim/call_stack.hpp"
#include "sim/device_memory.hpp"
#include "sim/kernel_context/core_code.hpp"
#include "sim/run/record.hpp"

namespace ascsim::sim {

using models::Cycles;
using traces::LaunchOutcome;
using traces::LaunchRecord;

inline constexpr int64_t kMaxBlocks = 65535;

// A kernel with code for both kinds of core takes a whole AI core for each block.
struct KernelCode {
  std::string name;
  std::optional<CoreCode> cube;
  std::optional<CoreCode> vector;
};

struct RunChecks;
class ValueWatcher;

// Throws the RequestError that a session with these options would.
void require_valid(const RunOptions& options, const models::ChipSpec& chip);

class Session {
 public:
  // Only one can be open at a time. Throws RequestError for options that do not suit the chip or each other.
  Session(models::ChipSpec chip, RunOptions options);
  ~Session();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  // Null if there is none.
  static Session* open();

  // The listener must outlive the launches.
  void listen(models::Listener& listener) { listeners_.push_back(&listener); }
  // So must this. It sees nothing of a run without values.
  void watch(ValueWatcher& watcher) { watchers_.push_back(&watcher); }
  void stop_listening() { listeners_.clear(); }

  // Returns when the kernel has ended or hangs. Throws RequestError if it cannot be run.
  void launch(const KernelCode& kernel, int64_t blocks, void* const* arguments);

  // A fault of the host program, between launches. Each site takes its line and callers from the stack of its index.
  void add_host_finding(Finding finding, std::span<const CallStack> stacks);

  const models::ChipSpec& chip() const { return record_.chip; }
  const RunOptions& options() const { return record_.options; }
  DeviceMemory& memory() { return memory_; }
  const DeviceMemory& memory() const { return memory_; }
  // Frees an allocation, in L2 too. Says whether it was one.
  bool release(const void* data);
  models::L2Cache& l2() { return l2_; }
  const std::vector<LaunchRecord>& launches() const { return record_.launches; }
  const traces::SourceTimes& times_of_last_launch() const { return last_times_; }
  Cycles cycles() const { return duration_of(record_.launches); }
  bool has_hung() const;
  // Since it was opened.
  double host_seconds() const;

  // Errors and warnings, in the order in which they were found.
  const std::vector<Finding>& faults() const;
  // What holds for all launches so far.
  std::vector<Finding> advice() const;
  bool has_errors() const;

  // With the findings as they stand now.
  const RunRecord& record();
  // A forked child keeps the device and its memory, and leaves the launches so far to its parent's result.
  void forget_launches();

  // When the next launch would begin.
  Cycles now() const { return next_begin_; }

  // It covers the launches since it was last called.
  LaunchOutcome take_worst_outcome() { return std::exchange(worst_outcome_, LaunchOutcome::Finished); }

 private:
  void start_recording();
  void add_to_record(LaunchRecord launch);

  RunRecord record_;
  DeviceMemory memory_;
  models::L2Cache l2_;
  std::vector<models::Listener*> listeners_;
  std::vector<ValueWatcher*> watchers_;
  traces::SourceTimes last_times_;
  std::unique_ptr<RunChecks> checks_;
  std::chrono::steady_clock::time_point opened_ = std::chrono::steady_clock::now();
  Cycles next_begin_;
  bool has_told_of_values_ = false;
  LaunchOutcome worst_outcome_ = LaunchOutcome::Finished;
};

}  // namespace ascsim::sim

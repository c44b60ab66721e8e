// The values of one launch. Under --timing-only it skips them, but keeps the first tasks, so that it can still compute
// them if the kernel turns out to read one.
#pragma once

#include <unordered_set>

#include "sim/device_memory.hpp"
#include "sim/values/value_tasks.hpp"

namespace ascsim::sim {

class LaunchValues {
 public:
  LaunchValues(bool computes, DeviceMemory& memory, Monitor& monitor);

  bool are_computed() const { return are_computed_; }

  // Values lag behind until someone looks.
  void add(const Operation& operation);
  void compute_now(const Operation& operation);
  void finish() { tasks_.finish(); }
  void end_launch();

  // Says whether those bytes can be made to hold what a board would have there, and if so sees to that.
  bool provide(std::span<const isa::Region> regions);
  // Memory has changed without the skipped tasks, so they can no longer be made up for.
  void note_direct_store();
  // A call that ran on made-up values may have changed those bytes of global memory.
  void note_guess(std::span<const isa::Region> stored);

  void list_skipped(std::unordered_set<const models::Instruction*>& instructions) const;

 private:
  void note_global_accesses(const Operation& operation);
  void give_up_skipped();

  DeviceMemory& memory_;
  ValueTasks tasks_;
  bool are_computed_;
  const bool was_timing_only_;
  bool can_catch_up_ = true;
  bool has_read_stale_bytes_ = false;  // it has read bytes whose values an earlier launch skipped
  std::vector<ValueTasks::Task> skipped_;
  ExtentSet stored_;  // what the pipes have stored, if it began without values
};

}  // namespace ascsim::sim

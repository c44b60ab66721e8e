#include "sim/values/launch_values.hpp"

#include <algorithm>

namespace ascsim::sim {
namespace {

// Most kernels that read a value do so early, and memory must not grow with the length of a run.
constexpr size_t kMostSkipped = size_t{1} << 14;

}  // namespace

LaunchValues::LaunchValues(bool computes, DeviceMemory& memory, Monitor& monitor)
    : memory_(memory), tasks_(monitor), are_computed_(computes), was_timing_only_(!computes) {}

void LaunchValues::add(const Operation& operation) {
  if (was_timing_only_ && operation.part->reaches_global_memory) note_global_accesses(operation);
  if (are_computed_) return tasks_.add(ValueTasks::task_of(operation));
  if (skipped_.size() == kMostSkipped) give_up_skipped();
  if (can_catch_up_) skipped_.push_back(ValueTasks::task_of(operation));
}

void LaunchValues::compute_now(const Operation& operation) {
  const bool is_scalar = operation.event.id.pipe == isa::Pipe::Scalar;
  if (was_timing_only_ && !is_scalar) note_global_accesses(operation);
  if (std::ranges::any_of(operation.footprint(), [](const auto& region) { return region.access != isa::Access::Read; }))
    note_direct_store();
  tasks_.compute_now(ValueTasks::task_of(operation), operation.result);
}

void LaunchValues::note_global_accesses(const Operation& operation) {
  for (const isa::Region& region : operation.footprint()) {
    if (region.space != isa::Space::Gm || region.empty()) continue;
    if (region.access != isa::Access::Read) stored_.add(region.extent());
    if (region.access != isa::Access::Write && !has_read_stale_bytes_)
      has_read_stale_bytes_ = !memory_.holds_values(region.extent());
  }
}

void LaunchValues::end_launch() {
  tasks_.finish();
  if (are_computed_ && !has_read_stale_bytes_) return;
  for (const auto& [first, end] : stored_.ranges()) memory_.note_skipped_values({first, end});
}

bool LaunchValues::provide(std::span<const isa::Region> regions) {
  if (!was_timing_only_) return true;
  bool is_from_this_launch = false;
  for (const isa::Region& region : regions) {
    const bool is_global = region.space == isa::Space::Gm;
    if (is_global && !memory_.holds_values(region.extent())) return false;
    is_from_this_launch = is_from_this_launch || !is_global || stored_.overlaps(region.extent());
  }
  if (!is_from_this_launch) return true;
  if (has_read_stale_bytes_ || !can_catch_up_) return false;
  are_computed_ = true;
  for (const ValueTasks::Task& task : std::exchange(skipped_, {})) tasks_.add(task);
  return true;
}

void LaunchValues::note_direct_store() {
  if (!skipped_.empty()) give_up_skipped();
}

void LaunchValues::note_guess(std::span<const isa::Region> stored) {
  for (const isa::Region& region : stored) stored_.add(region.extent());
  give_up_skipped();
}

void LaunchValues::give_up_skipped() {
  can_catch_up_ = false;
  skipped_.clear();
}

void LaunchValues::list_skipped(std::unordered_set<const models::Instruction*>& instructions) const {
  for (const ValueTasks::Task& task : skipped_) instructions.insert(task.instruction);
}

}  // namespace ascsim::sim

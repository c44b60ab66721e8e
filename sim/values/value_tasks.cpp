#include "sim/values/value_tasks.hpp"

#include <algorithm>
#include <numeric>

namespace ascsim::sim {
namespace {

using models::kMaxAiCores;

constexpr size_t kBatch = 4096;
constexpr size_t kFewestForThreads = 64;

}  // namespace

void ValueTasks::add(const Task& task) {
  filling_.push_back(task);
  const isa::Part& part = *task.instruction->part;
  for (const isa::Region& region : part.reaches_global_memory ? part.footprint : std::span<const isa::Region>()) {
    if (region.space != isa::Space::Gm || region.empty()) continue;
    GlobalAccess& access = accesses_.emplace_back(GlobalAccess{.region = region, .ai_core = task.id.core.ai_core});
    access.region.move_by(task.global);
    access.extent = access.region.extent();
  }
  if (filling_.size() == kBatch) start_batch();
}

void ValueTasks::finish() {
  if (!filling_.empty()) start_batch();
  finish_batch();
}

void ValueTasks::start_batch() {
  const bool is_small = filling_.size() < kFewestForThreads;
  const std::array<int, kMaxAiCores> group_of = is_small ? std::array<int, kMaxAiCores>{} : group_ai_cores();
  accesses_.clear();
  finish_batch();
  running_.swap(filling_);
  groups_.resize(is_small ? 1 : kMaxAiCores);
  for (const Task& task : running_)
    groups_[static_cast<size_t>(group_of[static_cast<size_t>(task.id.core.ai_core)])].tasks.push_back(&task);
  if (is_small) return run(groups_.front());
  std::erase_if(groups_, [](const Group& group) { return group.tasks.empty(); });
  work_.emplace(groups_.size(), [this](size_t group) { run(groups_[group]); });
}

void ValueTasks::finish_batch() {
  if (work_) work_->finish();
  work_.reset();
  std::vector<Fault> faults;
  for (const Group& group : groups_) faults.insert(faults.end(), group.faults.begin(), group.faults.end());
  std::ranges::sort(faults, {}, &Fault::task);
  for (const Fault& fault : faults) monitor_.on_operand_error(fault.task->event(), fault.error);
  running_.clear();
  groups_.clear();
}

// A sweep by address, with the accesses that reach that far.
std::array<int, kMaxAiCores> ValueTasks::group_ai_cores() {
  std::array<int, kMaxAiCores> groups{};
  std::iota(groups.begin(), groups.end(), 0);
  std::ranges::sort(accesses_, {}, [](const GlobalAccess& access) { return access.extent.first; });
  std::vector<const GlobalAccess*> reads, writes;
  for (const GlobalAccess& access : accesses_) {
    const auto join_overlapping = [&](std::vector<const GlobalAccess*>& earlier) {
      std::erase_if(earlier, [&](const GlobalAccess* other) { return other->extent.end <= access.extent.first; });
      for (const GlobalAccess* other : earlier) {
        const int own = groups[static_cast<size_t>(access.ai_core)],
                  theirs = groups[static_cast<size_t>(other->ai_core)];
        if (own != theirs && access.region.overlaps(other->region)) std::ranges::replace(groups, theirs, own);
      }
    };
    const bool is_read = access.region.access == isa::Access::Read;
    join_overlapping(writes);
    if (!is_read) join_overlapping(reads);
    (is_read ? reads : writes).push_back(&access);
  }
  return groups;
}

void ValueTasks::run(Group& group) {
  for (const Task* task : group.tasks) {
    try {
      task->instruction->part->compute(task->memory->for_call(task->global, nullptr));
    } catch (const isa::OperandError& error) {
      group.faults.push_back({task, error});
    }
  }
}

void ValueTasks::compute_now(const Task& task, void* result) {
  try {
    task.instruction->part->compute(task.memory->for_call(task.global, result));
  } catch (const isa::OperandError& error) {
    monitor_.on_operand_error(task.event(), error);
  }
}

}  // namespace ascsim::sim

#include "models/value_tasks.hpp"

#include <algorithm>
#include <numeric>

#include "models/monitor.hpp"

namespace ascsim::models {
namespace {

constexpr size_t kBatch = 4096;
constexpr size_t kFewestForThreads = 64;

}  // namespace

void ValueTasks::add(const Operation& operation) {
  const Event& event = operation.event;
  monitor_ = operation.monitor;
  filling_.push_back({operation.part, operation.memory, operation.global, operation.result, event.name, event.site,
                      event.id, event.block, event.place, event.begin});
  for (const isa::Region& region : operation.footprint()) {
    if (region.space == isa::Space::Gm && !region.empty())
      accesses_.push_back({region, region.extent(), event.id.core.ai_core});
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
  for (Task& task : running_)
    groups_[static_cast<size_t>(group_of[static_cast<size_t>(task.id.core.ai_core)])].push_back(&task);
  if (is_small) return run_group(0);
  std::erase_if(groups_, [](const auto& group) { return group.empty(); });
  work_.emplace(groups_.size(), [this](size_t group) { run_group(group); });
}

void ValueTasks::finish_batch() {
  if (work_) work_->finish();
  work_.reset();
  for (const Task& task : running_) {
    if (!task.error) continue;
    monitor_->on_operand_error({.id = task.id,
                                .block = task.block,
                                .name = task.name,
                                .site = task.site,
                                .place = task.place,
                                .started = task.time,
                                .begin = task.time},
                               *task.error);
  }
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

void ValueTasks::run_group(size_t group) {
  for (Task* task : groups_[group]) {
    try {
      task->part->compute(task->memory->for_call(task->global, task->result));
    } catch (const isa::OperandError& error) {
      task->error = std::make_unique<isa::OperandError>(error);
    }
  }
}

}  // namespace ascsim::models

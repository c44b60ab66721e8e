#include "sim/checks/host/stream_order.hpp"

#include <algorithm>
#include <boost/icl/interval_map.hpp>
#include <deque>
#include <unordered_map>

namespace ascsim::sim {
namespace {

using isa::Access;
using Range = boost::icl::right_open_interval<int64_t>;
// The latest task for each byte: whatever follows that one follows its stream's earlier ones too.
using LatestTasks = boost::icl::interval_map<int64_t, int64_t, boost::icl::partial_absorber, std::less,
                                             boost::icl::inplace_max, boost::icl::inter_section, Range>;

// Atomic updates do not race with each other.
bool clash(Access a, Access b) { return a != b || a == Access::Write; }

// Bursts that follow each other without a gap are one run.
template <typename Visit>
void for_each_run(const isa::Region& region, Visit visit) {
  Extent run{region.base, region.base};
  region.for_each_burst([&](int64_t address) {
    if (address != run.end) visit(Range(std::exchange(run.first, address), run.end));
    run.end = address + region.burst;
  });
  visit(Range(run.first, run.end));
}

}  // namespace

// The unfinished tasks of one stream, and the bytes that they use.
class StreamOrder::Backlog {
 public:
  std::deque<Task> tasks;

  void note_use(int64_t number, const UsedBytes& use) { by_allocation_[use.allocation].unsorted[use] = number; }

  Task& task(int64_t number) { return *std::ranges::lower_bound(tasks, number, {}, &Task::number); }

  std::optional<Conflict> conflict(const UsedBytes& use, int64_t last_known) {
    last_known = std::max(last_known, tasks.front().number - 1);
    const auto found = by_allocation_.find(use.allocation);
    if (last_known >= tasks.back().number || found == by_allocation_.end()) return std::nullopt;
    Uses& uses = found->second;
    std::optional<Conflict> result;
    for (const Access access : {Access::Write, Access::Update, Access::Read}) {
      if (result || !clash(access, use.region.access)) continue;
      const LatestTasks& latest = uses.sorted(access);
      if (latest.empty()) continue;
      for_each_run(use.region, [&](Range run) {
        for (auto [at, end] = latest.equal_range(run); !result && at != end; ++at) {
          if (at->second <= last_known) continue;
          const Range shared = at->first & run;
          result = {&task(at->second),
                    {.access = access, .base = shared.lower(), .burst = shared.upper() - shared.lower()}};
        }
      });
    }
    return result;
  }

 private:
  // Most tasks are waited for before anyone asks about their bytes, so regions are split into runs only on demand.
  struct Uses {
    std::unordered_map<UsedBytes, int64_t, UsedBytes::Hash> unsorted;
    std::array<LatestTasks, 3> by_access;

    const LatestTasks& sorted(Access access) {
      for (const auto& [use, number] : std::exchange(unsorted, {})) {
        LatestTasks& latest = by_access[static_cast<size_t>(use.region.access)];
        for_each_run(use.region, [&, task = number](Range run) { latest.add({run, task}); });
      }
      return by_access[static_cast<size_t>(access)];
    }
  };

  std::unordered_map<int64_t, Uses> by_allocation_;
};

StreamOrder::StreamOrder() = default;
StreamOrder::~StreamOrder() = default;

Task& StreamOrder::enqueue(StreamId stream, std::string description, const CallStack& calls) {
  std::unique_ptr<Backlog>& backlog = backlogs_[stream];
  if (!backlog) backlog = std::make_unique<Backlog>();
  ends_[stream][stream] = ++last_number_;
  return backlog->tasks.emplace_back(Task{stream, last_number_, std::move(description), calls});
}

void StreamOrder::note_use(const Task& task, const UsedBytes& use) {
  backlogs_.at(task.stream)->note_use(task.number, use);
}

StreamMoment StreamOrder::end_of(StreamId stream) const {
  const auto found = ends_.find(stream);
  return found == ends_.end() ? StreamMoment{} : found->second;
}

StreamMoment StreamOrder::end_of_all() const {
  StreamMoment moment;
  for (const auto& [stream, backlog] : backlogs_) moment[stream] = backlog->tasks.back().number;
  return moment;
}

void StreamOrder::make_stream_wait(StreamId stream, const StreamMoment& moment) {
  StreamMoment& end = ends_[stream];
  for (const auto& [other, number] : moment) end[other] = std::max(end[other], number);
  std::erase_if(end, [&](const auto& last) { return is_finished(last.first, last.second); });
}

void StreamOrder::make_host_wait(const StreamMoment& moment) {
  for (const auto& [stream, number] : moment) {
    const auto backlog = backlogs_.find(stream);
    if (backlog == backlogs_.end()) continue;
    std::deque<Task>& tasks = backlog->second->tasks;
    while (!tasks.empty() && tasks.front().number <= number) tasks.pop_front();
    if (tasks.empty()) backlogs_.erase(backlog);
  }
}

bool StreamOrder::is_finished(StreamId stream, int64_t number) const {
  const auto backlog = backlogs_.find(stream);
  return backlog == backlogs_.end() || number < backlog->second->tasks.front().number;
}

Task* StreamOrder::unfinished_before(const StreamMoment& moment) {
  for (const auto& [stream, number] : moment) {
    if (!is_finished(stream, number)) return &backlogs_.at(stream)->task(number);
  }
  return nullptr;
}

std::vector<Conflict> StreamOrder::conflicts(const UsedBytes& use, const StreamMoment& known) {
  std::vector<Conflict> found;
  for (const auto& [stream, backlog] : backlogs_) {
    const auto last = known.find(stream);
    if (const auto conflict = backlog->conflict(use, last == known.end() ? 0 : last->second))
      found.push_back(*conflict);
  }
  return found;
}

}  // namespace ascsim::sim

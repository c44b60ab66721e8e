#include "traces/source_profile.hpp"

#include "isa/machine/hash.hpp"

namespace ascsim::traces {
namespace {

using models::EventKind;

CallSite site_of(const models::Activity& activity) {
  return {activity.file,
          activity.line,
          std::string(activity.name),
          activity.stage == nullptr ? "" : activity.stage,
          activity.core.kind(),
          activity.pipe,
          activity.kind,
          activity.limit,
          activity.is_in_library,
          std::string(activity.figure)};
}

struct LaunchTotals {
  int64_t count = 0;
  Cycles busy;
  Cycles waiting;
};

// Whole cycles are summed first, so that their order cannot move a mean's last digit.
template <typename Key>
std::map<Key, CallTotals> means_of(const std::map<Key, LaunchTotals>& launch,
                                   const std::array<std::set<models::CoreId>, 2>& cores) {
  std::map<Key, CallTotals> means;
  for (const auto& [key, totals] : launch) {
    const auto count = static_cast<double>(std::max<size_t>(cores[isa::index_of(key.core)].size(), 1));
    means[key] = {totals.count, totals.busy.real() / count, totals.waiting.real() / count};
  }
  return means;
}

void add_to(CallTotals& sum, const CallTotals& more) {
  sum = {sum.count + more.count, sum.busy_cycles + more.busy_cycles, sum.waiting_cycles + more.waiting_cycles};
}

}  // namespace

size_t SourceProfile::HashOfKey::operator()(const Key& key) const {
  return isa::hash_of(reinterpret_cast<uintptr_t>(key.name), reinterpret_cast<uintptr_t>(key.stage), key.line,
                      key.sync_id * 64 + key.sync_peer * 8 + static_cast<int>(key.pipe));
}

SourceTimes& SourceTimes::operator+=(const SourceTimes& launch) {
  for (const auto& [call, totals] : launch.calls) add_to(calls[call], totals);
  for (const auto& [sync, totals] : launch.waits) add_to(waits[sync], totals);
  for (const auto& [call, cycles] : launch.critical_path) critical_path[call] += cycles;
  return *this;
}

void SourceProfile::on_event(const models::Event& event) {
  const isa::CoreKind core = event.id.core.kind();
  if (event.kind == EventKind::Block) cores_[isa::index_of(core)].insert(event.id.core);
  if (event.kind != EventKind::Work && event.kind != EventKind::Sync) return;
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): only the address is used
  const Key key{event.site.file, call_name(event).data(), event.stage, event.site.line,
                event.sync.id,   event.sync.peer,         core,        event.id.pipe};
  const auto [found, is_new] = tally_of_.try_emplace(key, tallies_.size());
  Tally& tally = is_new ? tallies_.emplace_back(Tally{.key = key, .first = event}) : tallies_[found->second];
  ++tally.count;
  tally.busy += event.end - event.begin - event.stalled;
  tally.waiting += event.stalled;
}

void SourceProfile::on_launch_end(std::span<const models::PathStep> critical_path) {
  std::map<CallSite, LaunchTotals> calls;
  std::map<AwaitedSync, LaunchTotals> waits;
  for (const Tally& tally : tallies_) {
    const auto add_to = [&](LaunchTotals& sum) {
      sum = {sum.count + tally.count, sum.busy + tally.busy, sum.waiting + tally.waiting};
    };
    const models::Event& event = tally.first;
    add_to(calls[site_of(activity_of(event))]);
    if (event.stall == models::Stall::None && tally.waiting == Cycles(0)) continue;
    add_to(waits[{event.kind == EventKind::Sync ? describe(event.sync) : "unit flag", tally.key.core, tally.key.pipe}]);
  }
  std::erase_if(waits, [](const auto& wait) { return wait.second.waiting == Cycles(0); });
  times_ = {means_of(calls, cores_), means_of(waits, cores_)};
  for (const models::PathStep& step : critical_path)
    times_.critical_path[site_of(step.activity)] += step.end - step.begin;
}

}  // namespace ascsim::traces

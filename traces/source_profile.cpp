#include "traces/source_profile.hpp"

#include "isa/machine/hash.hpp"
#include "isa/machine/part.hpp"

namespace ascsim::traces {
namespace {

using models::EventKind;

void add_to(CallTotals& sum, const CallTotals& more) {
  sum = {sum.count + more.count,
         sum.busy_cycles + more.busy_cycles,
         sum.waiting_cycles + more.waiting_cycles,
         sum.scalar_accesses + more.scalar_accesses,
         sum.bytes + more.bytes,
         sum.splits + more.splits,
         sum.has_result || more.has_result};
}

int64_t scalar_accesses_of(const isa::Part& part) {
  const auto& work = std::get<isa::ScalarWork>(part.work);
  return part.footprint.empty() || work.may_poll ? 0 : work.memory_accesses;
}

}  // namespace

size_t SourceProfile::HashOfKey::operator()(const Key& key) const {
  return isa::hash_of(reinterpret_cast<uintptr_t>(key.name), reinterpret_cast<uintptr_t>(key.stage),
                      int64_t{key.line} << 32 | static_cast<uint32_t>(key.place),
                      key.sync_id * 64 + key.sync_peer * 8 + static_cast<int>(key.pipe));
}

SourceProfile::Sums& SourceProfile::Sums::operator+=(const Sums& other) {
  return *this = {count + other.count,           busy + other.busy,
                  waiting + other.waiting,       scalar_accesses + other.scalar_accesses,
                  bytes + other.bytes,           splits + other.splits,
                  has_result || other.has_result};
}

SourceTimes& SourceTimes::operator+=(const SourceTimes& launch) {
  for (const auto& [call, totals] : launch.calls) add_to(calls[call], totals);
  for (const auto& [sync, totals] : launch.waits) add_to(waits[sync], totals);
  for (const auto& [call, cycles] : launch.critical_path) critical_path[call] += cycles;
  callers.insert(launch.callers.begin(), launch.callers.end());
  return *this;
}

void SourceProfile::on_event(const models::Event& event) {
  const isa::CoreKind core = event.id.core.kind();
  if (event.kind == EventKind::Block) cores_[isa::index_of(core)].insert(event.id.core);
  if (event.kind != EventKind::Work && event.kind != EventKind::Sync) return;
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): only the address is used
  const char* name = call_name(event).data();
  const Key key{event.site.file, name, event.stage,  event.site.line, event.place, event.sync.id,
                event.sync.peer, core, event.id.pipe};
  const auto [found, is_new] = tally_of_.try_emplace(key, tallies_.size());
  Sums& sums = (is_new ? tallies_.emplace_back(Tally{.key = key, .first = event}) : tallies_[found->second]).sums;
  ++sums.count;
  sums.busy += event.end - event.begin - event.stalled;
  sums.waiting += event.stalled;
  if (event.part == nullptr) return;
  sums.bytes += event.bytes;
  sums.splits += event.traffic.splits;
  sums.has_result = sums.has_result || event.part->has_result;
  if (event.id.pipe == isa::Pipe::Scalar) sums.scalar_accesses += scalar_accesses_of(*event.part);
}

CallSite SourceProfile::site_of(const models::Activity& activity) {
  const auto [callers, is_new] = times_.callers.try_emplace(activity.place);
  if (is_new && activity.place != models::PlaceId::Unknown) callers->second = find_callers_(activity.place);
  return {activity.file,
          activity.line,
          std::string(activity.name),
          activity.stage == nullptr ? "" : activity.stage,
          activity.core.kind(),
          activity.pipe,
          activity.kind,
          activity.limit,
          activity.is_in_library,
          callers->second,
          std::string(activity.figure),
          activity.waste,
          activity.is_held_back};
}

// Whole cycles are summed first, so that their order cannot move a mean's last digit.
template <typename What>
std::map<What, CallTotals> SourceProfile::means_of(const std::map<What, Sums>& launch) const {
  std::map<What, CallTotals> means;
  for (const auto& [what, sums] : launch) {
    const auto cores = static_cast<double>(std::max<size_t>(cores_[isa::index_of(what.core)].size(), 1));
    means[what] = {sums.count,
                   sums.busy.real() / cores,
                   sums.waiting.real() / cores,
                   static_cast<double>(sums.scalar_accesses) / cores,
                   sums.bytes,
                   sums.splits,
                   sums.has_result};
  }
  return means;
}

void SourceProfile::on_launch_end(std::span<const models::PathStep> critical_path) {
  std::map<CallSite, Sums> calls;
  std::map<AwaitedSync, Sums> waits;
  for (const auto& [key, sums, event] : tallies_) {
    calls[site_of(activity_of(event))] += sums;
    if (event.stall == models::Stall::None && sums.waiting == Cycles(0)) continue;
    waits[{event.kind == EventKind::Sync ? describe(event.sync) : "unit flag", key.core, key.pipe}] += sums;
  }
  std::erase_if(waits, [](const auto& wait) { return wait.second.waiting == Cycles(0); });
  times_.calls = means_of(calls);
  times_.waits = means_of(waits);

  // A long path has few distinct steps, and only those need their texts copied.
  const auto identity_of = [](const models::Activity& step) {
    return std::tuple(step.line, step.place, step.pipe, step.kind, step.limit, step.core.kind(), step.is_held_back,
                      step.waste, step.is_in_library, static_cast<const void*>(step.file),
                      static_cast<const void*>(step.stage), step.name, step.figure);
  };
  std::map<decltype(identity_of({})), Cycles*> sums;
  for (const models::PathStep& step : critical_path) {
    Cycles*& sum = sums[identity_of(step.activity)];
    if (sum == nullptr) sum = &times_.critical_path[site_of(step.activity)];
    *sum += step.end - step.begin;
  }
}

}  // namespace ascsim::traces

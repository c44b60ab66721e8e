#include "models/sync/ffts.hpp"

#include <algorithm>
#include <boost/container/small_vector.hpp>

#include "models/push_growing.hpp"
#include "models/sync/sync_rules.hpp"

namespace ascsim::models {

void Ffts::begin_launch(int64_t cube_instances, int64_t vector_instances, int vectors_per_cube) {
  vectors_per_cube_ = vectors_per_cube;
  cube_instances_ = cube_instances;
  vector_instances_ = vector_instances;
  counters_.clear();
  gatherings_.clear();
}

Ffts::Outcome Ffts::send(const isa::Sync& sync, const Signal& signal) {
  const CoreId from = core_of_lane(signal.sender.lane());
  const bool from_cube = from.kind() == isa::CoreKind::Cube;
  const Count alone{signal, {signal.sender}};
  Outcome outcome{.receivers = 1};

  if (sync.kind == isa::SyncKind::SetIntraBlock) {
    // The cube's ids 0 to 15 pair with vector core 0, and 16 to 31 with vector core 1.
    const CoreId peer{from.ai_core, from_cube ? 1 + sync.id / kSignalIds : 0};
    raise(peer, true, from_cube ? sync.id % kSignalIds : sync.id + (from.part - 1) * kSignalIds, alone, outcome);
  } else if (sync.mode == 0) {
    gather(from_cube ? Group::AllCubes : Group::AllVectors, 0, sync.id, from_cube ? cube_instances_ : vector_instances_,
           signal, outcome);
  } else if (sync.mode == 1) {
    outcome.receivers = vectors_per_cube_;
    gather(Group::VectorPair, from.ai_core, sync.id, vectors_per_cube_, signal, outcome);
  } else if (from_cube) {
    outcome.receivers = vectors_per_cube_;
    for (int part = 1; part <= vectors_per_cube_; ++part) raise({from.ai_core, part}, false, sync.id, alone, outcome);
  } else {
    gather(Group::VectorsToCube, from.ai_core, sync.id, vectors_per_cube_, signal, outcome);
  }
  // A unit that is woken may send or wait in turn, so the counters are settled first.
  while (!woken_.empty()) {
    Waiter* const waiter = woken_.back();
    woken_.pop_back();
    waiter->wake();
  }
  return outcome;
}

std::optional<Ffts::Count> Ffts::take(CoreId core, const isa::Sync& wait, Waiter& waiter) {
  Counter& counter = counters_[{core, wait.kind == isa::SyncKind::WaitIntraBlock, wait.id}];
  if (counter.counts.empty()) {
    if (std::ranges::count(counter.waiters, &waiter) == 0) counter.waiters.push_back(&waiter);
    return std::nullopt;
  }
  Count count = std::move(counter.counts.front());
  counter.counts.pop_front();
  return count;
}

std::vector<UntakenSignals> Ffts::untaken() const {
  std::vector<UntakenSignals> left;
  for (const auto& [key, counter] : counters_) {
    const auto& counts = counter.counts;
    const auto& [core, intra_block, id] = key;
    const isa::Sync wait{.kind = intra_block ? isa::SyncKind::WaitIntraBlock : isa::SyncKind::WaitCores, .id = id};
    if (!counts.empty())
      left.push_back({core, wait, counts.back().last.sender.full(), static_cast<int64_t>(counts.size())});
  }
  return left;
}

void Ffts::gather(Group group, int ai_core, int id, int64_t members, const Signal& signal, Outcome& outcome) {
  Gathering& gathering = gatherings_[{group, ai_core, id}];
  boost::circular_buffer<Signal>& own = gathering[core_of_lane(signal.sender.lane())];
  push_growing(own, signal);
  outcome.overflowed = own.size() > kSignalLimit;
  if (std::ranges::count_if(gathering, [](const auto& sender) { return !sender.second.empty(); }) < members) return;

  boost::container::small_vector<Signal, 2> round;
  for (auto& [core, signals] : gathering) {
    if (signals.empty()) continue;
    round.push_back(std::move(signals.front()));
    signals.pop_front();
  }
  Count count{*std::ranges::max_element(round, {}, [](const Signal& member) { return member.arrives.time(); }), {}};
  const bool chip_wide = group == Group::AllCubes || group == Group::AllVectors;
  if (!chip_wide) count.senders = {round[0].sender, round.size() > 1 ? round[1].sender : ShortId()};

  if (group == Group::VectorsToCube) return raise({ai_core, 0}, false, id, count, outcome);
  for (const Signal& member : round) {
    // Naming every sender of a chip-wide barrier would take the square of the cores; each core names its own.
    if (chip_wide) count.senders = {member.sender};
    raise(core_of_lane(member.sender.lane()), false, id, count, outcome);
  }
}

void Ffts::raise(CoreId core, bool intra_block, int id, const Count& count, Outcome& outcome) {
  Counter& counter = counters_[{core, intra_block, id}];
  push_growing(counter.counts, count);
  outcome.overflowed = outcome.overflowed || counter.counts.size() > kSignalLimit;
  woken_.insert(woken_.begin(), counter.waiters.begin(), counter.waiters.end());
  counter.waiters.clear();
}

}  // namespace ascsim::models

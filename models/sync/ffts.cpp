#include "models/sync/ffts.hpp"

#include <algorithm>

#include "models/push_growing.hpp"
#include "models/sync/sync_rules.hpp"

namespace ascsim::models {
namespace {

auto place_in_queue(const Signal& signal) {
  return std::tuple(signal.arrives.time(), signal.sender.lane(), signal.sender.sequence());
}

void add_once(auto& waiters, Waiter& waiter) {
  if (std::ranges::count(waiters, &waiter) == 0) waiters.push_back(&waiter);
}

}  // namespace

Ffts::Ffts(const sc_core::sc_module_name& name, Clock& clock, const ChipSpec& chip)
    : sc_module(name), clock_(clock), chip_(chip), alarm_(clock, [this] { give_turns(); }) {}

void Ffts::begin_launch(int64_t cube_instances, int64_t vector_instances, int vectors_per_cube) {
  vectors_per_cube_ = vectors_per_cube;
  cube_instances_ = cube_instances;
  vector_instances_ = vector_instances;
  counters_.clear();
  gatherings_.clear();
  queue_.clear();
  next_turn_ = {};
}

Ffts::SharedTurn Ffts::join_queue(const Signal& signal) {
  if (chip_.sync.ffts_interval == Cycles(0)) return nullptr;
  alarm_.set(signal.arrives.time());
  return queue_[place_in_queue(signal)] = std::allocate_shared<Turn>(std::pmr::polymorphic_allocator<Turn>(&pool_));
}

// A signal that is sent from now on cannot arrive before any of those that get their turn here.
void Ffts::give_turns() {
  for (; !queue_.empty(); queue_.erase(queue_.begin())) {
    const Cycles unhindered = std::get<Cycles>(queue_.begin()->first);
    if (unhindered >= clock_.now() + chip_.sync.cross_core) {
      alarm_.set(unhindered);
      break;
    }
    Turn& turn = *queue_.begin()->second;
    turn.arrives = std::max(unhindered, next_turn_);
    next_turn_ = *turn.arrives + chip_.sync.ffts_interval;
    woken_.insert(woken_.begin(), turn.waiters.begin(), turn.waiters.end());
  }
  wake_all();
}

// A unit that is woken may send or wait in turn, so the counters are settled first.
void Ffts::wake_all() {
  while (!woken_.empty()) {
    Waiter* const waiter = woken_.back();
    woken_.pop_back();
    waiter->wake();
  }
}

Ffts::Outcome Ffts::send(const isa::Sync& sync, const Signal& signal) {
  const CoreId from = core_of_lane(signal.sender.lane());
  const bool from_cube = from.kind() == isa::CoreKind::Cube;
  const Count alone{signal, {signal.sender}};
  const Sent sent{signal, bypasses_ffts(sync, chip_) ? nullptr : join_queue(signal)};
  Outcome outcome{.receivers = 1};

  if (sync.kind == isa::SyncKind::SetIntraBlock) {
    // The cube's ids 0 to 15 pair with vector core 0, and 16 to 31 with vector core 1.
    const CoreId peer{from.ai_core, from_cube ? 1 + sync.id / kSignalIds : 0};
    raise(peer, true, from_cube ? sync.id % kSignalIds : sync.id + (from.part - 1) * kSignalIds, alone, sent.turn,
          outcome);
  } else if (sync.mode == 0) {
    gather(from_cube ? Group::AllCubes : Group::AllVectors, 0, sync.id, from_cube ? cube_instances_ : vector_instances_,
           sent, outcome);
  } else if (sync.mode == 1) {
    outcome.receivers = vectors_per_cube_;
    gather(Group::VectorPair, from.ai_core, sync.id, vectors_per_cube_, sent, outcome);
  } else if (from_cube) {
    outcome.receivers = vectors_per_cube_;
    for (int part = 1; part <= vectors_per_cube_; ++part)
      raise({from.ai_core, part}, false, sync.id, alone, sent.turn, outcome);
  } else {
    gather(Group::VectorsToCube, from.ai_core, sync.id, vectors_per_cube_, sent, outcome);
  }
  wake_all();
  return outcome;
}

std::optional<Ffts::Count> Ffts::take(CoreId core, const isa::Sync& wait, Waiter& waiter) {
  Counter& counter = counters_[{core, wait.kind == isa::SyncKind::WaitIntraBlock, wait.id}];
  if (counter.counts.empty()) {
    add_once(counter.waiters, waiter);
    return std::nullopt;
  }
  if (const SharedTurn& turn = counter.counts.front().second; turn && !turn->arrives) {
    add_once(turn->waiters, waiter);
    return std::nullopt;
  }
  auto [count, turn] = std::move(counter.counts.front());
  counter.counts.pop_front();
  if (turn) count.last.arrives.last_until(*turn->arrives);
  return std::move(count);
}

std::vector<UntakenSignals> Ffts::untaken() const {
  std::vector<UntakenSignals> left;
  for (const auto& [key, counter] : counters_) {
    const auto& counts = counter.counts;
    const auto& [core, intra_block, id] = key;
    const isa::Sync wait{.kind = intra_block ? isa::SyncKind::WaitIntraBlock : isa::SyncKind::WaitCores, .id = id};
    if (!counts.empty())
      left.push_back({core, wait, counts.back().first.last.sender.full(), static_cast<int64_t>(counts.size())});
  }
  return left;
}

void Ffts::gather(Group group, int ai_core, int id, int64_t members, const Sent& sent, Outcome& outcome) {
  Gathering& gathering = gatherings_[{group, ai_core, id}];
  boost::circular_buffer<Sent>& own = gathering[core_of_lane(sent.signal.sender.lane())];
  push_growing(own, sent);
  outcome.overflowed = own.size() > kSignalLimit;
  if (std::ranges::count_if(gathering, [](const auto& sender) { return !sender.second.empty(); }) < members) return;

  boost::container::small_vector<Sent, 2> round;
  for (auto& [core, signals] : gathering) {
    if (signals.empty()) continue;
    round.push_back(std::move(signals.front()));
    signals.pop_front();
  }
  const Sent& last = *std::ranges::max_element(round, {}, [](const Sent& one) { return place_in_queue(one.signal); });
  Count count{last.signal, {}};
  const bool chip_wide = group == Group::AllCubes || group == Group::AllVectors;
  if (!chip_wide) count.senders = {round[0].signal.sender, round.size() > 1 ? round[1].signal.sender : ShortId()};

  if (group == Group::VectorsToCube) return raise({ai_core, 0}, false, id, count, last.turn, outcome);
  for (const Sent& member : round) {
    // Naming every sender of a chip-wide barrier would take the square of the cores; each core names its own.
    if (chip_wide) count.senders = {member.signal.sender};
    raise(core_of_lane(member.signal.sender.lane()), false, id, count, last.turn, outcome);
  }
}

void Ffts::raise(CoreId core, bool intra_block, int id, const Count& count, const SharedTurn& turn, Outcome& outcome) {
  Counter& counter = counters_[{core, intra_block, id}];
  push_growing(counter.counts, {count, turn});
  outcome.overflowed = outcome.overflowed || counter.counts.size() > kSignalLimit;
  woken_.insert(woken_.begin(), counter.waiters.begin(), counter.waiters.end());
  counter.waiters.clear();
}

}  // namespace ascsim::models

#include "sim/checks/order/order.hpp"

#include <algorithm>

#include "models/chips/chip_spec.hpp"

namespace ascsim::sim {
namespace {

using isa::SyncKind;
using models::Event;
using models::EventId;

// More than there are products in flight between the cube and FixPipe.
constexpr size_t kHandshakesKept = 16;

uint64_t key_of(const EventId& id) {
  return id.sequence * models::kMaxAiCores * models::kCoresPerAiCore + id.core.index();
}

Stamp stamp_of(const EventId& id) { return {Strand::of(id.core, id.pipe), static_cast<int64_t>(id.sequence) + 1}; }

}  // namespace

Order::Order(int ai_cores, Redundancy& redundancy)
    : redundancy_(redundancy), cores_(static_cast<size_t>(ai_cores) * models::kCoresPerAiCore) {}

Order::Core& Order::core_of(models::CoreId id) {
  std::unique_ptr<Core>& core = cores_[id.index()];
  if (!core) {
    core = std::make_unique<Core>();
    for (Pipe& pipe : core->pipes) pipe.clock = VectorClock(id.ai_core);
  }
  return *core;
}

SharedClock Order::share(const EventId& id) {
  if (id.pipe != isa::Pipe::Scalar) return std::make_shared<VectorClock>(clock(id));
  SharedClock& shared = core_of(id.core).shared;
  if (!shared) shared = std::make_shared<VectorClock>(clock(id));
  return shared;
}

void Order::on_issue(const EventId& id) {
  if (id.pipe == isa::Pipe::Scalar) return;
  Pipe& pipe = pipe_of(id);
  if (pipe.last_heard && pipe.last_heard == core_of(id.core).shared) return;
  pipe.last_heard = share({id.core, isa::Pipe::Scalar});
  pipe.from_scalar.push_back({id.sequence, pipe.last_heard});
}

void Order::begin(const Operation& operation) {
  const EventId& id = operation.event.id;
  Pipe& pipe = pipe_of(id);
  for (; !pipe.from_scalar.empty() && pipe.from_scalar.front().from_sequence <= id.sequence;
       pipe.from_scalar.pop_front()) {
    join(pipe.clock, *pipe.from_scalar.front().clock);
  }
  pipe.clock.learn({Strand::of_issue(id.core), static_cast<int64_t>(id.sequence)});
  if (operation.values_after) follow_handshake(id, *operation.values_after);
}

void Order::follow_handshake(const EventId& id, const EventId& partner) {
  VectorClock& clock = pipe_of(id).clock;
  const std::deque<Heard>& recent = pipe_of(partner).handshakes;
  const auto found = std::find_if(recent.rbegin(), recent.rend(),
                                  [&](const Heard& heard) { return heard.from_sequence == partner.sequence; });
  if (found != recent.rend()) join(clock, *found->clock);
  clock.learn(stamp_of(partner));
}

void Order::finish(const Operation& operation) {
  const Event& event = operation.event;
  if (event.kind == models::EventKind::Work) return finish_work(operation);
  finish_sync(event);
  if (event.id.pipe == isa::Pipe::Scalar) core_of(event.id.core).shared.reset();
}

void Order::finish_work(const Operation& operation) {
  const EventId& id = operation.event.id;
  Pipe& pipe = pipe_of(id);
  const Stamp before{Strand::of(id.core, id.pipe), std::exchange(pipe.work_count, stamp_of(id).count)};
  if (const auto* vector = std::get_if<isa::VectorWork>(&operation.part->work)) {
    if (vector->inner_barriers > 0) pipe.clock.learn(before);
    if (vector->ends_with_barrier) pipe.clock.learn(stamp_of(id));
  } else if (const auto* scalar = std::get_if<isa::ScalarWork>(&operation.part->work)) {
    if (scalar->route != isa::ScalarRoute::Fence) return;
    pipe.clock.learn(stamp_of(id));
    core_of(id.core).shared.reset();
  } else if (operation.part->unit_flag == isa::UnitFlag::Flip) {
    if (pipe.handshakes.size() == kHandshakesKept) pipe.handshakes.pop_front();
    pipe.handshakes.push_back({id.sequence, share(id)});
  }
}

void Order::finish_sync(const Event& event) {
  const auto mutex = [&]() -> VectorClock& {
    std::vector<VectorClock>& mutexes = core_of(event.id.core).mutexes;
    if (mutexes.empty()) mutexes.resize(models::kMutexIds, VectorClock(event.id.core.ai_core));
    return mutexes[static_cast<size_t>(event.sync.id)];
  };
  switch (event.sync.kind) {
    case SyncKind::Barrier: return pass_barrier(event);
    case SyncKind::SetFlag:
    case SyncKind::SignalCores:
    case SyncKind::StoreSignal:
    case SyncKind::SetIntraBlock: return send(event);
    case SyncKind::WaitFlag:
    case SyncKind::WaitCores:
    case SyncKind::WaitIntraBlock: return receive(event);
    case SyncKind::ReleaseBuffer: return join(mutex(), drained_clock(event.id.core, event.id.pipe));
    case SyncKind::GetBuffer:
      if (!event.senders.empty()) join(pipe_of(event.id).clock, mutex());
      return;
  }
}

VectorClock Order::drained_clock(models::CoreId core, isa::Pipe pipe) {
  const Pipe& state = pipe_of({core, pipe});
  VectorClock clock = state.clock;
  clock.learn({Strand::of(core, pipe), state.work_count});
  return clock;
}

void Order::pass_barrier(const Event& event) {
  const EventId& id = event.id;
  Pipe& own = pipe_of(id);
  const std::optional<isa::Pipe> named = isa::pipe_from_cce(event.sync.pipe);
  const Suspect suspect = redundancy_.suspect(event);
  if (named == id.pipe) return own.clock.learn({Strand::of(id.core, id.pipe), own.work_count}, suspect);
  for (const isa::Pipe pipe : isa::kPipes) {
    if (named.value_or(pipe) == pipe && has_pipe(id.core.kind(), pipe))
      join(own.clock, drained_clock(id.core, pipe), suspect);
  }
}

void Order::send(const Event& event) {
  Signal signal{drained_clock(event.id.core, event.id.pipe), event.receivers, event.place, event.site.is_direct};
  const SyncKind kind = event.sync.kind;
  if ((kind == SyncKind::SignalCores || kind == SyncKind::StoreSignal) && event.sync.mode == 0) {
    auto& rounds = rounds_[{event.id.core.kind(), event.sync.id}];
    const auto open =
        std::ranges::find_if(rounds, [&](const auto& round) { return !round->senders.contains(event.id.core); });
    signal.round = open != rounds.end() ? *open : rounds.emplace_back(std::make_shared<Round>());
    signal.round->senders.insert(event.id.core);
    join(signal.round->clock, signal.clock);
  }
  in_flight_.emplace(key_of(event.id), std::move(signal));
}

void Order::receive(const Event& event) {
  VectorClock& clock = pipe_of(event.id).clock;
  for (const EventId& sender : event.senders) {
    const auto found = in_flight_.find(key_of(sender));
    Signal& signal = found->second;
    if (signal.round) {
      std::erase(rounds_[{event.id.core.kind(), event.sync.id}], signal.round);
      join(clock, signal.round->clock);
    } else {
      const bool is_flag = event.sync.kind == SyncKind::WaitFlag;
      join(clock, signal.clock, is_flag ? redundancy_.suspect(event, signal.place, signal.is_direct) : Suspect::None);
    }
    if (--signal.receivers == 0) in_flight_.erase(found);
  }
}

void Order::acquire(const EventId& id, const VectorClock& known, Stamp write) {
  VectorClock& clock = pipe_of(id).clock;
  join(clock, known);
  clock.learn(write);
  clock.learn({Strand::of_issue(write.strand.core()), write.count});
  if (id.pipe == isa::Pipe::Scalar) core_of(id.core).shared.reset();
}

void Order::join(VectorClock& clock, const VectorClock& other, Suspect through) {
  if (other.ai_core() != clock.ai_core()) {
    // What another AI core would miss without a sync is not followed, so the sync counts as needed.
    for (const VectorClock::Doubt& doubt : other.doubts()) redundancy_.acquit(doubt.suspect);
  }
  clock.join(other, through);
  clock.drop_doubts_if([&](const VectorClock::Doubt& doubt) { return !redundancy_.is_open(doubt.suspect); });
}

}  // namespace ascsim::sim

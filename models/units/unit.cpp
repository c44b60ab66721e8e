#include "models/units/unit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace ascsim::models {
namespace {

using isa::SyncKind;

// Syncs are checked before they are issued, so the peer exists.
isa::Pipe peer_of(const isa::Sync& sync) { return isa::pipe_from_cce(sync.peer).value_or(isa::Pipe::Scalar); }

}  // namespace

Unit::Unit(const sc_core::sc_module_name& name, CoreState& core, isa::Pipe pipe, size_t stack_bytes)
    : Process(name, core.chip.clock, stack_bytes), core_(core), pipe_(pipe) {
  core.units[isa::index_of(pipe)] = this;
}

void Unit::begin_launch() {
  start_thread();
  drained_at_ = now();
  free_ = drained_ = Cause(now());
  latest_.reset();
  jitter_.begin_launch(core_.chip.launch->jitter_seed, lane_of(core_.id, pipe_));
}

std::optional<Blocked> Unit::blocked() const {
  if (blocked_on_ == nullptr) return std::nullopt;
  return Blocked{.event = blocked_on_->event, .l0c_address = awaited_l0c_};
}

void Unit::run_sync(Operation& operation) {
  switch (operation.event.sync.kind) {
    case SyncKind::SetFlag: set_flag(operation); break;
    case SyncKind::WaitFlag: wait_flag(operation); break;
    case SyncKind::GetBuffer:
      if (operation.event.sync.mode == 0) wait_for_releases(operation);
      break;
    case SyncKind::ReleaseBuffer: release_buffer(operation); break;
    case SyncKind::SignalCores:
    case SyncKind::StoreSignal:
    case SyncKind::SetIntraBlock: signal_cores(operation); break;
    case SyncKind::WaitCores:
    case SyncKind::WaitIntraBlock: wait_for_cores(operation); break;
    case SyncKind::Barrier:
      operation.event.stall = Stall::Barrier;
      operation.event.waker = latest_;
      sleep_until(drained_at_);
      free_.take_if_later(drained_);
      break;
  }
  finish_sync(operation);
}

// The scalar unit's own steps take effect at once, as the calls after them depend on it.
void Unit::finish_sync(Operation& operation) {
  if (pipe_ == isa::Pipe::Scalar) {
    core_.chip.retirement.retire_before(now());
    core_.chip.retirement.take_effect(operation);
    // A library that the kernel now calls may read the results unannounced.
    if (operation.event.sync.kind == SyncKind::WaitFlag || operation.event.sync.kind == SyncKind::Barrier)
      core_.chip.retirement.finish_values();
  }
  retire(operation, now());
}

Signal Unit::signal_after_earlier_work(const Operation& operation, Activity::Kind kind) const {
  const Cycles latency = kind == Activity::Kind::Flag ? spec().sync.flag : spec().sync.cross_core;
  const Cause& sent = drained_.time() > free_.time() ? drained_ : free_;
  return {operation.event.id, sent.then(activity_of(operation.event, kind), std::max(now(), drained_at_) + latency)};
}

void Unit::receive(Operation& operation, const Signal& signal) {
  free_.take_if_later(signal.arrives);
  operation.event.waker = signal.sender;
  sleep_until(signal.arrives.time());
}

// A flag is one bit and not a counter, so a second set holds its pipe until the first has been taken.
void Unit::set_flag(Operation& operation) {
  const isa::Pipe destination = peer_of(operation.event.sync);
  FlagBank::Flag& flag = core_.flags.flag(pipe_, destination, operation.event.sync.id);
  block_until(operation, Stall::FlagStillSet, &flag, [&] { return !flag.raised.has_value(); });
  operation.event.stall = Stall::FlagStillSet;
  if (now() > operation.event.started) operation.event.waker = flag.last_taker;
  free_.take_if_later(std::exchange(flag.taken, {}));
  flag.raised = signal_after_earlier_work(operation, Activity::Kind::Flag);
  operation.event.receivers = 1;
  core_.unit(destination).wake(&flag, flag.raised->arrives.time());
}

void Unit::wait_flag(Operation& operation) {
  const isa::Pipe source = peer_of(operation.event.sync);
  FlagBank::Flag& flag = core_.flags.flag(source, pipe_, operation.event.sync.id);
  operation.event.stall = Stall::Flag;
  block_until(operation, Stall::Flag, &flag, [&] { return flag.raised.has_value(); });
  const Signal signal = flag.raised.value_or(Signal{});
  receive(operation, signal);
  operation.event.senders = {signal.sender};
  flag = {.last_taker = operation.event.id, .taken = free_};
  core_.unit(source).wake(&flag);
}

void Unit::signal_cores(Operation& operation) {
  ChipState& chip = core_.chip;
  const auto outcome =
      chip.cross_core.send(operation.event.sync, signal_after_earlier_work(operation, Activity::Kind::CrossCore));
  operation.event.receivers = outcome.receivers;
  if (outcome.overflowed) {
    chip.launch->monitor->on_flag_misuse(
        operation.event,
        fmt::format("the counter passes its limit of {} untaken signals", CrossCoreFlags::kCounterLimit),
        "make the sender wait for an acknowledgement before it runs that far ahead");
  }
  for (const CoreId core : outcome.raised) {
    for (Unit* unit : chip.cores[core.index()]->units) {
      if (unit != nullptr) unit->wake(&chip.cross_core);
    }
  }
}

void Unit::wait_for_cores(Operation& operation) {
  auto& counter = core_.chip.cross_core.counter(core_.id, operation.event.sync);
  operation.event.stall = Stall::CrossCore;
  block_until(operation, Stall::CrossCore, &core_.chip.cross_core, [&] { return !counter.empty(); });
  const CrossCoreFlags::Count count = std::move(counter.front());
  counter.pop_front();
  receive(operation, count.last);
  operation.event.senders = count.senders;
}

void Unit::wait_for_releases(Operation& operation) {
  const BufferMutexes::Mutex& mutex = core_.mutexes.mutex(operation.event.sync.id);
  operation.event.stall = Stall::Mutex;
  block_until(operation, Stall::Mutex, &core_.mutexes,
              [&] { return mutex.releases_run == operation.earlier_releases; });
  // A pipe does not wait for its own release, so a mutex is no barrier.
  if (!mutex.last_release || mutex.last_release->sender.pipe == pipe_) return;
  const Signal release = *mutex.last_release;
  receive(operation, release);
  operation.event.senders = {release.sender};
}

// In mode 1 the get has not waited for the earlier releases, so the release does.
void Unit::release_buffer(Operation& operation) {
  if (operation.event.sync.mode == 1) wait_for_releases(operation);
  core_.mutexes.mutex(operation.event.sync.id) = {operation.earlier_releases + 1,
                                                  signal_after_earlier_work(operation, Activity::Kind::Flag)};
  operation.event.receivers = 1;
  for (Unit* unit : core_.units) {
    if (unit != nullptr) unit->wake(&core_.mutexes);
  }
}

void Unit::retire(Operation& operation, Cycles done) {
  Event& event = operation.event;
  if (event.kind == EventKind::Work && pipe_ != isa::Pipe::Scalar) core_.chip.watchdog.note_work();
  event.begin = std::max(event.started, drained_at_);
  event.end = drained_at_ = std::max(done, event.begin);
  if (event.kind == EventKind::Work) {
    // The part of a stall that the previous instruction's latency hides is that instruction's time.
    const Cycles hidden = std::clamp(event.begin, event.stall_begin, event.stall_end) - event.stall_begin;
    event.stall_begin += hidden;
    event.stalled = std::min(event.stalled - hidden, event.end - event.begin);
  } else if (event.kind == EventKind::Sync && event.stall != Stall::None) {
    event.stalled = event.end - event.begin;
  }
  drained_.take_if_later(free_);
  if (event.kind == EventKind::Work || event.end > event.begin) latest_ = event.id;
  core_.chip.retirement.schedule(operation, now());
}

void Unit::retire_unfinished() {
  Operation& operation = *std::exchange(blocked_on_, nullptr);
  Event& event = operation.event;
  event.finished = false;
  event.stall_begin = event.started;
  event.stall_end = std::max(now(), event.started);
  event.stalled = event.stall_end - event.stall_begin;
  retire(operation, now());
}

}  // namespace ascsim::models

#include "models/units/unit.hpp"

#include <algorithm>

namespace ascsim::models {

using isa::SyncKind;

Unit::Unit(const sc_core::sc_module_name& name, const UnitPlace& place, isa::Pipe pipe)
    : sc_module(name),
      clock_(place.clock),
      chip_(place.chip),
      lane_(static_cast<uint16_t>(lane_of(place.core, pipe))) {}

void Unit::begin_launch(std::optional<uint64_t> jitter_seed) {
  is_running_ = false;
  now_ = drained_at_ = clock_.now();
  free_ = drained_ = Cause(now_);
  latest_ = {};
  jitter_.begin_launch(jitter_seed, lane_);
}

std::optional<Blocked> Unit::blocked() const {
  if (!is_running_) return std::nullopt;
  Blocked waiting{running_.label().event(running_.id.full(), 0, running_.started)};
  waiting.event.started = running_.started;
  waiting.event.stall = running_.stall;
  return waiting;
}

void Unit::start(const Ticket& ticket) {
  is_running_ = true;
  running_ = {ticket};
  running_.started = now_;
}

bool Unit::try_sync() {
  const isa::Sync& sync = running_.label().sync;
  switch (sync.kind) {
    case SyncKind::SetFlag: return set_flag();
    case SyncKind::WaitFlag: return wait_flag();
    case SyncKind::GetBuffer: return sync.mode != 0 || wait_for_releases();
    case SyncKind::ReleaseBuffer: return release_buffer();
    case SyncKind::SignalCores:
    case SyncKind::StoreSignal:
    case SyncKind::SetIntraBlock: return signal_cores();
    case SyncKind::WaitCores:
    case SyncKind::WaitIntraBlock: return wait_for_cores();
    case SyncKind::Barrier: pass_barrier();
  }
  return true;
}

void Unit::finish(Cycles done) {
  const Cycles begin = std::max(running_.started, drained_at_);
  running_.end = drained_at_ = std::max(done, begin);
  drained_.take_if_later(free_);
  if (running_.end > begin || running_.instruction->part) latest_ = running_.id;
  is_running_ = false;
  log->write(running_);
}

void Unit::cut_off() {
  const Cycles end = std::max(clock_.now(), running_.started);
  running_.is_cut_off = true;
  log->write(record::Stalled{lane_, running_.started, end, end - running_.started});
  finish(end);
}

Signal Unit::signal_after_earlier_work(Activity::Kind kind) const {
  const Cycles between_cores =
      bypasses_ffts(running_.label().sync, chip_) ? chip_.sync.intra_block : chip_.sync.cross_core;
  const Cycles latency = kind == Activity::Kind::Flag ? chip_.sync.flag : between_cores;
  const Cause& sent = drained_.time() > free_.time() ? drained_ : free_;
  return {running_.id, sent.then(doing(kind), std::max(now_, drained_at_) + latency)};
}

void Unit::receive(const Signal& signal) {
  free_.take_if_later(signal.arrives);
  running_.waker = signal.sender;
  now_ = std::max(now_, signal.arrives.time());
}

// A flag is one bit and not a counter, so a second set holds its pipe until the first has been taken.
bool Unit::set_flag() {
  running_.stall = Stall::FlagStillSet;
  const size_t flag = running_.instruction->flag;
  const FlagIf::Change* lowered = flags->await(flag, false, *this);
  if (lowered == nullptr) return false;
  if (lowered->time > now_) {
    now_ = lowered->time;
    running_.waker = lowered->signal.sender;
  }
  free_.take_if_later(lowered->signal.arrives);
  running_.receivers = 1;
  Signal signal = signal_after_earlier_work(Activity::Kind::Flag);
  const Cycles arrival = signal.arrives.time();
  flags->flip(flag, {std::move(signal), arrival});
  return true;
}

bool Unit::wait_flag() {
  running_.stall = Stall::Flag;
  const size_t flag = running_.instruction->flag;
  const FlagIf::Change* raised = flags->await(flag, true, *this);
  if (raised == nullptr) return false;
  receive(raised->signal);
  running_.waker_is_sender = true;
  flags->flip(flag, {{running_.id, free_}, now_});
  return true;
}

bool Unit::signal_cores() {
  if (!is_in_present()) return false;
  const auto outcome = cross_core->send(running_.label().sync, signal_after_earlier_work(Activity::Kind::CrossCore));
  running_.receivers = static_cast<uint8_t>(outcome.receivers) & 3U;
  running_.overflows_counter = outcome.overflowed;
  return true;
}

bool Unit::wait_for_cores() {
  running_.stall = Stall::CrossCore;
  if (!is_in_present()) return false;
  const std::optional<CrossCoreIf::Count> count = cross_core->take(core_of_lane(lane_), running_.label().sync, *this);
  if (!count) return false;
  receive(count->last);
  log->write(record::Received{lane_, count->senders});
  return true;
}

bool Unit::wait_for_releases() {
  running_.stall = Stall::Mutex;
  const Signal* release = mutexes->last_release(running_.label().sync.id, running_.operand, *this);
  if (release == nullptr) return false;
  // A pipe does not wait for its own release, so a mutex is no barrier.
  if (!release->sender || release->sender.lane() == lane_) return true;
  receive(*release);
  running_.waker_is_sender = true;
  return true;
}

// In mode 1 the get has not waited for the earlier releases, so the release does.
bool Unit::release_buffer() {
  const isa::Sync& sync = running_.label().sync;
  if (sync.mode == 1 && !wait_for_releases()) return false;
  running_.receivers = 1;
  mutexes->release(sync.id, signal_after_earlier_work(Activity::Kind::Flag));
  return true;
}

void Unit::pass_barrier() {
  running_.stall = Stall::Barrier;
  running_.waker = latest_;
  now_ = std::max(now_, drained_at_);
  free_.take_if_later(drained_);
}

}  // namespace ascsim::models

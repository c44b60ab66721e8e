#include "models/units/queued_unit.hpp"

#include <algorithm>

namespace ascsim::models {
namespace {

int64_t slots_of(const Operation& operation) {
  return operation.event.kind == EventKind::Work ? operation.part->slots : 1;
}

}  // namespace

QueuedUnit::QueuedUnit(const sc_core::sc_module_name& name, CoreState& core, isa::Pipe pipe)
    : Unit(name, core, pipe, kSmallStack) {}

void QueuedUnit::begin_launch() {
  Unit::begin_launch();
  queue_.clear();
  queue_.set_capacity(spec().queue_depth[isa::index_of(pipe_)]);
  waiting_slots_ = 0;
  leaving_ = {};
  last_dequeued_.reset();
  made_room_ = {};
}

std::optional<Cause> QueuedUnit::emptied_to(int64_t slots) const {
  if (waiting_slots_ > slots) return std::nullopt;
  const int64_t must_leave = waiting_slots_ + leaving_.slots - slots;
  if (must_leave <= 0) return made_room_;
  const Cycles from = leaving_.from.time();
  return leaving_.from.until(from + Cycles((leaving_.until - from).count() * must_leave / (leaving_.slots + 1)));
}

void QueuedUnit::enqueue(Operation& operation) {
  waiting_slots_ += slots_of(operation);
  queue_.push_back(&operation);
  wake(&queue_, operation.issued.time());
}

void QueuedUnit::run() {
  // After an abandoned instruction, those behind it must not run.
  if (running_) {
    queue_.clear();
    waiting_slots_ = leaving_.slots = 0;
  }
  running_ = false;
  Unit& scalar = core_.unit(isa::Pipe::Scalar);

  for (;;) {
    while (queue_.empty()) await(&queue_);
    running_ = true;
    Operation& operation = *queue_.front();
    operation.prefetch();
    sleep_until(std::max(now(), operation.issued.time()) + jitter_.delay());
    free_.take_if_later(std::exchange(operation.issued, {}));
    if (waiting_slots_ >= depth()) {
      made_room_ = free_;
      scalar.wake(&made_room_);
    }
    queue_.pop_front();
    waiting_slots_ -= slots_of(operation);
    leaving_.slots = slots_of(operation) - 1;
    last_dequeued_ = operation.event.id;
    operation.event.started = now();

    core_.chip.retirement.owe_effect(operation);
    if (operation.event.kind == EventKind::Sync) {
      run_sync(operation);
    } else {
      resume(operation, free_);
      if (leaving_.slots > 0) leaving_.from = free_;
      const Occupancy occupancy = occupy(operation);
      drained_.take_if_later(free_.until(occupancy.done));
      free_ = free_.until(occupancy.free);
      retire(operation, occupancy.done);
      sleep_until(occupancy.free);
    }
    running_ = false;
    if (queue_.empty()) scalar.wake(this);
  }
}

}  // namespace ascsim::models

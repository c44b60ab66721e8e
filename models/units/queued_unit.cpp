#include "models/units/queued_unit.hpp"

#include <algorithm>

namespace ascsim::models {

QueuedUnit::QueuedUnit(const sc_core::sc_module_name& name, CoreState& core, isa::Pipe pipe)
    : Unit(name, core, pipe, kSmallStack) {}

void QueuedUnit::begin_launch() {
  Unit::begin_launch();
  queue_.clear();
  queue_.set_capacity(spec().queue_depth[isa::index_of(pipe_)]);
  last_dequeued_.reset();
  made_room_ = {};
}

void QueuedUnit::enqueue(Operation& operation) {
  queue_.push_back(&operation);
  wake(&queue_, operation.issued.time());
}

void QueuedUnit::run() {
  // After an abandoned instruction, those behind it must not run.
  if (running_) queue_.clear();
  running_ = false;
  Unit& scalar = core_.unit(isa::Pipe::Scalar);

  for (;;) {
    while (queue_.empty()) await(&queue_);
    running_ = true;
    Operation& operation = *queue_.front();
    operation.prefetch();
    sleep_until(std::max(now(), operation.issued.time()) + jitter_.delay());
    free_.take_if_later(std::exchange(operation.issued, {}));
    if (is_full()) {
      made_room_ = free_;
      scalar.wake(&made_room_);
    }
    queue_.pop_front();
    last_dequeued_ = operation.event.id;
    operation.event.started = now();

    core_.chip.retirement.owe_effect(operation);
    if (operation.event.kind == EventKind::Sync) {
      run_sync(operation);
    } else {
      operation.prefetch_work();
      resume(operation, free_);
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

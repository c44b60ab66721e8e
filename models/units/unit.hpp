// What the scalar unit and the queued pipes share: flags, cross-core signals, and the record of each wait.
#pragma once

#include "models/core_state.hpp"
#include "models/jitter.hpp"

namespace ascsim::models {

class Unit : public Process {
 public:
  virtual void begin_launch();

  // When all the work that this unit has started will have finished, and the last of it.
  Cycles drained_at() const { return drained_at_; }
  const Cause& drained() const { return drained_; }
  const std::optional<EventId>& latest() const { return latest_; }

  // What it waits for, if only another unit can end the wait.
  virtual std::optional<Blocked> blocked() const;

 protected:
  Unit(const sc_core::sc_module_name& name, CoreState& core, isa::Pipe pipe, size_t stack_bytes);

  const ChipSpec& spec() const { return core_.chip.spec; }

  // Runs a Sync operation from now until it lets the unit go on.
  void run_sync(Operation& operation);
  void finish_sync(Operation& operation);

  // Awaits changes of `subject` until `ready()`. If that never happens, the operation is retired as unfinished.
  template <typename Ready>
  void block_until(Operation& operation, Stall reason, const void* subject, Ready ready) {
    if (ready()) return;
    operation.event.stall = reason;
    blocked_on_ = &operation;
    try {
      while (!ready()) await(subject);
    } catch (const Abandoned&) {
      retire_unfinished();
      throw;
    }
    blocked_on_ = nullptr;
  }

  // Closes the event of an operation that started at `event.started` and is finished at `done`.
  void retire(Operation& operation, Cycles done);

  // The instruction goes on from `ready`.
  void resume(const Operation& operation, const Cause& ready, Limit limit = Limit::Own) {
    free_ = ready.then(activity_of(operation.event, Activity::Kind::Pipe, limit), ready.time());
  }

  std::optional<EventId> id_on(isa::Pipe pipe, std::optional<uint64_t> sequence) const {
    return sequence ? std::optional(EventId{core_.id, pipe, *sequence}) : std::nullopt;
  }

  Cause free_;  // of when the unit can go on
  Cause drained_;
  CoreState& core_;
  const isa::Pipe pipe_;
  Jitter jitter_;
  int64_t awaited_l0c_ = 0;  // while it waits on the unit flag

 private:
  Signal signal_after_earlier_work(const Operation& operation, Activity::Kind kind) const;
  void receive(Operation& operation, const Signal& signal);
  void set_flag(Operation& operation);
  void wait_flag(Operation& operation);
  void signal_cores(Operation& operation);
  void wait_for_cores(Operation& operation);
  void wait_for_releases(Operation& operation);
  void release_buffer(Operation& operation);
  void retire_unfinished();

  Cycles drained_at_;
  std::optional<EventId> latest_;
  Operation* blocked_on_ = nullptr;
};

}  // namespace ascsim::models

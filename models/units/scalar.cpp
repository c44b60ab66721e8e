#include "models/units/scalar.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "models/sync/sync_rules.hpp"

namespace ascsim::models {
Scalar::Scalar(const sc_core::sc_module_name& name, CoreState& core)
    : Unit(name, core, isa::Pipe::Scalar, kKernelStack) {}

void Scalar::begin_launch() {
  Unit::begin_launch();
  unretired_calls_ = 0;
  unretired_time_ = {};
  scalar_reads_done_ = 0;
  held_up_ = nullptr;
  sequence_ = 0;
}

std::optional<Blocked> Scalar::blocked() const {
  if (held_call_ == nullptr) return Unit::blocked();
  Blocked held{.event = *held_call_, .full_queue = held_call_->id.pipe};
  held.event.id.pipe = isa::Pipe::Scalar;
  return held;
}

void Scalar::start_block(const Program& program, const isa::CoreRegisters& registers, const Cause& dispatched,
                         std::function<void()> on_finish) {
  forget_kernel_code();
  program_ = &program;
  registers_ = registers;
  registers_.core_kind = core_.id.kind();
  registers_.ub_base = reinterpret_cast<uintptr_t>(core_.memory.at(isa::Space::Ub, 0));
  configuration_ = core_.chip.forms.initial_configuration();
  stage_ = nullptr;
  free_ = dispatched;
  on_finish_ = std::move(on_finish);
  wake(this);
}

Cause Scalar::core_drained() const {
  Cause latest = free_;
  for (const Unit* unit : core_.units) {
    if (unit != nullptr) latest.take_if_later(unit->drained());
  }
  return latest;
}

void Scalar::run() {
  if (!on_finish_) return await(this);
  const std::function<void()> on_finish = std::exchange(on_finish_, nullptr);
  const Cycles began = time_ = now();

  time_ += jitter_.delay();
  bool finished = run_kernel(*program_);
  if (finished) check_modes_left_set();
  if (time_ > free_.time()) note_issue(last_call_);
  if (finished || held_up_ != nullptr) retire_issue_run();
  if (finished) {
    try {
      for (const isa::Pipe pipe : isa::kPipes) {
        const QueuedUnit* unit = queued_unit(pipe);
        while (unit != nullptr && !unit->is_idle()) await(unit);
        if (unit != nullptr) time_ = std::max(time_, unit->drained_at());
      }
      sleep_until(time_);
    } catch (const Abandoned&) {
      finished = false;
    }
  }

  Operation& block = new_operation(EventKind::Block, {});
  block.event.started = block.event.begin = began;
  block.event.end = std::max(now(), time_);
  block.event.finished = finished;
  if (finished) {
    core_.chip.watchdog.note_block_end(core_.id);
    core_.chip.launch->monitor->on_block_end(block.event);
  }
  core_.chip.retirement.schedule(block, now());
  if (finished) on_finish();
}

void Scalar::refuse(const Event& event, const std::string& reason, RequestError::Kind kind) {
  if (!core_.chip.refusal) {
    core_.chip.refusal.emplace(fmt::format("{}:{}: {} {}", event.site.file, event.site.line, event.name, reason), kind);
  }
  throw Abandoned{};
}

void Scalar::stop_runaway(Runaway::Kind kind) {
  core_.chip.runaway = {kind, last_call_};
  throw Abandoned{};
}

void Scalar::issue_sync(const isa::Sync& sync, const CallOrigin& origin) {
  if (sync.kind == isa::SyncKind::WaitCores) {
    core_.chip.watchdog.note_wait_for_others(core_.id);
    if (core_.chip.watchdog.follows_one_core()) return;  // no other core runs to answer it
  }
  const bool is_signal = sync.kind == isa::SyncKind::SignalCores || sync.kind == isa::SyncKind::StoreSignal;
  if (is_signal && core_.chip.watchdog.follows_one_core()) return;
  Operation& operation = new_call(EventKind::Sync, origin);
  operation.event.sync = sync;
  auto problem = check_sync(sync, core_.id.kind(), spec().architecture);
  if (!problem) problem = core_.mutexes.take_turn(operation);
  if (problem) {
    core_.chip.launch->monitor->on_flag_misuse(operation.event, problem->problem, problem->fix);
    return core_.chip.retirement.discard(operation);
  }
  const std::optional<isa::Pipe> pipe = isa::pipe_from_cce(sync.pipe);
  operation.event.id.pipe = pipe.value_or(isa::Pipe::Scalar);
  if (!operation.monitor->admit(operation)) return core_.chip.retirement.discard(operation);
  if (!pipe) return wait_for_pipes(operation, isa::kPipes);
  if (pipe != isa::Pipe::Scalar) return enqueue(operation, *pipe);
  start_here(operation);
  run_sync(operation);
  time_ = now();
}

Operation& Scalar::new_operation(EventKind kind, isa::Site site) {
  Operation& operation = core_.chip.retirement.new_operation();
  operation.event.kind = kind;
  operation.event.id = {core_.id, isa::Pipe::Scalar, sequence_++};
  operation.event.block = registers_.block_idx;
  operation.event.site = site;
  return operation;
}

Operation& Scalar::new_call(EventKind kind, const CallOrigin& origin) {
  Operation& operation = new_operation(kind, origin.site);
  operation.monitor = core_.chip.launch->monitor;
  operation.event.place = origin.place;
  operation.event.stage = origin.stage;
  operation.event.begin = time_;  // for a finding about a call that never runs
  return operation;
}

void Scalar::charge_issue() {
  Cause::fold_if_crowded(core_.chip.launch->listeners);
  time_ += spec().scalar.issue;
  unretired_time_ += spec().scalar.issue;
  ++unretired_calls_;
}

void Scalar::charge_inner_issue(int64_t instructions) {
  time_ += instructions * spec().scalar.inner_issue;
  unretired_time_ += instructions * spec().scalar.inner_issue;
}

void Scalar::note_issue(const Event& call) {
  Activity issuing = activity_of(call);
  issuing.pipe = isa::Pipe::Scalar;
  free_ = free_.then(issuing, time_);
}

// Calls that follow each other without a wait make one event, and so do those between waits on one queue.
void Scalar::retire_issue_run() {
  if (Operation* const wait = std::exchange(held_up_, nullptr)) retire(*wait, wait->event.end);
  if (unretired_time_ == Cycles(0)) return;
  Operation& run = new_operation(EventKind::Issue, {});
  run.event.calls = std::exchange(unretired_calls_, 0);
  run.event.started = time_ - std::exchange(unretired_time_, {});
  retire(run, time_);
}

// For what the scalar unit does itself, the simulation first catches up with it.
void Scalar::start_here(Operation& operation) {
  note_issue(operation.event);
  retire_issue_run();
  sleep_until(time_);
  operation.event.started = time_;
}

void Scalar::enqueue(Operation& operation, isa::Pipe pipe) {
  QueuedUnit& unit = *queued_unit(pipe);
  operation.event.id.pipe = pipe;
  note_issue(operation.event);
  if (!unit.holds_at_most(unit.depth() - 1)) wait_for_room(unit, unit.depth() - 1, operation.event);
  operation.issued = free_.until(time_);
  unit.enqueue(operation);
  if (operation.event.kind != EventKind::Work || operation.part->slots == 1) return;

  // The pipe starts on the first instruction while the scalar unit issues the others.
  charge_inner_issue(operation.part->slots - 1);
  note_issue(operation.event);
  if (!unit.holds_at_most(unit.depth())) wait_for_room(unit, unit.depth(), Event(operation.event));
}

void Scalar::wait_for_room(const QueuedUnit& unit, int64_t most_slots, const Event& call) {
  std::optional<Cause> room;
  const auto retire_wait = [&](bool finished) {
    held_call_ = nullptr;
    if (now() <= time_) return;
    if (held_up_ == nullptr || held_up_->event.waker->pipe != call.id.pipe || !finished) {
      retire_issue_run();
      held_up_ = &new_operation(EventKind::QueueFull, call.site);
      held_up_->event.started = time_;
      held_up_->event.stall = Stall::QueueFull;
    }
    Event& wait = held_up_->event;
    wait.calls += std::exchange(unretired_calls_, 0);
    unretired_time_ = {};
    wait.stalled += now() - time_;
    wait.end = time_ = now();
    wait.finished = finished;
    if (room) {
      wait.waker = unit.last_dequeued();
      free_.take_if_later(*room);
    }
  };
  held_call_ = &call;
  try {
    // The queue may only look full because the simulation lags behind.
    while (!(room = unit.emptied_to(most_slots))) await(&unit.made_room(), time_);
    if (room->time() > time_) sleep_until(room->time());
  } catch (const Abandoned&) {
    retire_wait(false);
    retire_issue_run();
    throw;
  }
  retire_wait(true);
}

// A read that only steers a lowering goes on without its value.
void Scalar::access_memory(Operation& operation, bool is_for_kernel) {
  const auto& work = std::get<isa::ScalarWork>(operation.part->work);
  start_here(operation);
  core_.chip.retirement.retire_before(now());
  if (!operation.has_values) {
    // Single words of global memory keep their values, so that cores can still signal through them.
    const bool is_guessed = std::ranges::count(operation.footprint(), isa::Role::Indexed, &isa::Region::role) != 0;
    operation.has_values =
        !is_guessed && (work.route == isa::ScalarRoute::Word || work.route == isa::ScalarRoute::Cache);
    const bool reads = is_for_kernel && operation.result != nullptr;
    const auto is_known = [&](const isa::Region& region) {
      return region.space == isa::Space::Gm && operation.monitor->holds_values(region);
    };
    if (reads && !std::ranges::all_of(operation.footprint(), is_known)) {
      refuse(operation.event, "reads a value, and --timing-only computes none; drop the option",
             RequestError::Kind::NeedsValues);
    }
  }
  core_.chip.retirement.take_effect(operation);
  time_ += work.memory_accesses * spec().scalar.memory_access;
  if (work.waits_for_l2) time_ += spec().l2.latency;
  free_ = free_.then(activity_of(operation.event), time_);
  retire(operation, time_);
}

void Scalar::wait_for_pipes(Operation& operation, std::span<const isa::Pipe> pipes) {
  start_here(operation);
  operation.event.stall = Stall::Barrier;
  for (const isa::Pipe pipe : pipes) {
    const QueuedUnit* unit = queued_unit(pipe);
    if (unit == nullptr) continue;
    block_until(operation, Stall::Barrier, unit, [&] { return unit->is_idle(); });
    if (const Cycles heard = unit->drained_at() + spec().sync.flag; unit->latest() && heard > time_) {
      time_ = heard;
      operation.event.waker = unit->latest();
      free_ = unit->drained().then(activity_of(operation.event, Activity::Kind::Flag), heard);
    }
  }
  sleep_until(time_);
  finish_sync(operation);
}

QueuedUnit* Scalar::queued_unit(isa::Pipe pipe) const {
  return pipe == isa::Pipe::Scalar ? nullptr : static_cast<QueuedUnit*>(core_.units[isa::index_of(pipe)]);
}

}  // namespace ascsim::models

#include "models/units/scalar.hpp"

#include <sysc/kernel/sc_spawn.h>

#include <algorithm>
#include <utility>

namespace ascsim::models {
namespace {

// A core that never has to wait would keep the others from running, and the log from being read.
constexpr int kLongestRunAhead = 256;

}  // namespace

void Scalar::end_of_elaboration() {
  for (int index = 0; index < pipes.size(); ++index) by_pipe_[isa::index_of(pipes[index]->pipe())] = pipes[index];
}

void Scalar::begin_launch(std::optional<uint64_t> jitter_seed) {
  Unit::begin_launch(jitter_seed);
  sequence_ = unlogged_calls_ = 0;
  issued_since_meeting_ = 0;
  unlogged_time_ = {};
  held_up_.reset();
  uncharged_ = 0;
  data_cache_.reset(chip_.scalar.cache);
  if (resume_) return;

  // SystemC cannot go on after it has failed to get a stack, so the room is tried first.
  map_memory(Bytes(2 * kStackBytes));
  resume_ = std::make_unique<sc_core::sc_event>();
  sc_core::sc_spawn_options options;
  options.set_stack_size(kStackBytes);
  options.set_sensitivity(resume_.get());
  sc_core::sc_spawn([this] { thread(); }, nullptr, &options);
}

std::optional<Blocked> Scalar::blocked() const {
  if (held_ == nullptr) return Unit::blocked();
  const EventId id = held_->id.full();
  return Blocked{held_->label().event({id.core, isa::Pipe::Scalar, id.sequence}, 0, now_), id.pipe};
}

void Scalar::abandon() {
  is_abandoned_ = true;
  resume_->notify(sc_core::SC_ZERO_TIME);
}

void Scalar::wake() {
  if (std::exchange(is_waiting_, false)) resume_->notify();
}

void Scalar::sleep() {
  is_waiting_ = true;
  wait();
  clock_.catch_up();
  is_waiting_ = false;
  if (std::exchange(is_abandoned_, false)) throw Abandoned{};
}

void Scalar::meet_simulation() {
  issued_since_meeting_ = 0;
  if (now_ <= clock_.now()) return;
  resume_->notify(clock_.time_until(now_));
  wait();
  clock_.catch_up();
}

void Scalar::pause(Cycles time) {
  log_issue_run();
  now_ += time;
  meet_simulation();
}

bool Scalar::is_in_present() {
  meet_simulation();
  return true;
}

void Scalar::stand_still() {
  for (;;) sleep();
}

void Scalar::start_block(Kernel& kernel, const isa::CoreRegisters& registers, const Cause& dispatched,
                         std::function<void()> on_finish) {
  kernel_ = &kernel;
  registers_ = registers;
  free_ = dispatched;
  was_held_back_ = false;
  on_finish_ = std::move(on_finish);
  if (std::exchange(is_waiting_, false)) resume_->notify(sc_core::SC_ZERO_TIME);
}

Cause Scalar::core_drained() const {
  Cause latest = free_;
  for (const PipeIf* pipe : by_pipe_) {
    if (pipe != nullptr) latest.take_if_later(pipe->drained_so_far());
  }
  return latest;
}

void Scalar::thread() {
  for (;;) {
    try {
      on_finish_ ? run_block() : sleep();
    } catch (const Abandoned&) {  // NOLINT(bugprone-empty-catch): it waits for the next launch
    }
  }
}

void Scalar::run_block() {
  const std::function<void()> on_finish = std::exchange(on_finish_, nullptr);
  clock_.catch_up();
  const Cycles began = clock_.now();
  now_ = std::max(began, free_.time()) + jitter_.delay();
  log->write(record::BlockStart{core(), registers_.block_idx});

  auto [has_finished, last_call] = kernel_->run(*this, registers_);
  if (now_ > free_.time()) free_.go_on({last_call, lane_}, now_);
  if (has_finished || held_up_) log_issue_run();
  try {
    for (PipeIf* pipe : by_pipe_) {
      if (has_finished && pipe != nullptr) now_ = std::max(now_, wait_until_idle(*pipe).time);
    }
    if (has_finished) meet_simulation();
  } catch (const Abandoned&) {
    has_finished = false;
  }
  log->write(record::Span{.kind = EventKind::Block,
                          .is_cut_off = !has_finished,
                          .id = take_id(isa::Pipe::Scalar),
                          .started = began,
                          .end = std::max(clock_.now(), now_)});
  if (has_finished) on_finish();
}

void Scalar::issue(Ticket ticket) {
  const Label& label = ticket.label();
  const isa::SyncKind sync = label.sync.kind;
  if (label.kind == EventKind::Sync && (sync == isa::SyncKind::GetBuffer || sync == isa::SyncKind::ReleaseBuffer))
    ticket.operand = mutexes->take_turn(label.sync);
  log->write(record::Issued{ticket.instruction, ticket.id, now_});
  free_.go_on({.label = &label, .lane = lane_, .is_held_back = std::exchange(was_held_back_, false)}, now_);

  PipeIf* const pipe = by_pipe_[isa::index_of(ticket.instruction->pipe)];
  if (pipe == nullptr) return run_here(ticket);
  enqueue(ticket, *pipe);
  if (++issued_since_meeting_ >= kLongestRunAhead) meet_simulation();
}

void Scalar::enqueue(const Ticket& ticket, PipeIf& pipe) {
  wait_for_room(pipe, 1, ticket);
  pipe.enqueue(ticket, free_.until(now_));
  if (ticket.instruction->slots == 1) return;

  // The pipe starts on the first instruction while the scalar unit issues the others.
  charge_inner(ticket.instruction->slots - 1);
  free_.go_on({&ticket.label(), lane_}, now_);
  wait_for_room(pipe, 0, ticket);
}

void Scalar::wait_for_room(PipeIf& pipe, int64_t slots, const Ticket& held) {
  std::optional<PipeIf::Room> room = pipe.room_for(slots, *this);
  for (; !room; room = pipe.room_for(slots, *this)) {
    held_ = &held;
    issued_since_meeting_ = 0;
    try {
      sleep();
    } catch (const Abandoned&) {
      held_ = nullptr;
      if (clock_.now() > now_) note_held_up(held, clock_.now(), {});
      log_issue_run();
      throw;
    }
    held_ = nullptr;
  }
  if (room->time <= now_) return;
  note_held_up(held, room->time, room->made_by);
  if (room->caused_at <= free_.time()) return;
  free_ = room->cause->until(room->caused_at);
  was_held_back_ = true;
}

// Waits on one queue make one span, with the calls between them. Without a waker, the wait never ended.
void Scalar::note_held_up(const Ticket& held, Cycles until, ShortId waker) {
  if (!held_up_ || !waker || held_up_->waker.lane() != waker.lane()) {
    log_issue_run();
    held_up_ = {.kind = EventKind::QueueFull, .id = take_id(isa::Pipe::Scalar), .held = &held.label(), .started = now_};
  }
  held_up_->calls += std::exchange(unlogged_calls_, 0);
  unlogged_time_ = {};
  held_up_->stalled += until - now_;
  held_up_->end = now_ = until;
  held_up_->is_cut_off = !waker;
  held_up_->waker = waker;
}

// Calls that follow each other without a wait make one span.
void Scalar::log_issue_run() {
  if (held_up_) log->write(*std::exchange(held_up_, std::nullopt));
  if (unlogged_time_ == Cycles(0)) return;
  log->write(record::Span{.calls = std::exchange(unlogged_calls_, 0),
                          .id = take_id(isa::Pipe::Scalar),
                          .started = now_ - std::exchange(unlogged_time_, {}),
                          .end = now_});
}

void Scalar::run_here(const Ticket& ticket) {
  log_issue_run();
  if (ticket.instruction->part) {
    meet_simulation();
    start(ticket);
    access_memory(ticket);
    free_.go_on(doing(), now_);
    return finish(now_);
  }
  start(ticket);
  try {
    if (ticket.label().sync.kind == isa::SyncKind::Barrier) {
      wait_for_pipes();
    } else {
      while (!try_sync()) sleep();
    }
  } catch (const Abandoned&) {
    cut_off();
    throw;
  }
  meet_simulation();
  finish(now_);
}

// A store does not wait for its line.
void Scalar::access_memory(const Ticket& ticket) {
  const auto& work = std::get<isa::ScalarWork>(ticket.part().work);
  if (work.route == isa::ScalarRoute::FlushAll) data_cache_.clear();
  if (work.route == isa::ScalarRoute::FlushLine) data_cache_.drop(ticket.operand);
  if (work.route == isa::ScalarRoute::Cache) {
    for (const isa::Region& region : ticket.part().footprint) {
      if (region.space != isa::Space::Gm) continue;
      const int64_t address = region.base + ticket.operand;
      if (data_cache_.misses(address) && region.access != isa::Access::Write) fetch_line(address);
    }
  }
  now_ += work.memory_accesses * chip_.scalar.memory_access + (work.waits_for_l2 ? chip_.l2.latency : Cycles(0));
}

void Scalar::fetch_line(int64_t address) {
  constexpr Bytes kLine(DataCache::kLineBytes);
  const isa::Region line{.base = address - address % kLine.count(), .burst = kLine.count()};
  global_memory->open(lane_, {line, {.bytes = kLine}});
  global_memory->carry(lane_, now_, kLine, kLine.real(), *this);
  while (global_memory->progress(lane_) == nullptr) sleep();
  const GlobalMemoryIf::Progress& progress = *global_memory->progress(lane_);
  now_ = progress.end + progress.latency;
}

void Scalar::wait_for_pipes() {
  running_.stall = Stall::Barrier;
  Cycles all_idle = now_;
  for (const isa::Pipe name : isa::kPipes) {
    PipeIf* const pipe = by_pipe_[isa::index_of(name)];
    if (pipe == nullptr) continue;
    const PipeIf::Drained drained = wait_until_idle(*pipe);
    all_idle = std::max(all_idle, drained.idle_at);
    if (const Cycles heard = drained.time + chip_.sync.flag; drained.latest && heard > now_) {
      now_ = heard;
      running_.waker = drained.latest;
      free_ = drained.cause.then(doing(Activity::Kind::Flag), heard);
    }
  }
  now_ = std::max(now_, all_idle);
}

PipeIf::Drained Scalar::wait_until_idle(PipeIf& pipe) {
  for (;; sleep()) {
    if (const std::optional<PipeIf::Drained> drained = pipe.drained(*this)) return *drained;
  }
}

}  // namespace ascsim::models

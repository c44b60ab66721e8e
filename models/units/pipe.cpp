#include "models/units/pipe.hpp"

#include <algorithm>

namespace ascsim::models {

Pipe::Pipe(const sc_core::sc_module_name& name, const UnitPlace& place, isa::Pipe pipe)
    : Unit(name, place, pipe), alarm_(place.clock, [this] { wake(); }) {}

void Pipe::begin_launch(std::optional<uint64_t> jitter_seed) {
  Unit::begin_launch(jitter_seed);
  depth_ = static_cast<int64_t>(chip_.queue_depth[isa::index_of(pipe())]);
  // Beside those that wait, the ring holds the one that runs and a gap.
  queue_.resize(static_cast<size_t>(depth_) + 2);
  oldest_ = next_ = end_ = 0;
  slots_before_oldest_ = slots_started_ = slots_queued_ = 0;
  issuer_ = nullptr;
}

void Pipe::abandon() {
  if (is_running_) cut_off();
  next_ = end_;
}

void Pipe::list_queued(InstructionSet& instructions) const {
  for (size_t index = oldest_; index != end_; index = after(index))
    instructions.insert(queue_[index].ticket.instruction);
}

std::optional<PipeIf::Room> Pipe::room_for(int64_t slots, Waiter& waiter) {
  const int64_t must_leave = slots_queued_ + slots - depth_;
  if (must_leave <= 0) return Room{};
  if (must_leave > slots_started_) {
    issuer_ = &waiter;
    awaited_slot_ = must_leave;
    return std::nullopt;
  }
  while (slots_before_oldest_ + queue_[oldest_].ticket.instruction->slots < must_leave) {
    slots_before_oldest_ += queue_[oldest_].ticket.instruction->slots;
    oldest_ = after(oldest_);
  }
  const Entry& entry = queue_[oldest_];
  __builtin_prefetch(&queue_[after(after(oldest_))], 1);
  Cycles time = entry.cause.time();
  if (const int64_t further = must_leave - slots_before_oldest_ - 1; further > 0)
    time += Cycles((entry.last_slot_free - time).count() * further / entry.ticket.instruction->slots);
  return Room{std::max(time, entry.started), entry.ticket.id, &entry.cause, time};
}

void Pipe::enqueue(const Ticket& ticket, Cause issued) {
  queue_[end_].ticket = ticket;
  queue_[end_].cause = std::move(issued);
  end_ = after(end_);
  slots_queued_ += ticket.instruction->slots;
  if (!is_running_) wake();
}

std::optional<PipeIf::Drained> Pipe::drained(Waiter& waiter) {
  if (next_ == end_) return Drained{now_, drained_at_, drained_, latest_};
  issuer_ = &waiter;
  awaited_slot_ = INT64_MAX;
  return std::nullopt;
}

// A pipe that this one wakes may wake it in turn.
void Pipe::wake() {
  was_woken_again_ = true;
  if (std::exchange(is_awake_, true)) return;
  while (std::exchange(was_woken_again_, false)) {
    while (next_ != end_ && step()) next_ = after(next_);
  }
  is_awake_ = false;
  if (slots_started_ >= awaited_slot_ || next_ == end_) wake_and_forget(issuer_);
}

// Says whether the instruction has finished.
bool Pipe::step() {
  const bool is_new = !is_running_;
  if (is_new) start_next();
  if (!running_.instruction->part) {
    if (!try_sync()) return false;
    finish(now_);
    return true;
  }
  const std::optional<Occupancy> occupancy = is_new ? begin_work() : go_on();
  if (!occupancy) return false;
  if (occupancy->done > drained_.time()) drained_ = free_.until(occupancy->done);
  free_.last_until(occupancy->free);
  now_ = std::max(now_, occupancy->free);
  finish(occupancy->done);
  return true;
}

void Pipe::start_next() {
  Entry& entry = queue_[next_];
  __builtin_prefetch(&queue_[after(after(next_))], 1);
  queue_[after(next_)].cause.prefetch();
  entry.started = now_ = std::max(now_, entry.cause.time()) + jitter_.delay();
  slots_started_ += entry.ticket.instruction->slots;
  start(entry.ticket);
  free_.take_if_later(entry.cause);
  if (running_.instruction->part) free_.go_on(doing(), free_.time());
  entry.cause = free_;
}

bool Pipe::is_in_present() {
  if (now_ <= clock_.now()) return true;
  wake_at(now_);
  return false;
}

}  // namespace ascsim::models

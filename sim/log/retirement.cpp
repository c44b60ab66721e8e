#include "sim/log/retirement.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/push_growing.hpp"
#include "models/sync/sync_rules.hpp"

namespace ascsim::sim {
namespace {

namespace record = models::record;
using models::Cycles;
using models::Event;
using models::EventKind;
using models::ShortId;

size_t core_of(size_t lane) { return lane / isa::kPipeCount; }
bool is_scalar(size_t lane) { return models::pipe_of_lane(lane) == isa::Pipe::Scalar; }

void describe_work(const isa::Work& work, Event& event) {
  if (const auto* product = std::get_if<isa::CubeWork>(&work)) {
    event.flops = product->flops;
  } else if (const auto* move = std::get_if<isa::MoveWork>(&work); move != nullptr && event.finished) {
    event.bytes = move->bytes;
    event.path = move->path;
  }
  // The part of a stall that the previous instruction's latency hides is that instruction's time.
  const Cycles hidden = std::clamp(event.begin, event.stall_begin, event.stall_end) - event.stall_begin;
  event.stall_begin += hidden;
  event.stalled = std::min(event.stalled - hidden, event.end - event.begin);
}

}  // namespace

Retirement::Retirement(std::span<const isa::CoreMemory> memories, Monitor& monitor, LaunchValues& values,
                       std::vector<models::Listener*> listeners, std::vector<ValueWatcher*> watchers)
    : memories_(memories),
      monitor_(monitor),
      values_(values),
      listeners_(std::move(listeners)),
      watchers_(std::move(watchers)),
      lanes_(memories.size() * isa::kPipeCount),
      blocks_(memories.size()),
      earliest_(lanes_.size()) {}

void Retirement::read(std::span<const models::Record> records, Cycles now) {
  for (const models::Record& record : records) {
    constexpr int kAhead = 12;  // the other thread has just written them
    __builtin_prefetch(&record + kAhead);
    std::visit([this](const auto& kind) { note(kind); }, record);
  }
  retire_before(now);
}

Retirement::Lane& Retirement::lane_at(size_t lane) {
  if (!lanes_[lane]) lanes_[lane] = std::make_unique<Lane>();
  return *lanes_[lane];
}

Retirement::Details& Retirement::open_details(size_t lane) {
  Lane& state = lane_at(lane);
  if (!std::exchange(state.has_open_details, true)) models::push_growing(state.details, {});
  return state.details.back();
}

void Retirement::add_pending(size_t lane, const record::Finished& finished, Cycles begin) {
  Lane& state = lane_at(lane);
  if (state.pending.empty()) earliest_.set(lane, state.due = std::max(state.due, finished.end));
  models::push_growing(state.pending,
                       {finished, begin, blocks_[core_of(lane)], std::exchange(state.has_open_details, false)});
}

void Retirement::note(const record::BlockStart& start) {
  blocks_[start.core.index()] = static_cast<int32_t>(start.block);
}

void Retirement::note(const record::Issued& issued) {
  monitor_.on_issue({issued.instruction, issued.id.full(), blocks_[core_of(issued.id.lane())], issued.time});
}

void Retirement::note(const record::Transferred& transferred) {
  open_details(transferred.lane).traffic = transferred.traffic;
}

void Retirement::note(const record::Stalled& stalled) { open_details(stalled.lane).stalled = stalled; }
void Retirement::note(const record::Received& received) { open_details(received.lane).senders = received.senders; }

void Retirement::note(const record::Handshake& handshake) {
  open_details(handshake.ticket.id.lane()).follows = handshake.follows;
  lane_at(handshake.ticket.id.lane()).running = handshake;
}

void Retirement::note(const record::Finished& finished) {
  const size_t lane = finished.id.lane();
  Lane& state = lane_at(lane);
  add_pending(lane, finished, std::max(finished.started, std::exchange(state.last_end, finished.end)));
  const bool is_work = finished.instruction->part != nullptr;
  works_ += is_work && !is_scalar(lane) ? 1 : 0;
  if (finished.overflows_counter) {
    monitor_.on_flag_misuse(finished.label().event(finished.id.full(), blocks_[core_of(lane)], finished.started),
                            fmt::format("the counter passes its limit of {} untaken signals", models::kSignalLimit),
                            "make the sender wait for an acknowledgement before it runs that far ahead");
  }
  if (!is_scalar(lane) || is_work || finished.is_cut_off) return;

  // The scalar unit's own syncs take effect at once, as the calls after them depend on it.
  retire_before(finished.end);
  describe(state.pending.back(), state.pending.back().has_details ? &state.details.back() : nullptr, operation_);
  take_effect(operation_);
}

void Retirement::note(const record::Span& span) {
  const size_t lane = span.id.lane();
  Details& details = open_details(lane);
  details.span_kind = span.kind;
  details.calls = span.calls;
  details.held = span.held;
  details.stalled.in_all = span.stalled;

  record::Finished finished{{.id = span.id}};
  finished.stall = span.kind == EventKind::QueueFull ? models::Stall::QueueFull : models::Stall::None;
  finished.is_cut_off = span.is_cut_off;
  finished.started = span.started;
  finished.end = span.end;
  finished.waker = span.waker;
  add_pending(lane, finished, span.started);
  if (span.kind != EventKind::Block || span.is_cut_off) return;

  retire_before(span.end);
  describe(lanes_[lane]->pending.back(), &lanes_[lane]->details.back(), operation_);
  monitor_.on_block_end(operation_.event);
}

void Retirement::retire_before(Cycles time) {
  while (earliest_.is_before(time)) retire_first(earliest_.lane());
}

void Retirement::retire_first(size_t number) {
  Lane& lane = *lanes_[number];
  if (lane.pending.size() == 1) {
    earliest_.clear(number);
  } else {
    earliest_.set(number, lane.due = std::max(lane.due, lane.pending[1].finished.end));
  }
  const Pending& first = lane.pending.front();
  const Details* details = first.has_details ? &lane.details.front() : nullptr;
  describe(first, details, operation_);

  if (!is_scalar(number) && !first.finished.is_cut_off && first.finished.id > lane.effected) {
    lane.effected = first.finished.id;
    if (details != nullptr && details->follows) take_effect_early(details->follows, first.finished.id);
    take_effect(operation_);
  }
  for (models::Listener* listener : listeners_) listener->on_event(operation_.event);
  if (details != nullptr) lane.details.pop_front();
  lane.pending.pop_front();
}

void Retirement::describe(const Pending& pending, const Details* details, Operation& operation) const {
  const record::Finished& finished = pending.finished;
  Event& event = operation.event;
  if (finished.instruction != nullptr) {
    operation.become(finished, pending.block, finished.started);
    operation.memory = &memories_[core_of(finished.id.lane())];
    operation.has_values = operation.part != nullptr && values_.are_computed();
  } else if (details != nullptr) {
    event = {.kind = details->span_kind, .id = finished.id.full(), .block = pending.block, .calls = details->calls};
    if (details->held != nullptr) event.site = details->held->site;
    event.started = finished.started;
  }
  event.begin = pending.begin;
  event.end = finished.end;
  event.finished = !finished.is_cut_off;
  event.stall = finished.stall;
  event.receivers = finished.receivers;
  if (finished.waker) event.waker = finished.waker.full();
  if (finished.waker_is_sender) event.senders.push_back(finished.waker.full());

  if (details != nullptr) {
    event.traffic = details->traffic;
    event.stall_begin = details->stalled.first_begin;
    event.stall_end = details->stalled.first_end;
    event.stalled = details->stalled.in_all;
    operation.values_after = details->follows.if_any();
    for (const ShortId sender : details->senders) {
      if (sender) event.senders.push_back(sender.full());
    }
  }
  if (event.kind == EventKind::Work) describe_work(event.part->work, event);
  if (event.kind == EventKind::Sync && event.stall != models::Stall::None) event.stalled = event.end - event.begin;
}

// Under the unit flag the instruction that another has followed may complete later, or not have finished yet.
void Retirement::take_effect_early(ShortId last, ShortId for_whom) {
  Lane& lane = *lanes_[last.lane()];
  const auto take = [&](ShortId id, ShortId follows, const auto& describe_it) {
    lane.effected = id;
    // A store of several products can follow one that comes after the product which has followed its first blocks.
    const bool is_ahead = follows && follows < for_whom;
    if (is_ahead) take_effect_early(follows, id);
    describe_it();
    if (!is_ahead) early_.values_after.reset();
    take_effect(early_);
  };
  auto details = lane.details.begin();
  for (const Pending& pending : lane.pending) {
    if (lane.effected >= last) return;
    const Details* own = pending.has_details ? &*details++ : nullptr;
    if (pending.finished.id <= lane.effected) continue;
    take(pending.finished.id, own == nullptr ? ShortId() : own->follows, [&] { describe(pending, own, early_); });
  }
  if (lane.effected >= last) return;
  const record::Handshake& running = lane.running;
  take(running.ticket.id, running.follows, [&] {
    early_.become(running.ticket, blocks_[core_of(last.lane())], running.started);
    early_.memory = &memories_[core_of(last.lane())];
    early_.has_values = values_.are_computed();
    early_.values_after = running.follows.if_any();
  });
}

void Retirement::take_effect(const Operation& operation) {
  if (operation.part == nullptr) return monitor_.on_effect(operation);
  looking_.clear();
  for (ValueWatcher* watcher : watchers_) {
    if (operation.has_values && watcher->looks_at(operation)) looking_.push_back(watcher);
  }
  // The kernel's code waits for a scalar access, and the checks read an instruction's indices.
  const auto is_indexed = [](const isa::Region& region) { return region.role == isa::Role::Indexed; };
  const bool is_needed_now =
      operation.has_values && (operation.event.id.pipe == isa::Pipe::Scalar || !looking_.empty() ||
                               std::ranges::any_of(operation.footprint(), is_indexed));
  if (is_needed_now) values_.finish();
  monitor_.on_effect(operation);
  if (!is_needed_now) return values_.add(operation);
  for (ValueWatcher* watcher : looking_) watcher->before(operation);
  values_.compute_now(operation);
  for (ValueWatcher* watcher : looking_) watcher->after(operation);
}

Cycles Retirement::latest() const {
  Cycles latest;
  for (const auto& lane : lanes_) {
    if (lane)
      latest = std::max({latest, lane->due, lane->pending.empty() ? latest : lane->pending.back().finished.end});
  }
  return latest;
}

void Retirement::list_unretired(std::unordered_set<const models::Instruction*>& instructions) const {
  for (const auto& lane : lanes_) {
    if (!lane) continue;
    for (const Pending& pending : lane->pending) instructions.insert(pending.finished.instruction);
  }
}

}  // namespace ascsim::sim

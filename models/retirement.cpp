#include "models/retirement.hpp"

#include <algorithm>

#include "models/monitor.hpp"
#include "models/push_growing.hpp"

namespace ascsim::models {

void Retirement::begin_launch(size_t cores, std::vector<Listener*> listeners) {
  listeners_ = std::move(listeners);
  lanes_.resize(cores * isa::kPipeCount);
  for (Lane& lane : lanes_) {
    lane.latest = {};
    lane.owing_effect.clear();
  }
  pending_ = {};
  spare_.clear();
  for (const auto& operation : pool_) spare_.push_back(operation.get());
}

Operation& Retirement::new_operation() {
  if (spare_.empty()) return *pool_.emplace_back(std::make_unique<Operation>());
  Operation& operation = *spare_.back();
  spare_.pop_back();
  operation.event = {};
  operation.values_after.reset();
  operation.has_values = false;
  operation.result = nullptr;
  return operation;
}

void Retirement::owe_effect(Operation& operation) {
  push_growing(lanes_[lane_of(operation.event.id.core, operation.event.id.pipe)].owing_effect, &operation);
}

void Retirement::schedule(Operation& operation, Cycles now) {
  const size_t lane = lane_of(operation.event.id.core, operation.event.id.pipe);
  Cycles& latest = lanes_[lane].latest;
  latest = std::max({latest, operation.event.end, now});
  constexpr int kArrivalBits = 52;
  pending_.push({latest, lane << kArrivalBits | arrivals_++, &operation});
  // Nothing can be added before `now` any more, so the order up to there is final.
  retire_before(now);
}

void Retirement::retire_before(Cycles time) {
  while (!pending_.empty() && pending_.top().time < time) {
    Operation& operation = *pending_.top().operation;
    operation.prefetch();
    pending_.pop();
    if (operation.event.finished && operation.event.id.pipe != isa::Pipe::Scalar)
      take_effect_through(operation.event.id);
    for (Listener* listener : listeners_) listener->on_event(operation.event);
    discard(operation);
  }
}

Cycles Retirement::latest() const { return std::ranges::max_element(lanes_, {}, &Lane::latest)->latest; }

void Retirement::take_effect_through(const EventId& last) {
  boost::circular_buffer<Operation*>& owing = lanes_[lane_of(last.core, last.pipe)].owing_effect;
  while (!owing.empty() && owing.front()->event.id.sequence <= last.sequence) {
    const Operation& operation = *owing.front();
    owing.pop_front();
    if (operation.values_after) take_effect_through(*operation.values_after);
    take_effect(operation);
  }
}

void Retirement::take_effect(const Operation& operation) {
  // The kernel's code waits for these, or the checks read their indices.
  const auto is_indexed = [](const isa::Region& region) { return region.role == isa::Role::Indexed; };
  const bool is_needed_now =
      operation.has_values && (operation.event.id.pipe == isa::Pipe::Scalar || operation.result != nullptr ||
                               std::ranges::any_of(operation.footprint(), is_indexed));
  if (is_needed_now) values_.finish();
  operation.monitor->on_effect(operation);
  if (operation.has_values) values_.add(operation);
  if (is_needed_now) values_.finish();
}

}  // namespace ascsim::models

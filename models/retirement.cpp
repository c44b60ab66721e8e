#include "models/retirement.hpp"

#include <algorithm>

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
  return operation;
}

void Retirement::owe_effect(Operation& operation) {
  lanes_[lane_of(operation.event.id.core, operation.event.id.pipe)].owing_effect.push_back(&operation);
}

void Retirement::schedule(Operation& operation, Cycles now) {
  const size_t lane = lane_of(operation.event.id.core, operation.event.id.pipe);
  Cycles& latest = lanes_[lane].latest;
  latest = std::max({latest, operation.event.end, now});
  pending_.push({latest, lane, arrivals_++, &operation});
  // Nothing can be added before `now` any more, so the order up to there is final.
  retire_before(now);
}

void Retirement::retire_before(Cycles time) {
  while (!pending_.empty() && pending_.top().time < time) {
    Operation& operation = *pending_.top().operation;
    pending_.pop();
    if (operation.event.finished) take_effect_through(operation.event.id);
    for (Listener* listener : listeners_) listener->on_event(operation.event);
    discard(operation);
  }
}

Cycles Retirement::latest() const { return std::ranges::max_element(lanes_, {}, &Lane::latest)->latest; }

void Retirement::take_effect_through(const EventId& last) {
  std::deque<Operation*>& owing = lanes_[lane_of(last.core, last.pipe)].owing_effect;
  while (!owing.empty() && owing.front()->event.id.sequence <= last.sequence) {
    const Operation& operation = *owing.front();
    owing.pop_front();
    if (operation.values_after) take_effect_through(*operation.values_after);
    operation.take_effect();
  }
}

}  // namespace ascsim::models

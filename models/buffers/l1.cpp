#include "models/buffers/l1.hpp"

#include <algorithm>

#include "models/push_growing.hpp"

namespace ascsim::models {

void L1::begin_launch() {
  for (History& side : sides_) {
    side.uses.clear();
    side.known_until = {};
    side.is_settled = true;
  }
}

void L1::begin_use(Side side, isa::Region::Extent bytes, Cycles begin, Cycles earliest_end) {
  History& own = history_of(side);
  const History& other = other_than(side);
  const Cycles asked_from = other.is_settled ? clock_.now() : std::min(clock_.now(), other.uses.back().begin);
  while (!own.uses.empty() && own.uses.front().end <= asked_from) own.uses.pop_front();
  push_growing(own.uses, {begin, Cycles(INT64_MAX), bytes.first + bytes.end > capacity().count()});
  own.known_until = earliest_end;
  own.is_settled = false;
}

void L1::end_use(Side side, Cycles end) { history_of(side).uses.back().end = history_of(side).known_until = end; }

std::optional<Cycles> L1::lost_by(Side side) {
  const Use& own = history_of(side).uses.back();
  const History& other = other_than(side);
  if (chip_.l1_conflict_share > 0 && own.end > std::max(clock_.now(), other.known_until)) return std::nullopt;
  history_of(side).is_settled = true;
  Cycles shared;
  for (const Use& use : other.uses) {
    if (use.is_upper == own.is_upper)
      shared += std::max(std::min(use.end, own.end) - std::max(use.begin, own.begin), Cycles(0));
  }
  return whole_cycles(shared.real() * chip_.l1_conflict_share);
}

}  // namespace ascsim::models

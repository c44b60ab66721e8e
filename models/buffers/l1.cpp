#include "models/buffers/l1.hpp"

#include <algorithm>

#include "models/push_growing.hpp"

namespace ascsim::models {

void L1::begin_launch() {
  writes_.clear();
  writes_known_until_ = {};
  is_read_settled_ = true;
}

void L1::begin_use(Side side, isa::Region::Extent bytes, Cycles begin, Cycles earliest_end) {
  const Use use{begin, Cycles(INT64_MAX), bytes.first + bytes.end > capacity().count()};
  if (side == Side::Reader) {
    read_ = use;
    is_read_settled_ = false;
    return;
  }
  const Cycles asked_from = is_read_settled_ ? clock_.now() : std::min(clock_.now(), read_.begin);
  while (!writes_.empty() && writes_.front().end <= asked_from) writes_.pop_front();
  push_growing(writes_, use);
  writes_known_until_ = earliest_end;
}

void L1::end_use(Side side, Cycles end) {
  if (side == Side::Reader) {
    read_.end = end;
  } else {
    writes_.back().end = writes_known_until_ = end;
  }
}

std::optional<Cycles> L1::lost_by_reader() {
  if (chip_.l1_conflict_share > 0 && read_.end > std::max(clock_.now(), writes_known_until_)) return std::nullopt;
  is_read_settled_ = true;
  Cycles shared;
  for (const Use& write : writes_) {
    if (write.is_upper == read_.is_upper)
      shared += std::max(std::min(write.end, read_.end) - std::max(write.begin, read_.begin), Cycles(0));
  }
  return whole_cycles(shared.real() * chip_.l1_conflict_share);
}

}  // namespace ascsim::models

#include "models/units/cube.hpp"

#include <algorithm>
#include <bit>

namespace ascsim::models {

std::optional<Blocked> Cube::blocked() const {
  std::optional<Blocked> waiting = Pipe::blocked();
  if (waiting) waiting->l0c_address = awaited_address_;
  return waiting;
}

std::optional<Pipe::Occupancy> Cube::begin_work() {
  const isa::Part& part = running_.part();
  const auto& work = std::get<isa::CubeWork>(part.work);
  const auto width = static_cast<size_t>(std::countr_zero(static_cast<uint64_t>(size_of(work.input))));
  multiplying_ = whole_cycles(static_cast<double>(work.fractal_products) * chip_.cube.cycles_per_fractal[width]);
  first_writable_ = start_ = now_ + chip_.cube.issue;
  const Cycles unhindered = start_ + multiplying_;
  if (part.unit_flag == isa::UnitFlag::Off) return Occupancy{unhindered, unhindered + chip_.cube.drain};

  running_.stall = Stall::UnitFlag;
  const isa::Region& result = part.footprint.front();
  if (part.unit_flag != isa::UnitFlag::Flip && last_version_ == l0c->version() && last_result_.has_bytes_of(result))
    return end_blocks(unhindered);
  last_result_ = result;
  l0c->collect(result, bits_);
  next_bit_ = 0;
  elapsed_ = 0;
  last_store_ = {};
  going_on_ = DeferredCause(free_);
  return bits_.empty() ? end_blocks(unhindered) : go_on();
}

std::optional<Pipe::Occupancy> Cube::go_on() {
  const bool marks_readable = running_.part().unit_flag == isa::UnitFlag::Flip;
  const size_t first = next_bit_;
  for (; next_bit_ < bits_.size() && !bits_[next_bit_]->readable; ++next_bit_) {
    UnitFlagIf::Bit& bit = *bits_[next_bit_];
    now_ = std::max(now_, bit.decided);
    if (const int64_t writable = (bit.since - start_).count() * std::ssize(bits_); writable > elapsed_) {
      elapsed_ = writable;
      running_.waker = bit.flipped_by;
      going_on_ = DeferredCause(bit.cause.until(bit.since), doing());
    }
    if (next_bit_ == 0) first_writable_ = written_by();
    elapsed_ += multiplying_.count();
    last_store_ = std::max(last_store_, bit.flipped_by);
    if (marks_readable)
      bit = {std::max(written_by() + chip_.cube.drain, now_ + Cycles(1)), now_, running_.id, going_on_, true};
  }
  free_ = going_on_.get();

  const bool is_written = next_bit_ == bits_.size(), has_flipped = marks_readable && next_bit_ > first;
  last_version_ = marks_readable ? -1 : l0c->version();
  if (!is_written) {
    awaited_address_ = l0c->await(*bits_[next_bit_], *this);
    if (has_flipped) log->write(record::Handshake{running_, running_.started, {}});
  }
  if (has_flipped) l0c->note_flips();
  if (!is_written) return std::nullopt;
  return end_blocks(std::max(written_by(), now_));
}

Pipe::Occupancy Cube::end_blocks(Cycles free) {
  if (last_store_) log->write(record::Handshake{running_, running_.started, last_store_});
  log->write(record::Stalled{lane_, start_, first_writable_, free - start_ - multiplying_});
  return {free, free + chip_.cube.drain};
}

}  // namespace ascsim::models

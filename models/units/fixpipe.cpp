#include "models/units/fixpipe.hpp"

#include <algorithm>

namespace ascsim::models {

std::optional<Blocked> FixPipe::blocked() const {
  std::optional<Blocked> waiting = Pipe::blocked();
  if (waiting) waiting->l0c_address = awaited_address_;
  return waiting;
}

std::optional<Pipe::Occupancy> FixPipe::begin_work() {
  const isa::MoveWork& move = work();
  const double element_bytes = move.bytes.real() / static_cast<double>(std::max<int64_t>(move.elements, 1));
  bytes_per_cycle_ = std::min(chip_.paths[isa::index_of(move.path)].bytes_per_cycle,
                              chip_.fixpipe_elements_per_cycle * element_bytes) *
                     static_cast<double>(move.destinations) / static_cast<double>(move.passes);
  set_up();
  if (running_.part().unit_flag == isa::UnitFlag::Off) {
    start_carrying(move.bytes, bytes_per_cycle_);
  } else {
    running_.stall = Stall::UnitFlag;
    l0c->collect(*std::ranges::find(running_.part().footprint, isa::Space::L0c, &isa::Region::space), bits_);
    first_ = 0;
    step_ = Step::AwaitBlock;
    last_product_ = {};
    stalled_ = {lane_};
  }
  return go_on();
}

std::optional<Pipe::Occupancy> FixPipe::go_on() {
  if (running_.stall != Stall::UnitFlag) {
    const std::optional<Limit> limit = carried();
    if (!limit) return std::nullopt;
    end_limit(*limit);
    return end_move();
  }
  while (first_ < bits_.size()) {
    if (!(step_ == Step::AwaitBlock ? await_block() : step_ == Step::StartRun ? start_run() : end_run()))
      return std::nullopt;
    step_ = step_ == Step::AwaitBlock ? Step::StartRun : step_ == Step::StartRun ? Step::EndRun : Step::AwaitBlock;
  }
  log->write(stalled_);
  return end_move();
}

bool FixPipe::await_block() {
  const UnitFlagIf::Bit& bit = *bits_[first_];
  if (!bit.readable) {
    awaited_address_ = l0c->await(bit, *this);
    return false;
  }
  const Cycles asked = now_;
  if (bit.since > asked) {
    now_ = bit.since;
    stalled_.in_all += now_ - asked;
    running_.waker = bit.flipped_by;
    free_ = bit.cause.until(now_);
    free_.go_on(doing(), now_);
  }
  if (first_ == 0) {
    stalled_.first_begin = asked;
    stalled_.first_end = now_;
  }
  return true;
}

bool FixPipe::start_run() {
  // What the cube decides in this very cycle is left out, so that it does not matter which unit ran first.
  const size_t limit = std::min(bits_.size(), first_ + kLongestRun);
  size_t end = first_ + 1;
  while (end < limit && bits_[end]->readable && bits_[end]->decided < now_) ++end;
  const bool cube_may_lag = end < limit && !bits_[end]->readable;
  if (cube_may_lag && !is_in_present()) return false;

  // With a free port, each block is read when both it and FixPipe are ready.
  const auto bytes_before = [&](size_t block) {
    return Bytes(work().bytes.count() * static_cast<int64_t>(block) / std::ssize(bits_));
  };
  const Bytes bytes = bytes_before(end) - bytes_before(first_);
  const double unhindered = bytes.real() / bytes_per_cycle_, each = unhindered / static_cast<double>(end - first_);
  const ShortId followed = last_product_;
  double paced = 0;
  read_by_.clear();
  for (size_t block = first_; block < end; ++block) {
    paced = std::max(paced, (bits_[block]->since - now_).real()) + each;
    read_by_.push_back(paced);
    last_product_ = std::max(last_product_, bits_[block]->flipped_by);
  }
  if (last_product_ != followed) log->write(record::Handshake{running_, running_.started, last_product_});
  stalled_.in_all += Cycles(std::llround(paced - unhindered));
  run_start_ = now_;
  start_carrying(bytes, bytes.real() / paced);
  return true;
}

bool FixPipe::end_run() {
  const std::optional<Limit> limit = carried();
  if (!limit) return false;

  // Other cores' traffic can have stretched the schedule.
  const double stretch = read_by_.back() > 0 ? (now_ - run_start_).real() / read_by_.back() : 0;
  const bool flips = running_.part().unit_flag == isa::UnitFlag::Flip;
  DeferredCause going_on(free_);
  Cycles read = run_start_;
  for (const double unstretched : read_by_) {
    UnitFlagIf::Bit& bit = *bits_[first_++];
    if (bit.since > read) going_on = DeferredCause(bit.cause.until(bit.since), doing(Activity::Kind::Pipe, *limit));
    read = run_start_ + whole_cycles(unstretched * stretch);
    if (flips) bit = {read, now_, running_.id, going_on, false};
  }
  free_ = going_on.get();
  end_limit(*limit);
  if (flips) l0c->note_flips();
  return true;
}

}  // namespace ascsim::models

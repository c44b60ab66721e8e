#include "models/units/cube.hpp"

#include <algorithm>
#include <bit>

namespace ascsim::models {

QueuedUnit::Occupancy Cube::occupy(Operation& operation) {
  const auto& work = std::get<isa::CubeWork>(operation.part->work);
  operation.event.flops = work.flops;
  const auto width = static_cast<size_t>(std::countr_zero(static_cast<uint64_t>(size_of(work.input))));
  const Cycles multiplying =
      whole_cycles(static_cast<double>(work.fractal_products) * spec().cube.cycles_per_fractal[width]);
  const Cycles start = now() + spec().cube.issue;
  const Cycles free = operation.part->unit_flag == isa::UnitFlag::Off ? start + multiplying
                                                                      : write_blocks(operation, start, multiplying);
  return {free, free + spec().cube.drain};
}

Cycles Cube::write_blocks(Operation& operation, Cycles start, Cycles multiplying) {
  Unit& fixpipe = core_.unit(isa::Pipe::Fix);
  Event& event = operation.event;
  const bool marks_readable = operation.part->unit_flag == isa::UnitFlag::Flip;
  const isa::Region& result = operation.footprint().front();
  event.stall = Stall::UnitFlag;
  // A further step of K finds the blocks as the step before left them.
  if (!marks_readable && last_.version == core_.unit_flags.version() && last_.result.has_bytes_of(result)) {
    operation.values_after = last_.values_after;
    event.stall_begin = event.stall_end = start;
    return start + multiplying;
  }
  core_.unit_flags.collect(result, bits_);

  // Time runs in 1 / blocks of a cycle from `start`, so that each block takes a whole number of steps.
  const int64_t blocks = std::ssize(bits_);
  int64_t elapsed = 0;
  const auto time = [&] { return start + Cycles(isa::ceil_div(elapsed, blocks)); };
  const Cause writing = Cause().then(activity_of(event), {});
  DeferredCause going_on(free_);
  std::optional<uint64_t> last_store;
  for (UnitFlags::Bit* bit : bits_) {
    if (bit->readable) {
      fixpipe.wake(&core_.unit_flags);
      awaited_l0c_ = core_.unit_flags.address_of(bit);
      free_ = going_on.get();
      block_until(operation, Stall::UnitFlag, &core_.unit_flags, [&] { return !bit->readable; });
    }
    if (const int64_t writable = (bit->since.time() - start).count() * blocks; writable > elapsed) {
      elapsed = writable;
      event.waker = id_on(isa::Pipe::Fix, bit->flipped_by);
      going_on = {bit->since.get(), writing};
    }
    if (bit == bits_.front()) {
      event.stall_begin = start;
      event.stall_end = time();
    }
    elapsed += multiplying.count();
    last_store = std::max(last_store, bit->flipped_by);
    if (!marks_readable) continue;
    *bit = {true, going_on.until(std::max(time() + spec().cube.drain, now() + Cycles(1))), now(), event.id.sequence};
  }
  free_ = going_on.get();
  operation.values_after = id_on(isa::Pipe::Fix, last_store);
  if (marks_readable) fixpipe.wake(&core_.unit_flags);
  last_ = {marks_readable ? -1 : core_.unit_flags.version(), result, operation.values_after};
  if (marks_readable) core_.unit_flags.note_flip();

  const Cycles free = std::max(time(), now());
  event.stalled = free - start - multiplying;
  return free;
}

}  // namespace ascsim::models

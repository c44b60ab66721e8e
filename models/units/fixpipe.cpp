#include "models/units/fixpipe.hpp"

#include <algorithm>

namespace ascsim::models {
namespace {

// Blocks whose times are known move as one transfer, up to this many. That bounds how late the cube learns of them.
constexpr size_t kLongestRun = 64;

}  // namespace

QueuedUnit::Occupancy FixPipe::occupy(Operation& operation) {
  const auto& work = std::get<isa::MoveWork>(operation.part->work);
  const double element_bytes = work.bytes.real() / static_cast<double>(std::max<int64_t>(work.elements, 1));
  const double rate = std::min(spec().paths[isa::index_of(work.path)].bytes_per_cycle,
                               spec().fixpipe_elements_per_cycle * element_bytes) *
                      static_cast<double>(work.destinations) / static_cast<double>(work.passes);
  set_up(operation);
  if (operation.part->unit_flag == isa::UnitFlag::Off) {
    end_limit(operation, carry(operation, work.bytes, rate));
  } else {
    follow_cube(operation, work, rate);
  }
  return finish(operation);
}

void FixPipe::follow_cube(Operation& operation, const isa::MoveWork& work, double bytes_per_cycle) {
  core_.unit_flags.collect(*std::ranges::find(operation.footprint(), isa::Space::L0c, &isa::Region::space), bits_);
  const auto bytes_before = [&](size_t block) {
    return Bytes(work.bytes.count() * static_cast<int64_t>(block) / std::ssize(bits_));
  };
  Event& event = operation.event;
  event.stall = Stall::UnitFlag;

  for (size_t first = 0; first < bits_.size();) {
    const Cycles asked = now();
    awaited_l0c_ = core_.unit_flags.address_of(bits_[first]);
    block_until(operation, Stall::UnitFlag, &core_.unit_flags, [&] { return bits_[first]->readable; });
    sleep_until(bits_[first]->since.time());
    event.stalled += now() - asked;
    if (now() > asked) {
      event.waker = id_on(isa::Pipe::Cube, bits_[first]->flipped_by);
      resume(operation, bits_[first]->since.get());
    }
    if (first == 0) {
      event.stall_begin = asked;
      event.stall_end = now();
    }

    // What the cube decides in this very cycle is left out, so that it does not matter which unit ran first.
    size_t end = first + 1;
    while (end < std::min(bits_.size(), first + kLongestRun) && bits_[end]->readable && bits_[end]->decided < now())
      ++end;
    carry_run(operation, Bits(bits_).subspan(first, end - first), bytes_before(end) - bytes_before(first),
              bytes_per_cycle);
    first = end;
  }
}

void FixPipe::carry_run(Operation& operation, Bits run, Bytes bytes, double bytes_per_cycle) {
  // With a free port, each block is read when both it and FixPipe are ready.
  const Cycles start = now();
  const double unhindered = bytes.real() / bytes_per_cycle;
  std::array<double, kLongestRun> read_by{};
  double paced = 0;
  std::optional<uint64_t> last_product;
  for (size_t i = 0; i < run.size(); ++i) {
    paced = std::max(paced, (run[i]->since.time() - start).real()) + unhindered / static_cast<double>(run.size());
    read_by[i] = paced;
    last_product = std::max(last_product, run[i]->flipped_by);
  }
  operation.values_after = std::max(operation.values_after, id_on(isa::Pipe::Cube, last_product));
  operation.event.stalled += Cycles(std::llround(paced - unhindered));

  // Other cores' traffic can stretch that schedule.
  const Limit limit = carry(operation, bytes, bytes.real() / paced);
  const bool flips = operation.part->unit_flag == isa::UnitFlag::Flip;
  const double stretch = paced > 0 ? (now() - start).real() / paced : 0;
  Cycles read = start;
  const Cause reading = Cause().then(activity_of(operation.event, Activity::Kind::Pipe, limit), {});
  DeferredCause going_on(free_);
  for (size_t i = 0; i < run.size(); ++i) {
    if (run[i]->since.time() > read) going_on = {run[i]->since.get(), reading};
    read = start + whole_cycles(read_by[i] * stretch);
    if (flips) *run[i] = {false, going_on.until(read), now(), operation.event.id.sequence};
  }
  free_ = going_on.get();
  end_limit(operation, limit);
  if (!flips) return;
  core_.unit_flags.note_flip();
  core_.unit(isa::Pipe::Cube).wake(&core_.unit_flags);
}

}  // namespace ascsim::models

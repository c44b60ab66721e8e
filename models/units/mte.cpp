#include "models/units/mte.hpp"

#include <algorithm>

namespace ascsim::models {

QueuedUnit::Occupancy Mte::occupy(Operation& operation) {
  const auto& work = std::get<isa::MoveWork>(operation.part->work);
  const double rate = work.makes_fractals ? spec().fractalising_bytes_per_cycle
                                          : spec().paths[isa::index_of(work.path)].bytes_per_cycle;
  set_up(operation);
  const auto l1 = std::ranges::find(operation.footprint(), isa::Space::L1, &isa::Region::space);
  if (l1 != operation.footprint().end() && (work.path == isa::Path::GmToL1 || pipe_ == isa::Pipe::Mte1)) {
    carry_through_l1(operation, *l1, work.bytes, rate);
  } else {
    end_limit(operation, carry(operation, work.bytes, rate));
  }
  return finish(operation);
}

void Mte::set_up(const Operation& operation) {
  const auto& work = std::get<isa::MoveWork>(operation.part->work);
  const auto& path = spec().paths[isa::index_of(work.path)];
  // Each load into L0 of one call is set up while the one before it runs.
  const bool feeds_cube = work.path == isa::Path::L1ToL0a || work.path == isa::Path::L1ToL0b;
  const Cycles setting_up = (feeds_cube ? 1 : work.instructions) * path.setup;
  free_slots_by(now() + setting_up + whole_cycles(work.bytes.real() / path.bytes_per_cycle));
  sleep_until(now() + setting_up);
  if (!crosses_global_memory(work.path)) return;
  const auto global = std::ranges::find(operation.footprint(), isa::Space::Gm, &isa::Region::space);
  core_.chip.global_memory->open(port(), {*global, work, operation.bypasses_l2});
}

// The time that the other side spent in the same bank meanwhile is paid for at the end.
void Mte::carry_through_l1(const Operation& operation, const isa::Region& l1, Bytes bytes, double bytes_per_cycle) {
  using Side = L1Banks::Side;
  const bool reads = pipe_ == isa::Pipe::Mte1;
  const bool is_upper = l1.extent().first + l1.extent().end > spec().capacity[isa::index_of(isa::Space::L1)].count();
  L1Banks::Use& own = core_.l1_banks.use(reads ? Side::Reader : Side::Writer, is_upper);
  const L1Banks::Use& other = core_.l1_banks.use(reads ? Side::Writer : Side::Reader, is_upper);
  const Cycles before = other.until(now());
  own.begin(now());
  end_limit(operation, carry(operation, bytes, bytes_per_cycle));
  own.end(now());
  const Cycles lost = whole_cycles((other.until(now()) - before).real() * spec().l1_conflict_share);
  if (!reads) core_.chip.global_memory->hold(port(), lost);
  sleep_until(now() + lost);
}

Limit Mte::carry(const Operation& operation, Bytes bytes, double bytes_per_cycle) {
  if (bytes == Bytes(0)) return Limit::Own;
  const Cycles start = now();
  if (!crosses_global_memory(std::get<isa::MoveWork>(operation.part->work).path)) {
    sleep_until(start + whole_cycles(bytes.real() / bytes_per_cycle));
    return Limit::Own;
  }

  GlobalMemory& memory = *core_.chip.global_memory;
  memory.start(port(), *this, bytes, bytes_per_cycle);
  while (memory.is_busy(port())) await(&memory);
  if (memory.limit(port()) != Limit::Own) resume(operation, free_.until(start), memory.limit(port()));
  return memory.limit(port());
}

void Mte::end_limit(const Operation& operation, Limit limit) {
  if (limit != Limit::Own) resume(operation, free_.until(now()));
}

QueuedUnit::Occupancy Mte::finish(Operation& operation) const {
  const auto& work = std::get<isa::MoveWork>(operation.part->work);
  operation.event.bytes = work.bytes;
  operation.event.path = work.path;
  if (!crosses_global_memory(work.path)) return {now(), now()};
  operation.event.traffic = core_.chip.global_memory->traffic(port());
  return {now(), now() + core_.chip.global_memory->latency(port())};
}

}  // namespace ascsim::models

#include "models/units/mte.hpp"

namespace ascsim::models {

QueuedUnit::Occupancy Mte::occupy(Operation& operation) {
  const auto& work = std::get<isa::MoveWork>(operation.plan.work);
  set_up(work);
  carry(work.path, work.bytes, spec().paths[isa::index_of(work.path)].bytes_per_cycle);
  return finish(operation, work);
}

void Mte::set_up(const isa::MoveWork& work) {
  sleep_until(now() + work.instructions * spec().paths[isa::index_of(work.path)].setup);
}

void Mte::carry(isa::Path path, Bytes bytes, double bytes_per_cycle) {
  if (bytes == Bytes(0)) return;
  if (!crosses_global_memory(path)) return sleep_until(now() + whole_cycles(bytes.real() / bytes_per_cycle));

  GlobalMemory& memory = *core_.chip.global_memory;
  const size_t port = lane_of(core_.id, pipe_);
  memory.start(port, *this, bytes, bytes_per_cycle);
  while (memory.is_busy(port)) sleep();
}

QueuedUnit::Occupancy Mte::finish(Operation& operation, const isa::MoveWork& work) const {
  operation.event.bytes = work.bytes;
  return {now(), now() + (crosses_global_memory(work.path) ? spec().l2.latency : Cycles(0))};
}

}  // namespace ascsim::models

#include "sim/operation.hpp"

namespace ascsim::sim {

// Field by field, as this runs for every instruction and an Event is large.
void Operation::become(const models::Ticket& ticket, int64_t block, models::Cycles time) {
  const models::Label& label = ticket.label();
  instruction = ticket.instruction;
  event.kind = label.kind;
  event.id = ticket.id.full();
  event.block = block;
  event.name = label.name;
  event.sync = label.sync;
  event.site = label.site;
  event.stage = label.stage;
  event.place = label.place;
  event.calls = event.flops = event.receivers = 0;
  event.bytes = {};
  event.path = {};
  event.traffic = {};
  event.started = event.begin = time;
  event.end = event.stalled = event.stall_begin = event.stall_end = {};
  event.finished = true;
  event.stall = models::Stall::None;
  event.waker.reset();
  event.senders.clear();
  values_after.reset();
  result = nullptr;
  event.part = part = instruction->part.get();
  event.footprint = {};
  if (part == nullptr) return;

  global = ticket.operand;
  scalar_reads_done = event.id.sequence - ticket.since_scalar_reads;
  event.footprint = part->footprint;
  if (!part->reaches_global_memory) return;
  bound_footprint = part->footprint;
  for (isa::Region& region : bound_footprint) {
    if (region.space == isa::Space::Gm) ticket.bind(region);
  }
  event.footprint = bound_footprint;
}

}  // namespace ascsim::sim

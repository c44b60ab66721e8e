#include "sim/operation.hpp"

#include "isa/machine/problem.hpp"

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
  is_first_result = ticket.is_first_result;
  scalar_reads_done = event.id.sequence - ticket.since_scalar_reads;
  event.footprint = part->footprint;
  if (!part->reaches_global_memory) return;
  bound_footprint = part->footprint;
  for (isa::Region& region : bound_footprint) {
    if (region.space == isa::Space::Gm) ticket.bind(region);
  }
  event.footprint = bound_footprint;
}

std::vector<isa::Region::Extent> Operation::runs_of(const isa::Region& region) const {
  std::vector<isa::Region::Extent> runs;
  if (region.role != isa::Role::Indexed) {
    region.for_each_burst([&](int64_t address) { runs.push_back({address, address + region.burst}); });
    return runs;
  }
  try {
    if (part->list_indexed) part->list_indexed(memory_of_call(), runs);
  } catch (const isa::OperandError&) {  // NOLINT(bugprone-empty-catch): computing the values reports the bad index
  }
  const int64_t origin = region.space == isa::Space::Gm ? global : 0;
  for (isa::Region::Extent& run : runs) run = {run.first + origin, run.end + origin};
  return runs;
}

}  // namespace ascsim::sim

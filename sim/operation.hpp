// One run of an instruction as the checks and the values see it: its event, and what it touches.
#pragma once

#include "models/instruction.hpp"

namespace ascsim::sim {

// An instruction that the scalar unit has issued.
struct Issue {
  const models::Instruction* instruction = nullptr;
  models::EventId id;
  int64_t block = 0;
  models::Cycles time;

  models::Event event() const { return instruction->label->event(id, block, time); }
};

struct Operation {
  models::Event event;
  const models::Instruction* instruction = nullptr;
  const isa::CoreMemory* memory = nullptr;
  bool has_values = false;
  // Under the unit flag, the instruction of the other pipe whose values come first even if it completes later.
  std::optional<models::EventId> values_after;

  // For Work only.
  const isa::Part* part = nullptr;
  int64_t global = 0;  // the call's pointer
  void* result = nullptr;
  bool is_first_result = false;    // no earlier part of its call writes a result
  uint64_t scalar_reads_done = 0;  // the scalar reads before this place in the core's sequence are over
  isa::Footprint bound_footprint;  // holds the event's footprint, if that reaches global memory

  // Starts afresh as that instruction, at that time and with nothing known of its run.
  void become(const models::Ticket& ticket, int64_t block, models::Cycles time);

  std::span<const isa::Region> footprint() const { return event.footprint; }
  // The bytes of a region of the footprint. Those of an Indexed one go by the indices that memory holds now.
  std::vector<isa::Region::Extent> runs_of(const isa::Region& region) const;
  // For an address in a region of the footprint.
  std::byte* at(const isa::Region& region, int64_t address) const {
    return memory->of(region.owner).at(region.space, address);
  }
  isa::CoreMemory memory_of_call() const { return memory->for_call(global, result); }
};

}  // namespace ascsim::sim

// A sync, or one part of a call, on its way from the scalar unit to completion.
#pragma once

#include <optional>

#include "isa/machine/part.hpp"
#include "models/cause.hpp"

namespace ascsim::models {

class Monitor;

struct Operation {
  Event event;
  Cause issued;                  // when it reaches its pipe's queue
  int64_t earlier_releases = 0;  // of its mutex, in program order, for a get_buf or rls_buf

  Monitor* monitor = nullptr;

  const isa::CoreMemory* memory = nullptr;
  bool has_values = false;
  // Under the unit flag, the instruction of the other pipe whose values come first even if it completes later.
  std::optional<EventId> values_after;

  // For Work only.
  isa::SharedPart part;
  int64_t global = 0;  // the call's pointer
  bool bypasses_l2 = false;
  void* result = nullptr;
  uint64_t scalar_reads_done = 0;  // those before this place in the core's sequence have been handed on
  isa::Footprint bound_footprint;  // that of the event, if it reaches global memory

  std::span<const isa::Region> footprint() const { return event.footprint; }
  isa::CoreMemory memory_of_call() const { return memory->for_call(global, result); }

  // It has left the host's cache while it was queued, and its lines come back faster together.
  void prefetch() const {
    constexpr size_t kLine = 64;
    const auto* end = reinterpret_cast<const char*>(&bound_footprint);
    for (const auto* line = reinterpret_cast<const char*>(this); line < end; line += kLine) __builtin_prefetch(line, 1);
  }
};

}  // namespace ascsim::models

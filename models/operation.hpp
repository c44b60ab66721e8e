// One call of the kernel on its way from the scalar unit to completion.
#pragma once

#include <optional>

#include "isa/definition.hpp"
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

  // These are large, and for Work only.
  isa::Instruction instruction;
  isa::Plan plan;

  // It has left the host's cache while it was queued, and its lines come back faster together.
  void prefetch() const {
    constexpr size_t kLine = 64;
    const auto* first = reinterpret_cast<const char*>(this);
    for (const char* line = first; line < reinterpret_cast<const char*>(&instruction); line += kLine)
      __builtin_prefetch(line, 1);
  }
};

}  // namespace ascsim::models

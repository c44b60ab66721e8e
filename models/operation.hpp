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
  void prefetch() const { prefetch_lines(this, &instruction); }
  void prefetch_work() const {
    constexpr size_t kUsualRegions = 3;
    prefetch_lines(&instruction.unit_flag, plan.footprint.data() + kUsualRegions);
    prefetch_lines(plan.footprint.data() + plan.footprint.capacity(), this + 1);
  }

 private:
  static void prefetch_lines(const void* first, const void* end) {
    constexpr size_t kLine = 64;
    for (const auto* line = static_cast<const char*>(first); line < end; line += kLine) __builtin_prefetch(line, 1);
  }
};

}  // namespace ascsim::models

#include "models/units/vector.hpp"

#include <algorithm>

namespace ascsim::models {

QueuedUnit::Occupancy Vector::occupy(Operation& operation) {
  const auto& work = std::get<isa::VectorWork>(operation.part->work);
  const auto& vector = spec().vector;

  double repeating = 0;
  for (const isa::VectorStep& step : work.steps) {
    if (step.repeats == 0) continue;
    double rate = vector.cycles_per_repeat[isa::index_of(step.operation)][step.narrow ? 1 : 0];
    if (step.operation == isa::VectorClass::Binary && step.instructions > 1)
      rate = std::max(rate, vector.strided_cycles_per_repeat);
    rate *= core_.chip.ub_banks.slowdown(step.streams, step.repeats, vector.write_delay);
    repeating += static_cast<double>(step.instructions) *
                 std::max(static_cast<double>(step.repeats) * rate, vector.issue.real());
  }

  // Start-up is paid by a pipe that has drained; an instruction that follows closely overlaps the one before,
  // unless both have the same result.
  const isa::Region::Extent result =
      operation.footprint().empty() ? isa::Region::Extent{} : operation.footprint()[0].extent();
  const bool rewrites = result.first == last_result_.first && result.end == last_result_.end;
  const Cycles startup = now() >= drained_at() ? vector.startup : rewrites ? vector.rewrite : Cycles(0);
  last_result_ = result;
  const Cycles refill = vector.drain + vector.startup;
  const Cycles last_repeat = now() + startup + whole_cycles(repeating) + work.inner_barriers * refill;
  free_slots_by(last_repeat);
  const Cycles done = last_repeat + vector.drain;
  return {work.ends_with_barrier ? done : last_repeat, done};
}

}  // namespace ascsim::models

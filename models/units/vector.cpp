#include "models/units/vector.hpp"

#include <algorithm>

namespace ascsim::models {

QueuedUnit::Occupancy Vector::occupy(Operation& operation) {
  const auto& work = std::get<isa::VectorWork>(operation.plan.work);
  const auto& vector = spec().vector;

  double repeating = 0;
  for (const isa::VectorStep& step : work.steps) {
    if (step.repeats == 0) continue;
    const double rate = vector.cycles_per_repeat[isa::index_of(step.operation)][step.narrow ? 1 : 0];
    repeating += static_cast<double>(step.instructions) *
                 std::max(static_cast<double>(step.repeats) * rate, vector.issue.real());
  }

  // Start-up is paid by a pipe that has drained; an instruction that follows closely overlaps the one before.
  const Cycles startup = now() >= drained_at() ? vector.startup : Cycles(0);
  const Cycles refill = vector.drain + vector.startup;
  const Cycles round_trip = refill + 2 * spec().sync.flag + spec().scalar.memory_access;
  const Cycles last_repeat = now() + startup + whole_cycles(repeating) + work.inner_barriers * refill +
                             work.scalar_round_trips * round_trip + work.scalar_accesses * spec().scalar.memory_access;
  const Cycles done = last_repeat + vector.drain;
  return {work.ends_with_barrier ? done : last_repeat, done};
}

}  // namespace ascsim::models

#include "models/units/vector.hpp"

#include <algorithm>

#include "models/units/register_schedule.hpp"

namespace ascsim::models {

Instruction::Cost Vector::cost_of(const isa::Part& part) {
  const auto& work = std::get<isa::VectorWork>(part.work);
  const isa::Region::Extent result = part.footprint.empty() ? isa::Region::Extent{} : part.footprint[0].extent();
  if (work.registers) {
    RegisterSchedule scheduled = schedule(*work.registers, chip_);
    if (work.registers->account.empty()) work.registers->account = std::move(scheduled.account);
    return {whole_cycles(static_cast<double>(scheduled.cycles.count()) / chip_.registers.ticks_per_cycle), result};
  }
  const auto& vector = chip_.vector;
  double repeating = 0;
  for (const isa::VectorStep& step : work.steps) {
    if (step.repeats == 0) continue;
    double rate = vector.cycles_per_repeat[isa::index_of(step.operation)][step.narrow ? 1 : 0];
    if (step.operation == isa::VectorClass::Binary && step.instructions > 1)
      rate = std::max(rate, vector.strided_cycles_per_repeat);
    rate *= ub->slowdown(step.streams, step.repeats);
    repeating += static_cast<double>(step.instructions) *
                 std::max(static_cast<double>(step.repeats) * rate, vector.issue.real());
  }
  const Cycles refill = vector.drain + vector.startup;
  return {whole_cycles(repeating) + work.inner_barriers * refill, result};
}

std::optional<Pipe::Occupancy> Vector::begin_work() {
  std::optional<Instruction::Cost>& cost = running_.instruction->cost;
  if (!cost) cost = cost_of(running_.part());

  // Start-up is paid by a pipe that has drained; an instruction that follows closely overlaps the one before,
  // unless both have the same result.
  const auto& vector = chip_.vector;
  const bool rewrites = cost->extent.first == last_result_.first && cost->extent.end == last_result_.end;
  const Cycles startup = now_ >= drained_at_ ? vector.startup : rewrites ? vector.rewrite : Cycles(0);
  last_result_ = cost->extent;
  const Cycles last_repeat = now_ + startup + cost->cycles;
  free_slots_by(last_repeat);
  const auto& work = std::get<isa::VectorWork>(running_.part().work);
  // A schedule of register instructions already holds their latencies.
  const Cycles done = last_repeat + (work.registers ? chip_.registers.drain : vector.drain);
  return Occupancy{work.ends_with_barrier ? done : last_repeat, done};
}

}  // namespace ascsim::models

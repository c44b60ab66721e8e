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
    // A schedule of register instructions already holds their latencies.
    return {whole_cycles(static_cast<double>(scheduled.cycles.count()) / chip_.registers.ticks_per_cycle), result,
            chip_.registers.drain};
  }
  const auto& vector = chip_.vector;
  double cycles = (work.inner_barriers * (vector.drain + vector.restart)).real(), tail = vector.drain.real();
  for (const isa::VectorStep& step : work.steps) {
    if (step.repeats == 0) continue;
    const ChipSpec::VectorRate& rate = vector.classes[isa::index_of(step.operation)];
    double each = rate.cycles_per_repeat[step.narrow ? 1 : 0];
    if (step.operation == isa::VectorClass::Binary && step.instructions > 1)
      each = std::max(each, vector.strided_cycles_per_repeat);
    const double repeating = static_cast<double>(step.repeats) * each * ub->slowdown(step.streams, step.repeats) +
                             (step.operation == isa::VectorClass::Merge ? vector.merge_start.real() : 0);
    // The least interval between two instructions delays the next one, but not the end of this one.
    const double interval = std::max(repeating, vector.issue.real());
    const double drains_later = rate.deeper_by.real() - (interval - repeating);
    cycles += static_cast<double>(step.instructions) * interval + static_cast<double>(step.barriers) * drains_later;
    if (&step == &work.steps[work.last_step]) tail += drains_later;
  }
  return {whole_cycles(std::max(cycles, 0.0)), result, whole_cycles(std::max(tail, 0.0))};
}

// An idle pipe takes longer to start than one whose next instruction was waiting behind a barrier. An instruction that
// follows closely overlaps the one before, unless both have the same result.
Cycles Vector::delay_before(const isa::Region::Extent& result) const {
  const auto& vector = chip_.vector;
  if (!last_done_) return vector.startup;
  if (now_ >= *last_done_)
    return std::min(vector.restart + (now_ - *last_done_), std::max(vector.startup, vector.restart));
  return result.first == last_result_.first && result.end == last_result_.end ? vector.rewrite : Cycles(0);
}

void Vector::begin_launch(std::optional<uint64_t> jitter_seed) {
  Pipe::begin_launch(jitter_seed);
  last_done_.reset();
}

std::optional<Pipe::Occupancy> Vector::begin_work() {
  std::optional<Instruction::Cost>& cost = running_.instruction->cost;
  if (!cost) cost = cost_of(running_.part());
  const Cycles last_repeat = now_ + delay_before(cost->extent) + cost->cycles, done = last_repeat + cost->tail;
  last_result_ = cost->extent;
  last_done_ = std::max(done, last_done_.value_or(done));
  free_slots_by(last_repeat);
  return Occupancy{std::get<isa::VectorWork>(running_.part().work).ends_with_barrier ? done : last_repeat, done};
}

}  // namespace ascsim::models

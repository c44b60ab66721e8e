#include "models/units/vector.hpp"

#include <algorithm>

#include "models/units/register_schedule.hpp"

namespace ascsim::models {

Instruction::Cost Vector::cost_of(const isa::Part& part) {
  const auto& work = std::get<isa::VectorWork>(part.work);
  if (work.registers) {
    RegisterSchedule scheduled = schedule(*work.registers, chip_);
    if (work.registers->account.empty()) work.registers->account = std::move(scheduled.account);
    // A schedule of register instructions already holds their latencies.
    return {whole_cycles(static_cast<double>(scheduled.cycles.count()) / chip_.registers.ticks_per_cycle),
            {},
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
  return {whole_cycles(std::max(cycles, 0.0)), {}, whole_cycles(std::max(tail, 0.0))};
}

// An idle pipe takes longer to start than one whose next instruction was waiting behind a barrier. An instruction that
// follows closely overlaps the one before, unless the mask has been written between them.
Cycles Vector::start_delay() const {
  const auto& vector = chip_.vector;
  if (!last_done_) return vector.startup;
  if (now_ >= *last_done_)
    return std::min(vector.restart + (now_ - *last_done_), std::max(vector.startup, vector.restart));
  return running_.follows_mask_write ? vector.remask : Cycles(0);
}

void Vector::begin_launch(std::optional<uint64_t> jitter_seed) {
  Pipe::begin_launch(jitter_seed);
  last_done_.reset();
}

// The 950's threads gather and scatter in global memory, through the core's ports. They start in an empty pipe, so
// their indices have been written.
void Vector::start_threads(const isa::Region& table) {
  const bool gathers = table.access == isa::Access::Read;
  const isa::Region& tile = running_.part().footprint[gathers ? 0 : 1];
  const isa::Path path = gathers ? isa::Path::GmToUb : isa::Path::UbToGm;
  Transfer transfer{table,
                    {path, tile.bytes().count() / std::max<int64_t>(tile.burst, 1), tile.bytes()},
                    running_.bypasses_l2,
                    &running_};
  running_.bind(transfer.region);
  now_ = std::max(now_, last_done_.value_or(now_)) + std::max(chip_.vector.startup, Cycles(1));
  open(transfer);
  const Cycles threads = std::max(running_.instruction->cost.value_or(Instruction::Cost{}).cycles, Cycles(1));
  start_carrying(tile.bytes(),
                 std::min(tile.bytes().real() / threads.real(), chip_.paths[isa::index_of(path)].bytes_per_cycle));
}

std::optional<Pipe::Occupancy> Vector::go_on() {
  const std::optional<Limit> limit = carried();
  if (!limit) return std::nullopt;
  end_limit(*limit);
  const Cycles done = end_move().done + chip_.vector.drain;
  last_done_ = done;
  return Occupancy{done, done};
}

std::optional<Pipe::Occupancy> Vector::begin_work() {
  std::optional<Instruction::Cost>& cost = running_.instruction->cost;
  if (!cost) cost = cost_of(running_.part());
  if (const isa::Part& part = running_.part(); part.reaches_global_memory) {
    const auto is_table = [](const isa::Region& region) {
      return region.space == isa::Space::Gm && region.role == isa::Role::Indexed;
    };
    if (const auto table = std::ranges::find_if(part.footprint, is_table); table != part.footprint.end()) {
      start_threads(*table);
      return go_on();
    }
  }
  const Cycles last_repeat = now_ + start_delay() + cost->cycles, done = last_repeat + cost->tail;
  last_done_ = std::max(done, last_done_.value_or(done));
  free_slots_by(last_repeat);
  return Occupancy{std::get<isa::VectorWork>(running_.part().work).ends_with_barrier ? done : last_repeat, done};
}

}  // namespace ascsim::models

#include "models/dispatcher.hpp"

#include <algorithm>

namespace ascsim::models {

Dispatcher::Dispatcher(const sc_core::sc_module_name& name, ChipState& chip,
                       const std::vector<std::unique_ptr<Core>>& cores)
    : Process(name, chip.clock, kSmallStack), chip_(chip), cores_(cores) {}

std::vector<Core*> Dispatcher::begin_launch() {
  const Launch& launch = *chip_.launch;
  const Cycles first_start = now() + chip_.spec.launch_cycles();
  seats_.clear();
  for (int ai_core = 0; ai_core < chip_.spec.cores; ++ai_core) {
    const CoreId cube{ai_core, 0}, vector0{ai_core, 1}, vector1{ai_core, 2};
    if (launch.cube && launch.vector) {
      seats_.push_back({{cube, vector0, vector1}, 0, first_start});
    } else if (launch.cube) {
      seats_.push_back({{cube}, 0, first_start});
    } else {
      seats_.insert(seats_.end(), {{{vector0}, 0, first_start}, {{vector1}, 0, first_start}});
    }
  }
  seats_.resize(std::min(seats_.size(), static_cast<size_t>(launch.blocks)));
  next_block_ = finished_blocks_ = 0;
  next_start_ = first_start;
  last_finish_ = last_start_ = Cause(first_start);

  std::vector<Core*> used;
  for (const Seat& seat : seats_) {
    for (const CoreId id : seat.cores) used.emplace_back(cores_[id.index()].get())->begin_launch();
  }
  start_thread();
  wake_at(first_start);
  return used;
}

// Among seats that come free in the same cycle, the lowest takes the lowest block.
void Dispatcher::run() {
  await(this);
  std::optional<Cycles> next;
  for (Seat& seat : seats_) {
    if (seat.running != 0 || next_block_ == chip_.launch->blocks || chip_.refusal || chip_.crash || chip_.runaway)
      continue;
    if (const Cycles ready = std::max(seat.free_at, next_start_); ready <= now()) {
      start_block(seat);
    } else {
      next = std::min(next.value_or(ready), ready);
    }
  }
  if (next) wake_at(std::max(*next, next_start_));
}

void Dispatcher::start_block(Seat& seat) {
  const Launch& launch = *chip_.launch;
  seat.running = seat.cores.size();
  const Activity dispatch{.kind = Activity::Kind::Dispatch, .core = seat.cores.front(), .name = "block dispatch"};
  last_start_ = (seat.free_at > next_start_ ? seat.finished : last_start_).then(dispatch, now());
  for (const CoreId id : seat.cores) {
    const bool is_cube = id.kind() == isa::CoreKind::Cube;
    const bool is_paired = !is_cube && seat.cores.size() > 1;
    const isa::CoreRegisters registers{
        .block_idx = next_block_,
        .block_num = launch.blocks,
        .subblock_id = is_paired ? id.part - 1 : 0,
        .subblock_dim = is_paired ? 2 : 1,
        .core_id = is_cube ? id.ai_core : chip_.spec.cores + 2 * id.ai_core + id.part - 1,
        .ai_core = id.ai_core};
    const std::optional<Program>& program = is_cube ? launch.cube : launch.vector;
    if (program)
      cores_[id.index()]->scalar().start_block(*program, registers, last_start_,
                                               [this, &seat, id] { on_core_finished(seat, id); });
  }
  ++next_block_;
  next_start_ = now() + std::ssize(seat.cores) * chip_.spec.launch.core_interval;
}

void Dispatcher::on_core_finished(Seat& seat, CoreId core) {
  // Of cores that finish in one cycle the lowest counts, whichever is simulated first.
  const Cause finished = cores_[core.index()]->scalar().core_drained().until(now());
  if (now() > seat.finished.time() || core < seat.last_core) {
    seat.finished = finished;
    seat.last_core = core;
  }
  if (now() > last_finish_.time() || core < last_core_) {
    last_finish_ = finished;
    last_core_ = core;
  }
  if (--seat.running != 0) return;
  ++finished_blocks_;
  seat.free_at = now() + chip_.spec.launch.block_dispatch;
  wake(this);
}

}  // namespace ascsim::models

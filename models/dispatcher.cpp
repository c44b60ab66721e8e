#include "models/dispatcher.hpp"

#include <algorithm>

namespace ascsim::models {

Dispatcher::Dispatcher(const sc_core::sc_module_name& name, Clock& clock, const ChipSpec& chip)
    : sc_module(name), clock_(clock), chip_(chip), alarm_(clock, [this] { start_blocks(); }) {}

std::vector<CoreId> Dispatcher::begin_launch(const Job& job) {
  job_ = &job;
  const Cycles first_start = clock_.now() + chip_.launch_cycles();
  seats_.clear();
  for (int ai_core = 0; ai_core < chip_.cores && std::ssize(seats_) < job.blocks; ++ai_core) {
    const CoreId cube{ai_core, 0}, vector0{ai_core, 1}, vector1{ai_core, 2};
    if (job.uses_cube && job.uses_vector) {
      seats_.push_back({{cube, vector0}, 0, first_start});
      if (job.vectors_per_cube == 2) seats_.back().cores.push_back(vector1);
    } else if (job.uses_cube) {
      seats_.push_back({{cube}, 0, first_start});
    } else {
      seats_.insert(seats_.end(), {{{vector0}, 0, first_start}, {{vector1}, 0, first_start}});
    }
  }
  seats_.resize(std::min(seats_.size(), static_cast<size_t>(job.blocks)));
  // Every core reads the same lines of code, and they take turns at each.
  const bool is_cold = job.l2.start() == L2Start::Cold && job.begin == Cycles(0);
  cold_fetch_ =
      is_cold && !seats_.empty() ? (seats_.back().cores.front().ai_core + 1) * chip_.launch.cold_fetch : Cycles(0);
  next_block_ = finished_blocks_ = 0;
  next_start_ = first_start;
  last_finish_ = last_start_ = Cause(first_start);
  alarm_.set(first_start);

  std::vector<CoreId> used;
  for (const Seat& seat : seats_) used.insert(used.end(), seat.cores.begin(), seat.cores.end());
  return used;
}

// Every seat gets a block before any gets its second. Among seats that come free in the same cycle, the lowest takes
// the lowest block.
void Dispatcher::start_blocks() {
  std::optional<Cycles> next;
  for (Seat& seat : seats_) {
    if (seat.running != 0 || !has_more() || (seat.has_code && next_block_ < std::ssize(seats_))) continue;
    if (const Cycles ready = std::max(seat.free_at, next_start_); ready <= clock_.now()) {
      start_block(seat);
    } else {
      next = std::min(next.value_or(ready), ready);
    }
  }
  if (next) alarm_.set(std::max(*next, next_start_));
}

void Dispatcher::start_block(Seat& seat) {
  static constexpr Label kNextBlock{.name = "block dispatch", .figure = "launch.block_dispatch_cycles"},
      kNextCore{.name = "block dispatch", .figure = "launch.core_interval_cycles"},
      kColdFetch{.name = "first fetch of the code", .figure = "launch.cold_fetch_cycles"};
  const auto lane = static_cast<uint16_t>(lane_of(seat.cores.front(), isa::Pipe::Scalar));
  const bool waited_for_seat = seat.free_at > next_start_;
  last_start_ = (waited_for_seat ? seat.finished : last_start_)
                    .then({waited_for_seat ? &kNextBlock : &kNextCore, lane, Activity::Kind::Dispatch}, clock_.now());
  const bool fetches = !std::exchange(seat.has_code, true) && cold_fetch_ > Cycles(0);
  const Cause ready = fetches
                          ? last_start_.then({&kColdFetch, lane, Activity::Kind::Dispatch}, clock_.now() + cold_fetch_)
                          : last_start_;
  seat.running = seat.cores.size();
  for (const CoreId id : seat.cores) {
    const bool is_cube = id.kind() == isa::CoreKind::Cube;
    const bool is_paired = !is_cube && seat.cores.size() > 1;
    const isa::CoreRegisters registers{.block_idx = next_block_,
                                       .block_num = job_->blocks,
                                       .subblock_id = is_paired ? id.part - 1 : 0,
                                       .subblock_dim = is_paired ? job_->vectors_per_cube : 1,
                                       .core_id = is_cube ? id.ai_core : chip_.cores + 2 * id.ai_core + id.part - 1,
                                       .ai_core = id.ai_core,
                                       .core_kind = id.kind(),
                                       .architecture = chip_.architecture,
                                       .vectors_per_cube = job_->vectors_per_cube};
    core(id).start_block(job_->kernel, registers, ready, [this, &seat, id] { on_core_finished(seat, id); });
  }
  ++next_block_;
  next_start_ = clock_.now() + std::ssize(seat.cores) * chip_.launch.core_interval;
}

void Dispatcher::on_core_finished(Seat& seat, CoreId id) {
  // If cores finish in one cycle, the lowest counts, whichever is simulated first.
  const Cycles now = clock_.now();
  const Cause finished = core(id).drained().until(now);
  if (now > seat.finished.time() || id < seat.last_core) {
    seat.finished = finished;
    seat.last_core = id;
  }
  if (now > last_finish_.time() || id < last_core_) {
    last_finish_ = finished;
    last_core_ = id;
  }
  if (--seat.running != 0) return;
  ++finished_blocks_;
  seat.free_at = now + chip_.launch.block_dispatch;
  if (has_more()) alarm_.set(std::max(seat.free_at, next_start_));
}

}  // namespace ascsim::models

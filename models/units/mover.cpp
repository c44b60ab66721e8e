#include "models/units/mover.hpp"

#include <algorithm>

namespace ascsim::models {

void Mover::set_up() {
  const isa::MoveWork& move = work();
  const auto& path = chip_.paths[isa::index_of(move.path)];
  // Each load into L0 of one call is set up while the one before it runs.
  const bool feeds_cube =
      move.path == isa::Path::L1ToL0a || move.path == isa::Path::L1ToL0b || move.path == isa::Path::L1ToScales;
  now_ += (feeds_cube ? 1 : move.instructions) * path.setup;
  if (running_.instruction->slots > 1) free_slots_by(now_ + whole_cycles(move.bytes.real() / path.bytes_per_cycle));
  has_opened_ = false;
  if (!crosses_global_memory(move.path)) return;

  Transfer transfer{*std::ranges::find(running_.part().footprint, isa::Space::Gm, &isa::Region::space), move,
                    running_.bypasses_l2};
  running_.bind(transfer.region);
  open(transfer);
}

void Mover::open(const Transfer& transfer) {
  has_opened_ = true;
  global_memory->open(lane_, transfer);
}

void Mover::start_carrying(Bytes bytes, double bytes_per_cycle) {
  is_in_global_memory_ = bytes > Bytes(0) && has_opened_;
  if (is_in_global_memory_) {
    global_memory->carry(lane_, now_, bytes, bytes_per_cycle, *this);
  } else if (bytes > Bytes(0)) {
    now_ += whole_cycles(bytes.real() / bytes_per_cycle);
  }
}

std::optional<Limit> Mover::carried() {
  if (!is_in_global_memory_) return Limit::Own;
  const GlobalMemoryIf::Progress* progress = global_memory->progress(lane_);
  if (progress == nullptr) return std::nullopt;
  if (progress->limit != Limit::Own) {
    free_.last_until(now_);
    free_.go_on(doing(Activity::Kind::Pipe, progress->limit), now_);
  }
  now_ = progress->end;
  return progress->limit;
}

void Mover::end_limit(Limit limit) {
  if (limit == Limit::Own) return;
  free_.last_until(now_);
  free_.go_on(doing(), now_);
}

Pipe::Occupancy Mover::end_move() {
  if (!has_opened_) return {now_, now_};
  const GlobalMemoryIf::Progress& progress = *global_memory->progress(lane_);
  log->write(record::Transferred{lane_, progress.traffic});
  return {now_, now_ + progress.latency};
}

}  // namespace ascsim::models

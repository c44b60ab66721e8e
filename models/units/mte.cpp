#include "models/units/mte.hpp"

#include <algorithm>

namespace ascsim::models {

std::optional<Pipe::Occupancy> Mte::begin_work() {
  const isa::MoveWork& move = work();
  const double rate =
      move.makes_fractals ? chip_.fractalising_bytes_per_cycle : chip_.paths[isa::index_of(move.path)].bytes_per_cycle;
  set_up();

  side_in_l1_.reset();
  const isa::Footprint& footprint = running_.part().footprint;
  const auto in_l1 = std::ranges::find(footprint, isa::Space::L1, &isa::Region::space);
  if (in_l1 != footprint.end() && (move.path == isa::Path::GmToL1 || pipe() == isa::Pipe::Mte1)) {
    std::optional<Instruction::Cost>& least = running_.instruction->cost;
    if (!least) least = {Cycles(static_cast<int64_t>(move.bytes.real() / rate)), in_l1->extent()};
    side_in_l1_ = pipe() == isa::Pipe::Mte1 ? L1If::Side::Reader : L1If::Side::Writer;
    l1->begin_use(*side_in_l1_, least->extent, now_, now_ + least->cycles);
  }
  start_carrying(move.bytes, rate);
  has_carried_ = false;
  return go_on();
}

std::optional<Pipe::Occupancy> Mte::go_on() {
  if (!has_carried_) {
    const std::optional<Limit> limit = carried();
    if (!limit) return std::nullopt;
    has_carried_ = true;
    end_limit(*limit);
    if (side_in_l1_) l1->end_use(*side_in_l1_, now_);
  }
  if (side_in_l1_ != L1If::Side::Reader) return end_move();

  // The time for which a load wrote to the same bank meanwhile is paid for at the end.
  const std::optional<Cycles> lost = l1->lost_by_reader();
  if (!lost) {
    wake_at(now_);
    return std::nullopt;
  }
  now_ += *lost;
  return end_move();
}

}  // namespace ascsim::models

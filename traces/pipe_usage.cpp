#include "traces/pipe_usage.hpp"

namespace ascsim::traces {
namespace {

using models::EventKind;
using models::Stall;

std::string_view stall_reason(const models::Event& event) {
  constexpr std::array<std::string_view, isa::kPipeCount> kFlagFrom = {
      "flag_from_scalar", "flag_from_vector", "flag_from_cube",   "flag_from_mte1",
      "flag_from_mte2",   "flag_from_mte3",   "flag_from_fixpipe"};
  switch (event.stall) {
    case Stall::Flag: return kFlagFrom[isa::index_of(isa::pipe_from_cce(event.sync.peer).value_or(isa::Pipe::Scalar))];
    case Stall::FlagStillSet: return "flag_still_set";
    case Stall::Barrier: return "barrier";
    case Stall::CrossCore: return "cross_core";
    case Stall::QueueFull: return "queue_full";
    case Stall::UnitFlag: return "unit_flag";
    case Stall::Mutex: return "mutex";
    case Stall::None: break;
  }
  return {};
}

}  // namespace

void PipeUsage::on_event(const models::Event& event) {
  const size_t kind = isa::index_of(event.id.core.kind());
  if (event.kind == EventKind::Block) {
    cores_[kind].insert(event.id.core);
    in_blocks_[kind] += event.end - event.begin;
    return;
  }
  PipeTotals& totals = totals_[kind][isa::index_of(event.id.pipe)];
  if (event.kind == EventKind::Work || event.kind == EventKind::Issue) totals.busy += event.end - event.begin;
  if (event.kind == EventKind::Work || event.kind == EventKind::Sync) ++instructions_;
  flops_ += event.flops;
  bytes_[isa::index_of(event.path)] += event.bytes;
  traffic_ += event.traffic;
  if (event.stalled > Cycles(0)) totals.stalls[stall_reason(event)] += event.stalled;
}

}  // namespace ascsim::traces

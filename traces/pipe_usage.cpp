#include "traces/pipe_usage.hpp"

#include <algorithm>
#include <bit>

#include "isa/machine/part.hpp"
#include "isa/machine/values/small_formats.hpp"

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

PipeTotals& PipeTotals::operator+=(const PipeTotals& other) {
  busy += other.busy;
  bytes += other.bytes;
  for (const auto& [reason, cycles] : other.stalls) stalls[reason] += cycles;
  return *this;
}

void PipeUsage::on_event(const models::Event& event) {
  const size_t index = event.id.core.index();
  if (index >= by_index_.size()) by_index_.resize(index + 1);
  if (by_index_[index] == nullptr) by_index_[index] = &cores_[event.id.core];
  CoreTotals& core = *by_index_[index];
  if (event.kind == EventKind::Block) {
    if (core.blocks++ == 0) std::tie(core.first_block, core.start) = std::tie(event.block, event.begin);
    core.end = event.end;
    core.in_blocks += event.end - event.begin;
    return;
  }
  PipeTotals& totals = core.pipes[isa::index_of(event.id.pipe)];
  if (event.kind == EventKind::Work || event.kind == EventKind::Issue) totals.busy += event.end - event.begin;
  if (event.kind == EventKind::QueueFull) totals.busy += event.end - event.begin - event.stalled;
  if (event.kind == EventKind::Work || event.kind == EventKind::Sync) ++instructions_;
  if (event.flops > 0) {
    const auto width = static_cast<uint64_t>(element_bits(std::get<isa::CubeWork>(event.part->work).input) / 4);
    flops_[static_cast<size_t>(std::countr_zero(width))] += event.flops;
  }
  if (event.kind == EventKind::Work) {
    totals.bytes += event.bytes;
    bytes_[isa::index_of(event.path)] += event.bytes;
    traffic_ += event.traffic;
  }
  if (event.stalled == Cycles(0)) return;
  const std::string_view reason = stall_reason(event);
  const auto known =
      std::ranges::find_if(totals.stalls, [&](const auto& stall) { return stall.first.begin() == reason.begin(); });
  (known != totals.stalls.end() ? known->second : totals.stalls[reason]) += event.stalled;
  if (event.stall == Stall::QueueFull && event.waker)
    core.held_by_queue[isa::index_of(event.waker->pipe)] += event.stalled;
  if (event.stall == Stall::CrossCore && event.id.pipe == isa::Pipe::Scalar)
    core.scalar_waits_by_cross_core_id[event.sync.id] += event.stalled;
}

PipeTotals PipeUsage::totals(isa::CoreKind kind, isa::Pipe pipe) const {
  PipeTotals sum;
  for (const auto& [id, core] : cores_) {
    if (id.kind() == kind) sum += core.pipes[isa::index_of(pipe)];
  }
  return sum;
}

int64_t PipeUsage::cores_that_ran(isa::CoreKind kind) const {
  return std::ranges::count_if(cores_, [&](const auto& core) { return core.first.kind() == kind; });
}

Cycles PipeUsage::time_in_blocks(isa::CoreKind kind) const {
  Cycles sum;
  for (const auto& [id, core] : cores_) {
    if (id.kind() == kind) sum += core.in_blocks;
  }
  return sum;
}

}  // namespace ascsim::traces

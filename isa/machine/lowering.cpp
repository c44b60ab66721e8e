#include "isa/machine/lowering.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "ascsim/machine/registers.hpp"
#include "isa/machine/call_tiles.hpp"

namespace ascsim::isa {
namespace {

constexpr int64_t kWordBits = 64;

uint64_t low_bits(int64_t count) {
  return count <= 0 ? 0 : count >= kWordBits ? ~uint64_t{0} : (uint64_t{1} << count) - 1;
}

}  // namespace

Lowering::Lowering(Architecture architecture, const Configuration& configuration, std::span<const TileOperand> tiles,
                   CatchUp catch_up)
    : architecture_(architecture),
      configuration_(configuration),
      tiles_(tiles.begin(), tiles.end()),
      catch_up_(std::move(catch_up)) {}

void Lowering::add(std::string_view name, Plan plan, Values values) {
  if (!open_.empty() && open_.front().plan.pipe != plan.pipe) close_parts();
  if (outcome_.first_name.empty()) outcome_.first_name = name;
  if (auto* vector = std::get_if<VectorWork>(&plan.work); vector != nullptr && makes_vector_functions()) {
    name = kVectorFunction;
    vector->ends_with_barrier = true;
  }
  note_accesses(plan);
  open_.push_back({name, std::move(plan), std::move(values)});
}

// An instruction reads before it writes. Where its repeats get in each other's way, it reports that itself.
void Lowering::note_accesses(Plan& plan) {
  for (const bool reads : {true, false}) {
    for (Region& region : plan.footprint) {
      if (region.tile == 0 || region.empty() || (region.access == Access::Read) != reads) continue;
      if (region.tile == kHiddenTile && region.role == Role::Operand)
        region.role = reads ? Role::OwnResult : Role::HiddenScratch;
      // What a tmp tile held before the call is no input, even where an instruction reads it along.
      if (reads && region.role == Role::Operand && is_scratch(tiles_, region.tile)) region.role = Role::OwnResult;
      watch_ ? watch_(plan.pipe, region) : accesses_.push_back(region);
    }
  }
}

void Lowering::close_parts() {
  if (open_.empty()) return;
  for (SharedPart& part : join_into_parts(open_, tiles_))
    outcome_.steps.push_back({std::move(part), std::exchange(outcome_.last_register_writes, 0)});
  open_.clear();
}

int64_t Lowering::field(int64_t value, int bits, std::string_view name) {
  const auto kept = static_cast<int64_t>(static_cast<uint64_t>(value) & low_bits(bits));
  const auto is_of_this_field = [&](const Problem& problem) {
    return problem.text.starts_with(fmt::format("needs a {} of", name));
  };
  if (kept != value && std::ranges::none_of(outcome_.problems, is_of_this_field)) {
    report(Problem::Kind::Harmful,
           fmt::format("needs a {} of {}, but the instruction has {} bits for it; a board takes it as {}, and so does "
                       "this run",
                       name, value, bits, kept),
           fmt::format("keep it from 0 to {}, if need be by splitting the call", low_bits(bits)));
  }
  return kept;
}

VectorMask Lowering::mask_for(int64_t lanes) {
  const VectorMask mask{(*this)[Register::MaskHigh], (*this)[Register::MaskLow], (*this)[control::kMaskCounts] != 0};
  if (tiles_.empty()) return mask;

  const std::string fix = "call set_mask_norm() and set_vector_mask(-1, -1) before it";
  const bool is_full = (~mask.low & low_bits(lanes)) == 0 && (~mask.high & low_bits(lanes - kWordBits)) == 0;
  if (mask.counts && !has_set_mode_) {
    if (static_cast<uint32_t>(mask.low) > kUbBytesOnA2A3) {
      throw OperandError(OperandError::Kind::Operand,
                         "it finds the vector mask left in count mode, and so covers more than UB; a board faults",
                         fix);
    }
    report(Problem::Kind::Harmful,
           "finds the vector mask left in count mode, so it covers other elements than its tiles', as on a board", fix);
  } else if (!mask.counts && !has_set_mask_ && !is_full) {
    report(Problem::Kind::Harmful,
           fmt::format("finds the vector mask left at {:#x}, {:#x}, so it skips elements of its tiles, as on a board",
                       mask.high, mask.low),
           fix);
  }
  return mask;
}

uint64_t Lowering::operator[](const BitField& of_control) const { return of_control.of((*this)[Register::Control]); }

void Lowering::write(Register which, uint64_t value, uint64_t bits) {
  configuration_[which] = (configuration_[which] & ~bits) | (value & bits);
  ++outcome_.last_register_writes;
}

void Lowering::write(const BitField& of_control, uint64_t value) {
  write(Register::Control, of_control.holding(value), of_control.mask());
}

void Lowering::set_mask(uint64_t high, uint64_t low) {
  configuration_[Register::MaskHigh] = high;
  write(Register::MaskLow, low);
  has_set_mask_ = true;
}

void Lowering::set_mask_to_first(int64_t lanes) { set_mask(low_bits(lanes - kWordBits), low_bits(lanes)); }

void Lowering::set_count_mode(bool counts) {
  write(control::kMaskCounts, counts ? 1 : 0);
  has_set_mode_ = true;
}

void Lowering::barrier(Pipe pipe) {
  if (pipe == Pipe::Vector && on_a5()) return;
  if (pipe == Pipe::Vector && !open_.empty() && open_.front().plan.pipe == pipe) return add({}, {pipe}, nullptr);
  synchronise({SyncKind::Barrier, cce_number_of(pipe), cce_number_of(pipe)});
}

void Lowering::set_flag(Pipe from, Pipe to, int id) {
  synchronise({SyncKind::SetFlag, cce_number_of(from), cce_number_of(to), id});
}

void Lowering::wait_flag(Pipe from, Pipe to, int id) {
  synchronise({SyncKind::WaitFlag, cce_number_of(to), cce_number_of(from), id});
}

void Lowering::hand_over(Pipe from, Pipe to, int id) {
  set_flag(from, to, id);
  wait_flag(from, to, id);
}

void Lowering::synchronise(const Sync& sync) {
  close_parts();
  outcome_.steps.push_back({sync, std::exchange(outcome_.last_register_writes, 0)});
}

uint64_t Lowering::read(const Address& address, int64_t bytes, uint64_t if_unknown) {
  Region element = run_at(address, Access::Read, bytes);
  element.alignment = bytes;
  const ScalarWork work{.route = address.space == Space::Gm ? ScalarRoute::Cache : ScalarRoute::Direct};
  add("load", {Pipe::Scalar, {element}, work}, [address, bytes](const CoreMemory& memory) {
    if (memory.result == nullptr) return;
    std::memset(memory.result, 0, sizeof(uint64_t));
    std::memcpy(memory.result, memory.at(address), static_cast<size_t>(bytes));
  });
  close_parts();
  outcome_.is_steered = true;
  if (catch_up_) catch_up_(std::exchange(outcome_.steps, {}), &if_unknown);
  return if_unknown;
}

void Lowering::may_touch(Pipe pipe, const Region& region) {
  Plan& plan = outcome_.reach.emplace_back(Plan{pipe, {region}});
  plan.footprint[0].role = Role::Indexed;
  if (pipe == Pipe::Vector) plan.work.emplace<VectorWork>();
}

void Lowering::report(Problem problem) {
  if (std::ranges::find(outcome_.problems, problem.text, &Problem::text) == outcome_.problems.end())
    outcome_.problems.push_back(std::move(problem));
}

void Lowering::begin_library_call(std::string_view name, Watch watch) {
  outcome_.first_name = name;
  watch_ = std::move(watch);
}

void Lowering::with_predicate(const VectorMask& mask, const std::function<void()>& body) {
  const Configuration before = configuration_;
  configuration_[Register::MaskHigh] = mask.high;
  configuration_[Register::MaskLow] = mask.low;
  uint64_t& modes = configuration_[Register::Control];
  modes = (modes & ~control::kMaskCounts.mask()) | control::kMaskCounts.holding(mask.counts ? 1 : 0);
  body();
  configuration_ = before;
}

Address Lowering::scratch(const TileOperand& tmp) {
  if (tmp.number != 0) tiles_[tmp.number - 1].is_scratch = true;
  return {tmp.address, tmp.space, tmp.owner, tmp.number};
}

Address Lowering::hidden_scratch(int64_t offset) { return {.offset = offset, .tile = kHiddenTile}; }

Lowering::Outcome Lowering::finish() {
  close_parts();
  // Made-up answers to read() may make up a fault too, but those of the run itself do not.
  if (catch_up_ || !outcome_.is_steered) check_tiles(tiles_, accesses_, outcome_.problems);
  return std::move(outcome_);
}

}  // namespace ascsim::isa

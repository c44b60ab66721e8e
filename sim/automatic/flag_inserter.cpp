#include "sim/automatic/flag_inserter.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "ascsim/cce.hpp"
#include "ascsim/machine/reorder.hpp"
#include "isa/errors.hpp"
#include "isa/machine/problem.hpp"
#include "models/sync/sync_rules.hpp"

namespace ascsim::sim {
namespace {

using isa::Pipe;
using isa::SyncKind;

// Far more than the queues of the pipes hold, so an instruction that is older has finished anyway.
constexpr size_t kCallsHeld = 512;

Call inserted(SyncKind kind, int pipe, int peer, int id, CallOrigin origin) {
  origin.site.is_direct = false;
  return {isa::Sync{kind, pipe, peer, id, isa::Sync::kInserted, origin.site}, origin};
}

SourceLine line_of(const CallOrigin& origin) { return {origin.site.file, origin.site.line}; }

bool stays_within_core(SyncKind kind) {
  return kind <= SyncKind::Barrier || kind == SyncKind::GetBuffer || kind == SyncKind::ReleaseBuffer;
}

}  // namespace

void FlagInserter::add(const Call& call) {
  if (const auto* sync = std::get_if<isa::Sync>(&call.what)) return add_sync(call, *sync);
  const auto& invocation = std::get<isa::Invocation>(call.what);
  if (&invocation.definition() == isa::ops::address_list_load.untyped) {
    throw RequestError(
        fmt::format("{}:{}: flags cannot be inserted after vld_va_reg, as only the run shows its addresses; "
                    "use set_va_reg_sb, or write the flags by hand",
                    call.origin.site.file, call.origin.site.line));
  }
  add_instruction(call, *forms_.next(invocation), invocation.global());
}

std::optional<Call> FlagInserter::next(bool is_awaited) {
  if (due_.empty()) {
    if (held_.size() <= (is_awaited ? 0 : kCallsHeld)) return std::nullopt;
    const Held& first = held_.front();
    for (size_t pipe = 0; pipe < first.pipes.size(); ++pipe) {
      if (first.pipes[pipe]) last_issued_[pipe] = first.source;
    }
    due_.push_back(first.call);
    due_.insert(due_.end(), first.sets.begin(), first.sets.end());
    held_.pop_front();
  }
  std::optional<Call> call = due_.front();
  due_.pop_front();
  return call;
}

// What lies out of bounds is the scalar unit's to report.
std::vector<isa::Plan> FlagInserter::plans_within_reach(const isa::Form& form, int64_t global) const {
  const auto is_out_of_reach = [&](const isa::Region& region) {
    const int64_t end =
        region.space == isa::Space::Gm ? int64_t{1} << 48 : chip_.capacity[isa::index_of(region.space)].count();
    return region.empty() || region.role == isa::Role::PastTile || region.extent().first < 0 ||
           region.extent().end > end;
  };
  std::vector<isa::Plan> plans;
  for (const isa::Plan* plan : form.plans()) {
    if (!has_pipe(core_, plan->pipe)) continue;
    isa::Footprint& footprint = plans.emplace_back(*plan).footprint;
    for (isa::Region& region : footprint) region.move_by(region.space == isa::Space::Gm ? global : 0);
    footprint.erase(std::remove_if(footprint.begin(), footprint.end(), is_out_of_reach), footprint.end());
  }
  return plans;
}

// A call orders its own parts. Flags can only go before and after all of them.
void FlagInserter::add_instruction(const Call& call, const isa::Form& form, int64_t global) {
  const std::vector<isa::Plan> plans = plans_within_reach(form, global);
  std::vector<Touch> touches;
  for (const isa::Plan& plan : plans) {
    const auto* vector = std::get_if<isa::VectorWork>(&plan.work);
    touches.push_back({.stamp = {Strand::of({}, plan.pipe)},
                       .id = {.pipe = plan.pipe},
                       .name = form.name,
                       .repeats_so_far = vector_repeats_ += vector == nullptr ? 0 : vector->repeats(),
                       .sweep = vector == nullptr ? 0 : vector->closing_repeats,
                       .has_unit_flag = plan.unit_flag != isa::UnitFlag::Off});
    order_before(plan, touches.back(), call.origin);
  }
  for (const isa::Plan& plan : plans) {
    const auto* vector = std::get_if<isa::VectorWork>(&plan.work);
    if (vector != nullptr && vector->inner_barriers > 0) pass_barrier(plan.pipe);
  }
  // What the scalar unit knows, every pipe knows.
  const bool has_one_pipe =
      !plans.empty() && std::ranges::count(plans, plans[0].pipe, &isa::Plan::pipe) == std::ssize(plans);
  hold(call, has_one_pipe ? plans[0].pipe : Pipe::Scalar);
  for (const isa::Plan& plan : plans) held_.back().pipes.set(isa::index_of(plan.pipe));
  for (size_t i = 0; i < plans.size(); ++i) note_work(plans[i], touches[i]);
  const auto* vector = plans.empty() ? nullptr : std::get_if<isa::VectorWork>(&plans.back().work);
  if (vector != nullptr && vector->ends_with_barrier) pass_barrier(Pipe::Vector);
}

void FlagInserter::order_before(const isa::Plan& plan, const Touch& touch, const CallOrigin& origin) {
  Positions needed = conflicts_of(plan, touch);
  if (std::ranges::any_of(plan.footprint, [&](const auto& region) { return is_seen_by_others(region); })) {
    Positions kept = kept_before(plan.pipe).waits;
    if (plan.pipe == Pipe::Scalar) kept.join(kept_before(plan.pipe).accesses);  // its word may be a signal
    kept[plan.pipe] = 0;
    needed.join(kept);
  }
  order(needed, plan.pipe, origin);
}

void FlagInserter::note_work(const isa::Plan& plan, Touch touch) {
  touch.stamp.count = latest_[plan.pipe] = position_;
  for (const isa::Region& region : plan.footprint) {
    touch.precedes_barrier = region.precedes_barrier;
    RegionTable& table = table_of(region);
    table.record(table.entry(region, use_of(region)), touch);
    if (is_seen_by_others(region)) kept_.note_access(plan.pipe, position_);
  }
}

void FlagInserter::add_sync(const Call& call, const isa::Sync& sync) {
  // What does not exist goes on to the scalar unit, to be reported.
  if (models::check_sync(sync, core_, chip_.architecture)) return hold(call, Pipe::Scalar);
  const std::optional<Pipe> named = isa::pipe_from_cce(sync.pipe);
  const Pipe pipe = named.value_or(Pipe::Scalar);
  if (stays_within_core(sync.kind)) {
    if (own_ == OwnFlags::Dropped) {
      ++log_.dropped_syncs;
      return kept_.note_sync(sync);
    }
    if (sync.kind == SyncKind::Barrier) pass_barrier(named);
    return hold(call, pipe);
  }

  const bool waits = sync.kind == SyncKind::WaitCores || sync.kind == SyncKind::WaitIntraBlock;
  if (!waits) {
    Positions needed = kept_before(pipe).accesses;
    if (own_ == OwnFlags::Dropped) needed.join(kept_before(pipe).waits);
    needed[pipe] = 0;  // a signal follows its own pipe's work
    order(needed, pipe, call.origin);
  }
  hold(call, pipe);
  if (waits && pipe != Pipe::Scalar) kept_.note_wait(pipe, position_);
}

Positions FlagInserter::conflicts_of(const isa::Plan& plan, const Touch& touch) {
  Positions needed;
  for (const isa::Region& region : plan.footprint) {
    RegionTable& table = table_of(region);
    for (const TouchedRegion* rival : table.rivals_of(table.entry(region, use_of(region)))) {
      for (const Touch& earlier : rival->touches) {
        const Pipe from = earlier.id.pipe;
        if (earlier.stamp.count <= std::max(known(plan.pipe)[from], needed[from])) continue;
        const bool is_ordered =
            from == plan.pipe ? hazard_within_pipe(*rival, earlier, plan.work, region, touch, chip_) != Hazard::Real
                              : region.space == isa::Space::L0c && earlier.has_unit_flag && touch.has_unit_flag;
        if (!is_ordered) needed[from] = earlier.stamp.count;
      }
    }
  }
  return needed;
}

bool FlagInserter::is_seen_by_others(const isa::Region& region) const {
  const bool is_shared = region.owner != isa::Owner::Issuer || std::ranges::any_of(shared_, [&](const auto& shared) {
                           return shared.first == region.space && shared.second.first < region.extent().end &&
                                  region.extent().first < shared.second.end;
                         });
  if (is_shared || own_ == OwnFlags::Kept) return is_shared;
  const bool partners_reach = is_mixed_ && chip_.architecture == isa::Architecture::A5;
  return region.space == isa::Space::Gm ||
         (partners_reach && (region.space == isa::Space::Ub || region.space == isa::Space::L1));
}

const KeptOrder::Earlier& FlagInserter::kept_before(Pipe pipe) const {
  return own_ == OwnFlags::Dropped && shared_.empty() ? kept_.ordered_before(pipe) : kept_.all();
}

// The latest first, as its flag may imply the others.
void FlagInserter::order(Positions needed, Pipe pipe, const CallOrigin& origin) {
  std::array sources = isa::kPipes;
  std::ranges::sort(sources, std::greater(), [&](Pipe from) { return from == pipe ? 0 : needed[from]; });
  for (const Pipe from : sources) {
    if (from == pipe || needed[from] <= known(pipe)[from]) continue;
    ++log_.inserted[{line_of(origin), line_of(source_at(needed[from], from).origin), from, pipe}];
    if (models::has_flags_between(core_, from, pipe)) {
      add_flag(from, needed[from], pipe, origin);
    } else {
      add_barrier(PIPE_ALL, origin);
    }
  }
  if (needed[pipe] <= known(pipe)[pipe]) return;
  ++log_.inserted[{line_of(origin), line_of(source_at(needed[pipe], pipe).origin), pipe, pipe}];
  add_barrier(isa::cce_number_of(pipe), origin);
}

// An id is set again only after its last wait, so every wait is for an earlier call, and none can hang.
void FlagInserter::add_flag(Pipe from, int64_t position, Pipe to, const CallOrigin& origin) {
  FlagPair& pair = pairs_[isa::index_of(from)][isa::index_of(to)];
  const auto turn = static_cast<size_t>(pair.used++ % models::kFlagIds);
  const int id = models::kFlagIds + static_cast<int>(turn);
  const Source source = source_at(position, from);
  const Call set = inserted(SyncKind::SetFlag, isa::cce_number_of(from), isa::cce_number_of(to), id, source.origin);
  if (Held* before = held_at(std::max(position, pair.awaited_at[turn]))) {
    before->sets.push_back(set);
  } else {
    due_.push_back(set);
  }

  Positions complete = source.known;
  complete[from] = source.position;
  learn(to, complete);
  hold(inserted(SyncKind::WaitFlag, isa::cce_number_of(to), isa::cce_number_of(from), id, origin), to);
  pair.awaited_at[turn] = position_;
}

void FlagInserter::add_barrier(int cce_pipe, const CallOrigin& origin) {
  const std::optional<Pipe> pipe = isa::pipe_from_cce(cce_pipe);
  pass_barrier(pipe);
  hold(inserted(SyncKind::Barrier, cce_pipe, cce_pipe, 0, origin), pipe.value_or(Pipe::Scalar));
}

void FlagInserter::pass_barrier(std::optional<Pipe> pipe) {
  if (pipe) {
    known(*pipe)[*pipe] = std::max(known(*pipe)[*pipe], latest_[*pipe]);
  } else {
    Positions all;
    all.of.fill(position_);
    learn(Pipe::Scalar, all);
  }
}

// What the scalar unit has waited for comes before all that it issues afterwards.
void FlagInserter::learn(Pipe pipe, const Positions& complete) {
  for (const Pipe other : isa::kPipes) {
    if (other == pipe || pipe == Pipe::Scalar) known(other).join(complete);
  }
}

void FlagInserter::hold(const Call& call, Pipe pipe) {
  held_.push_back({call, uint64_t{1} << isa::index_of(pipe), {++position_, call.origin, known(pipe)}});
}

RegionTable& FlagInserter::table_of(const isa::Region& region) { return tables_[{region.space, region.owner}]; }

FlagInserter::Held* FlagInserter::held_at(int64_t position) {
  const int64_t from_back = position_ - position;
  return from_back < std::ssize(held_) ? &held_[held_.size() - 1 - static_cast<size_t>(from_back)] : nullptr;
}

// A flag that comes too late to follow its instruction follows all that the pipe has been given.
const FlagInserter::Source& FlagInserter::source_at(int64_t position, Pipe pipe) {
  const Held* held = held_at(position);
  return held != nullptr ? held->source : last_issued_[isa::index_of(pipe)];
}

}  // namespace ascsim::sim

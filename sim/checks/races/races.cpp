#include "sim/checks/races/races.hpp"

#include <algorithm>
#include <cstring>

#include "isa/machine/problem.hpp"

namespace ascsim::sim {
namespace {

using isa::Region;
using isa::ScalarRoute;

// A write of up to so much may be a signal to a core that polls it.
constexpr isa::Bytes kLargestSignal(512);

constexpr int64_t kEveryLine = -1;

bool may_be_signal(const Region& region) { return region.space == isa::Space::Gm && region.bytes() <= kLargestSignal; }

const isa::ScalarWork* scalar_work(const Operation& operation) {
  return std::get_if<isa::ScalarWork>(&operation.part->work);
}

bool is_scalar_read_of_global_memory(const Touch& touch, const isa::Region& region) {
  return touch.id.pipe == isa::Pipe::Scalar && region.space == isa::Space::Gm && region.access == isa::Access::Read;
}

// A call that carries what the scalar unit has read cannot be issued before that read is over.
bool was_handed_on(const TouchedRegion& entry, const Touch& earlier, const Operation& later) {
  return entry.use == Use::Read && entry.region.space != isa::Space::Gm && earlier.id.pipe == isa::Pipe::Scalar &&
         earlier.id.core == later.event.id.core && earlier.id.sequence < later.scalar_reads_done;
}

Stamp issue_stamp(const models::EventId& id) {
  return {Strand::of_issue(id.core), static_cast<int64_t>(id.sequence) + 1};
}

Race::Cause cause_of(const TouchedRegion& earlier, const Touch& touch, Use use, const VectorClock& known) {
  if (known.covers(touch.stamp)) return Race::Cause::Stale;
  // A store through the cache has the stamp of its flush, which may have come too late, or not yet.
  const Stamp issued = issue_stamp(touch.id);
  const bool is_ordered = touch.stamp.strand == issued.strand && known.covers(issued);
  if (earlier.use == Use::WriteBack || use == Use::WriteBack) return Race::Cause::SharedLine;
  return is_ordered ? Race::Cause::Unflushed : Race::Cause::Unordered;
}

}  // namespace

Races::Races(const models::ChipSpec& chip, bool is_mixed, Order& order, Redundancy& redundancy, Polls& polls)
    : chip_(chip),
      is_mixed_(is_mixed),
      order_(order),
      redundancy_(redundancy),
      polls_(polls),
      cores_(static_cast<size_t>(chip.cores) * models::kCoresPerAiCore) {}

Races::Core& Races::core_of(models::CoreId id) {
  std::unique_ptr<Core>& core = cores_[id.index()];
  if (!core) core = std::make_unique<Core>();
  return *core;
}

void Races::on_work(const Operation& operation) {
  const models::EventId& id = operation.event.id;
  const isa::ScalarWork* scalar = scalar_work(operation);
  if (scalar != nullptr && scalar->route == ScalarRoute::FlushAll) {
    core_of(id.core).last_flushed = kEveryLine;
    core_of(id.core).cache.flush_all(issue_stamp(id), order_.share(id));
  } else if (scalar != nullptr && scalar->route == ScalarRoute::FlushLine) {
    core_of(id.core).last_flushed = ScalarCache::line_of(operation.global);
    core_of(id.core).cache.flush(operation.global, issue_stamp(id), order_.share(id));
  }

  ++serial_;
  const Touch touch = touch_of(operation);
  list_accesses(operation);
  for (const Access& access : accesses_) {
    for (const TouchedRegion* rival : access.entry->rivals) {
      __builtin_prefetch(&rival->touches);
      __builtin_prefetch(reinterpret_cast<const char*>(&rival->touches) + 64);
    }
  }
  // An instruction does not race with itself, so all are checked before any is recorded.
  for (const Access& access : accesses_) check(operation, access, touch);
  const bool may_poll = scalar != nullptr && scalar->may_poll;
  for (const Access& access : accesses_) {
    // Its rival may come later, when the kernel can no longer be asked what it would have done.
    if ((may_poll || access.follows_flush) && is_scalar_read_of_global_memory(touch, access.region))
      polls_.examine_fresh_read(operation);
    record(access, touch, may_poll);
  }
}

void Races::on_block_end(const models::Event& block) {
  core_of(block.id.core).cache.flush_all(issue_stamp(block.id), order_.share(block.id));
}

Touch Races::touch_of(const Operation& operation) {
  const models::Event& event = operation.event;
  const auto* vector = std::get_if<isa::VectorWork>(&operation.part->work);
  return {.stamp = {Strand::of(event.id.core, event.id.pipe), static_cast<int64_t>(event.id.sequence) + 1},
          .id = event.id,
          .place = event.place,
          .name = event.name,
          .block = event.block,
          .time = std::max(event.started, event.begin),
          .started = event.started,
          .end = std::max(event.end, event.started + models::Cycles(1)),
          .repeats_so_far = core_of(event.id.core).repeats += vector == nullptr ? 0 : vector->repeats(),
          .sweep = vector == nullptr ? 0 : vector->closing_repeats};
}

void Races::list_accesses(const Operation& operation) {
  accesses_.clear();
  for (const Region& region : operation.footprint()) {
    if (region.empty() || region.role == isa::Role::PastTile) continue;
    if (region.role != isa::Role::Indexed) {
      add_access(operation, region);
    } else if (operation.has_values && operation.part->list_indexed) {
      runs_.clear();
      const int64_t origin = region.space == isa::Space::Gm ? operation.global : 0;
      try {
        operation.part->list_indexed(operation.memory_of_call(), runs_);
      } catch (const isa::OperandError&) {  // NOLINT(bugprone-empty-catch): computing the values reports the bad index
      }
      for (const auto& [first, end] : runs_)
        add_access(operation, {region.space, region.access, 1, first + origin, end - first});
    }
  }
}

void Races::add_access(const Operation& operation, const Region& region) {
  const models::CoreId core = operation.event.id.core;
  if (region.space != isa::Space::Gm) {
    const int part = region.owner == isa::Owner::Issuer ? core.part : static_cast<int>(region.owner);
    RegionTable& buffer = core_of({core.ai_core, part}).buffers[isa::index_of(region.space)];
    accesses_.push_back({&buffer, &buffer.entry(region, use_of(region)), region});
  } else if (const isa::ScalarWork* scalar = scalar_work(operation);
             scalar != nullptr && scalar->route == ScalarRoute::Cache) {
    for (int64_t first = region.base, end = 0; first < region.base + region.burst; first = end) {
      end = std::min(ScalarCache::line_of(first) + ScalarCache::kLineBytes, region.base + region.burst);
      add_cached_access(operation.event, {region.space, region.access, 1, first, end - first});
    }
  } else {
    accesses_.push_back({&global_, &global_.entry(region, use_of(region)), region});
  }
}

void Races::add_cached_access(const models::Event& event, const Region& region) {
  Core& core = core_of(event.id.core);
  ScalarCache::Line& line = core.cache.line(region.base);
  const bool was_cached = line.filled_with != nullptr;
  accesses_.push_back({&global_, &global_.entry(region, use_of(region)), region, &line, was_cached});
  if (region.access != isa::Access::Read) {
    const Region whole{region.space, region.access, 1, ScalarCache::line_of(region.base), ScalarCache::kLineBytes};
    accesses_.push_back({&global_, &global_.entry(whole, Use::WriteBack), whole, &line, was_cached});
  } else if (!was_cached) {
    accesses_.back().follows_flush =
        core.last_flushed == kEveryLine || core.last_flushed == ScalarCache::line_of(region.base);
  }
}

// A block that follows another on its cores finds them drained. Only a kernel that knows its core can count on that.
bool Races::is_ordered_by_blocks(const Touch& earlier, const Touch& later) {
  if (knows_cores_) return true;
  const auto has_polled = [&](int part) {
    return core_of({later.id.core.ai_core, part}).polled_in_block == later.block;
  };
  return earlier.block < later.block && (has_polled(0) || has_polled(1) || has_polled(2));
}

void Races::check(const Operation& operation, const Access& access, const Touch& touch) {
  const VectorClock& now = order_.clock(touch.id);
  const Use use = access.entry->use;
  const isa::ScalarWork* scalar = scalar_work(operation);
  const bool polls = scalar != nullptr && scalar->may_poll;

  for (const TouchedRegion* rival : access.table->rivals_of(*access.entry)) {
    // A cached line holds what was written before it was filled.
    const VectorClock& known = access.was_cached && rival->use != Use::Read ? *access.line->filled_with : now;
    for (const Touch& earlier : rival->touches) {
      const bool follows_block = earlier.block != touch.block && shares_seat(earlier.id.core, touch.id.core);
      if (follows_block && (access.region.space != isa::Space::Gm || is_ordered_by_blocks(earlier, touch))) continue;
      const bool is_ordered = !follows_block && known.covers(earlier.stamp);
      if (is_ordered && known.doubts().empty()) continue;

      const bool shares_pipe = !follows_block && earlier.id.core == touch.id.core && earlier.id.pipe == touch.id.pipe;
      const auto hazard = [&] {
        return shares_pipe ? hazard_within_pipe(*rival, earlier, operation.part->work, access.region, touch, chip_)
                           : Hazard::Real;
      };
      if (is_ordered) {
        for (const auto& [suspect, without] : known.doubts()) {
          if (without.strand != earlier.stamp.strand || without.count >= earlier.stamp.count) continue;
          if (redundancy_.is_open(suspect) && hazard() != Hazard::None)
            redundancy_.note_need(suspect, earlier.id, touch.id);
        }
        continue;
      }
      if (hazard() != Hazard::Real || was_handed_on(*rival, earlier, operation)) continue;

      log_race(operation, access, touch, *rival, earlier);
      if ((use == Use::Read || polls) && earlier.published && may_be_signal(access.region) &&
          (polls || earlier.id.core != touch.id.core)) {
        acquire(touch, *rival, earlier);
      }
    }
  }
}

void Races::log_race(const Operation& operation, const Access& access, const Touch& touch, const TouchedRegion& rival,
                     const Touch& earlier) {
  const Use use = access.entry->use;
  const isa::ScalarWork* scalar = scalar_work(operation);
  const bool may_poll = scalar != nullptr && scalar->may_poll;
  if (may_poll && use != Use::Read) return;  // the atomic add of a software barrier

  Race::Cause cause = cause_of(rival, earlier, use, order_.clock(touch.id));
  if (is_scalar_read_of_global_memory(touch, access.region) && (may_poll || !access.was_cached)) {
    if (std::exchange(last_examined_, serial_) != serial_)
      polls_.examine_racing_read(operation, rival.region.base == access.region.base ? rival.overwritten : std::nullopt);
    const bool polls = polls_.is_polling(touch.place);
    if (polls && !access.was_cached) return;
    if (polls) cause = Race::Cause::StalePoll;
  }
  log_.add({{earlier, rival.region, rival.use}, {touch, access.region, use}, cause}, serial_);
}

// Whoever has seen a value comes after its writer. Where that is a race, it is the only one reported.
void Races::acquire(const Touch& reader, const TouchedRegion& entry, const Touch& write) {
  if (write.stamp.count == ScalarCache::kUnflushed) {
    core_of(write.id.core).cache.write_back(entry.region.base, issue_stamp(write.id), SharedClock(write.published));
  }
  order_.acquire(reader.id, *write.published, write.stamp);
  if (write.block != reader.block) core_of(reader.id.core).polled_in_block = reader.block;
}

void Races::record(const Access& access, Touch touch, bool may_poll) {
  const Use use = access.entry->use;
  // A poll that was reported as stale has seen the write after all.
  if (access.line != nullptr && (!access.was_cached || may_poll)) access.line->filled_with = order_.share(touch.id);
  if (access.region.space == isa::Space::Gm) {
    if (is_scalar_read_of_global_memory(touch, access.region) && polls_.is_polling(touch.place)) return;
    if (touch.id.pipe == isa::Pipe::Scalar && use != Use::Read && access.region.burst <= int64_t{sizeof(uint64_t)}) {
      std::memcpy(&access.entry->overwritten.emplace(), reinterpret_cast<const void*>(access.region.base),
                  static_cast<size_t>(access.region.burst));
    }
    if (touch.id.pipe == isa::Pipe::Scalar) touch.stamp = issue_stamp(touch.id);
    if (use != Use::Read && use != Use::WriteBack && may_be_signal(access.region))
      touch.published = order_.share(touch.id);
  }
  if (access.line != nullptr && use != Use::Read) {
    touch.stamp.count = ScalarCache::kUnflushed;
    if (std::ranges::count(access.line->dirty, access.entry) == 0) access.line->dirty.push_back(access.entry);
  }
  touch.precedes_barrier = access.region.precedes_barrier;
  touch.slip = access.region.slip;
  touch.operand = access.region.tile;
  access.table->record(*access.entry, touch);
}

}  // namespace ascsim::sim

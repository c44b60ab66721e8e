#include "sim/kernel_context/compiler_syncs.hpp"

#include <algorithm>

#include "models/sync/sync_rules.hpp"

namespace ascsim::sim {
namespace {

using isa::Pipe;

// Past this many for a pipe, its oldest accesses are remembered as one.
constexpr size_t kMostAccesses = 48;

}  // namespace

std::vector<SyncTally::Row> SyncTally::list() const {
  std::vector<Row> rows;
  for (const auto& [key, count] : counts_) {
    const auto& [before, after, from, to] = key;
    rows.push_back({before->site, after->site, from, to, count});
  }
  return rows;
}

// The vendor's list of what is ordered leaves out GlobalTensor::SetValue.
std::optional<CompilerSyncs::Access> CompilerSyncs::access_of(Pipe pipe, const isa::Region& region, int64_t global) {
  const bool is_global = region.space == isa::Space::Gm, writes = region.access != isa::Access::Read;
  if (region.empty() || region.owner != isa::Owner::Issuer || (is_global && writes && pipe == Pipe::Scalar))
    return std::nullopt;
  if (is_global && !writes && pipe != Pipe::Scalar) return std::nullopt;
  isa::Region bound = region;
  if (is_global) bound.move_by(global);
  return Access{region.space, writes, bound.extent()};
}

const CompilerSyncs::Access* CompilerSyncs::latest_rival(Pipe from, const isa::Plan& plan, int64_t global) const {
  const int64_t finished = order_.ordered_before(plan.pipe).accesses.of[isa::index_of(from)];
  const std::vector<Access>& earlier = accesses_[isa::index_of(from)];
  const Access* latest = nullptr;
  if (earlier.empty() || earlier.back().position <= finished) return latest;
  for (const isa::Region& region : plan.footprint) {
    const std::optional<Access> own = access_of(plan.pipe, region, global);
    for (auto other = earlier.rbegin(); own && other != earlier.rend() && other->position > finished; ++other) {
      // The vector unit writes its result registers in order.
      const bool conflicts =
          own->space == isa::Space::Results ? other->writes != own->writes : other->writes || own->writes;
      const bool overlaps = other->bytes.first < own->bytes.end && own->bytes.first < other->bytes.end;
      if (other->space == own->space && conflicts && overlaps) latest = std::max(latest, &*other, std::less<>());
    }
  }
  return latest;
}

CompilerSyncs::Syncs CompilerSyncs::before(const isa::Plan& plan, int64_t global, const CallOrigin& origin) {
  Syncs syncs;
  const Pipe to = plan.pipe;
  for (const Pipe from : {Pipe::Scalar, Pipe::Vector, Pipe::Mte2, Pipe::Mte3}) {
    const bool is_barrier = from == Pipe::Vector && to == from && architecture_ == isa::Architecture::A2A3;
    if (!is_barrier && (from == Pipe::Scalar) == (to == Pipe::Scalar)) continue;
    const Access* rival = latest_rival(from, plan, global);
    if (rival == nullptr) continue;
    tally_.add(origin, *rival->origin, from, to);
    const auto add = [&](isa::SyncKind kind, Pipe pipe, Pipe peer, int id) {
      syncs.push_back({kind, cce_number_of(pipe), cce_number_of(peer), id, isa::Sync::kInserted, origin.site});
    };
    if (is_barrier) {
      add(isa::SyncKind::Barrier, to, to, 0);
    } else {
      add(isa::SyncKind::SetFlag, from, to, models::kFlagIds);
      add(isa::SyncKind::WaitFlag, to, from, models::kFlagIds);
    }
  }
  return syncs;
}

void CompilerSyncs::note_work(const isa::Plan& plan, int64_t global, const CallOrigin& origin) {
  std::vector<Access>& known = accesses_[isa::index_of(plan.pipe)];
  order_.note_access(plan.pipe, ++position_);
  for (const isa::Region& region : plan.footprint) {
    std::optional<Access> access = access_of(plan.pipe, region, global);
    if (!access) continue;
    const auto is_alike = [&](const Access& other) {
      return other.space == access->space && other.writes == access->writes;
    };
    std::erase_if(known, [&](const Access& other) {
      return is_alike(other) && other.bytes.first >= access->bytes.first && other.bytes.end <= access->bytes.end;
    });
    access->position = position_;
    access->origin = &origin;
    known.push_back(*access);
    if (known.size() <= kMostAccesses) continue;
    const auto oldest = std::ranges::find_if(known, is_alike), next = std::find_if(oldest + 1, known.end(), is_alike);
    if (next == known.end()) continue;
    next->bytes = {std::min(next->bytes.first, oldest->bytes.first), std::max(next->bytes.end, oldest->bytes.end)};
    known.erase(oldest);
  }
  if (const auto* work = std::get_if<isa::VectorWork>(&plan.work); work != nullptr && work->ends_with_barrier)
    order_.note_sync({isa::SyncKind::Barrier, cce_number_of(plan.pipe)});
}

}  // namespace ascsim::sim

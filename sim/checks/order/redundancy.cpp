#include "sim/checks/order/redundancy.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace ascsim::sim {
namespace {

// If it would take more flags than this, the barrier is the plainer code.
constexpr size_t kMostReplacements = 2;

constexpr std::string_view kCaution =
    "and run again before you remove another: two may stand in for each other, and other shapes may need it";

bool joins_same_pipes(const isa::Sync& a, const isa::Sync& b) {
  return a.kind == b.kind && a.pipe == b.pipe && a.peer == b.peer;
}

}  // namespace

size_t Redundancy::record_of(const models::Event& sync) {
  const auto place = static_cast<size_t>(sync.place);
  if (place >= by_place_.size()) by_place_.resize(place + 1);
  for (const size_t index : by_place_[place]) {
    if (joins_same_pipes(records_[index].first.sync, sync.sync)) return index;
  }
  records_.push_back({.first = sync, .is_needed = !sync.site.is_direct});
  return by_place_[place].emplace_back(records_.size() - 1);
}

Suspect Redundancy::suspect(const models::Event& sync) {
  const size_t index = record_of(sync);
  ++records_[index].count;
  return records_[index].is_needed ? Suspect::None : static_cast<Suspect>(index);
}

Suspect Redundancy::suspect(const models::Event& wait, models::PlaceId set, bool set_is_direct) {
  Record& record = records_[record_of(wait)];
  if (std::ranges::find(record.sets, set) == record.sets.end()) record.sets.push_back(set);
  record.is_needed = record.is_needed || !set_is_direct;
  return suspect(wait);
}

void Redundancy::note_need(Suspect suspect, const models::EventId& earlier, const models::EventId& later) {
  Record& record = records_[static_cast<size_t>(suspect)];
  const bool could_be_named = isa::is_all_pipes(record.first.sync.pipe) && earlier.core == later.core &&
                              earlier.core.kind() == record.first.id.core.kind() && earlier.sequence < later.sequence;
  if (could_be_named) record.orders.emplace(earlier.pipe, later.pipe);
  if (!could_be_named || record.orders.size() > kMostReplacements) record.is_needed = true;
}

void Redundancy::advise(Findings& findings) const {
  for (size_t index = 0; index < records_.size(); ++index) {
    const Record& record = records_[index];
    if (record.is_needed) continue;
    record.first.sync.kind == isa::SyncKind::Barrier ? advise_on_barrier(record, findings)
                                                     : advise_on_flag(index, findings);
  }
}

void Redundancy::advise_on_barrier(const Record& barrier, Findings& findings) {
  std::vector<std::string> named;
  named.reserve(barrier.orders.size());
  for (const auto& [from, to] : barrier.orders) {
    named.push_back(spell_order(from, to, barrier.first.site.is_ascend_c()));
  }
  const std::string call = describe(barrier.first.sync);
  findings.add({FindingKind::RedundantSync,
                call + (named.empty() ? " orders no accesses that are not ordered without it"
                                      : " stops every pipe, where less would do"),
                named.empty() ? fmt::format("remove it, {}", kCaution)
                              : fmt::format("replace it by {}", fmt::join(named, " and ")),
                {findings.site_of(barrier.first)},
                {{barrier.first.id, barrier.first.begin}},
                Severity::Advice,
                barrier.count});
}

// A flag that is primed before a loop and drained after it can only go as a whole.
std::vector<size_t> Redundancy::waits_sharing_sets(size_t wait) const {
  std::vector<size_t> group = {wait};
  for (size_t next = 0; next < group.size(); ++next) {
    const Record& member = records_[group[next]];
    for (size_t other = 0; other < records_.size(); ++other) {
      const Record& record = records_[other];
      if (joins_same_pipes(member.first.sync, record.first.sync) && std::ranges::count(group, other) == 0 &&
          std::ranges::find_first_of(member.sets, record.sets) != member.sets.end()) {
        group.push_back(other);
      }
    }
  }
  return group;
}

void Redundancy::advise_on_flag(size_t wait, Findings& findings) const {
  const std::vector<size_t> group = waits_sharing_sets(wait);
  const auto is_needed = [&](size_t index) { return records_[index].is_needed; };
  if (std::ranges::min(group) != wait || std::ranges::any_of(group, is_needed)) return;

  const models::Event& first = records_[wait].first;
  Finding finding{FindingKind::RedundantSync,
                  describe(first.sync) + " orders no accesses that are not ordered without it",
                  fmt::format("remove it with its set_flag, {}", kCaution),
                  {},
                  {{first.id, first.begin}},
                  Severity::Advice,
                  0};
  std::set<models::PlaceId> sets;
  for (const size_t index : group) {
    finding.count += records_[index].count;
    finding.sites.push_back(findings.site_of(records_[index].first, index == wait ? "" : "it is also awaited here"));
    sets.insert(records_[index].sets.begin(), records_[index].sets.end());
  }
  for (const models::PlaceId set : sets) finding.sites.push_back(findings.site_of(set, "it is set here"));
  findings.add(std::move(finding));
}

}  // namespace ascsim::sim

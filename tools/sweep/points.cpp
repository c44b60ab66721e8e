#include "tools/sweep/points.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "isa/errors.hpp"
#include "sim/files/digest.hpp"
#include "sim/files/output_file.hpp"
#include "tools/compiler/installation.hpp"
#include "tools/sweep/point_keys.hpp"

namespace ascsim::sweep {
namespace {

namespace fs = std::filesystem;

std::string describe_difference(const Variables& then, const Variables& now) {
  Variables different;
  std::ranges::set_symmetric_difference(then, now, std::inserter(different, different.end()));
  if (different.empty()) return "";
  const std::string& name = different.begin()->first;
  return fmt::format("the variable {} {}{}", name,
                     !then.contains(name) ? "is new"
                     : now.contains(name) ? "has changed"
                                          : "is gone",
                     different.size() > 1 ? fmt::format(", and {} more differ", different.size() - 1) : "");
}

// They tell when ascsim is rebuilt, after which the keys would name another build than the one that runs.
std::vector<witness::Stamp> stamps_of_ascsim() {
  return {witness::stamp_of(compiler::installation().program), witness::stamp_of(compiler::installation().library)};
}

// Counts of points, by the reason.
void say_why_run_again(const std::map<std::string, size_t>& reasons, std::ostream& messages) {
  constexpr size_t kMostLines = 5;
  size_t lines = 0;
  for (const auto& [reason, count] : reasons) {
    if (++lines > kMostLines) break;
    messages << fmt::format("ascsim: {} stored {} run again: {}\n", count, count == 1 ? "point is" : "points are",
                            reason);
  }
}

}  // namespace

Points::Points(const Grid& grid, const fs::path& sweep_folder, std::ostream& messages)
    : grid_(grid), messages_(messages), ascsim_stamps_(stamps_of_ascsim()), store_(sweep_folder), watch_(grid) {
  // A folder that cannot be written is refused before a long run.
  const sim::OutputFile trial(store_.folder() / "trial");
  const std::string ascsim = digest_of_ascsim();
  for (size_t point = 0; point < grid.size(); ++point) keys_.push_back(point_key(ascsim, grid.words_at(point)));
}

void Points::merge(const fs::path& sweep_folder) {
  const PointStore other(sweep_folder);
  std::error_code ignored;
  if (!fs::is_directory(other.folder(), ignored))
    throw RequestError(fmt::format("--merge: '{}' holds no sweep; name the --out of a shard", sweep_folder.string()));
  const std::set<Command> of_other_builds = words_of_other_builds(other);
  merged_from_other_builds_.insert(of_other_builds.begin(), of_other_builds.end());

  bool has_any = false;
  std::set<std::string> copied_lists;
  for (size_t point = 0; point < grid_.size(); ++point) {
    const std::optional<StoredPoint> theirs = other.find(keys_[point]);
    has_any = has_any || theirs || of_other_builds.contains(grid_.words_at(point));
    if (!theirs) continue;
    const std::optional<StoredPoint> ours = store_.find(keys_[point]);
    if (ours && ours->result.is_final() && why_stale(*ours).empty()) continue;
    if (copied_lists.insert(theirs->observations).second) {
      if (const auto observations = other.find_observations(theirs->observations))
        store_.put_observations(*observations);
    }
    store_.put(keys_[point], grid_.words_at(point), *theirs);
  }
  changes_.clear();
  if (has_any || fs::is_empty(other.folder(), ignored)) return;
  throw RequestError(fmt::format("--merge: no point in '{}' belongs to this sweep; its options were different",
                                 sweep_folder.string()));
}

std::vector<size_t> Points::due_among(const std::vector<size_t>& wanted) {
  std::set<Command> of_other_builds = words_of_other_builds(store_);
  of_other_builds.merge(merged_from_other_builds_);
  std::vector<size_t> due;
  std::map<std::string, size_t> reasons;
  for (const size_t point : wanted) {
    const std::optional<StoredPoint> stored = store_.find(keys_[point]);
    if (!stored) {
      if (of_other_builds.contains(grid_.words_at(point))) ++reasons["made by another build of ascsim"];
    } else if (!stored->result.is_final()) {
      ++reasons[fmt::format("the status was {}", name_of(stored->result.status))];
    } else if (const std::string reason = why_stale(*stored); !reason.empty()) {
      ++reasons[reason];
    } else {
      own_[point] = {*stored};
      continue;
    }
    due.push_back(point);
  }
  say_why_run_again(reasons, messages_);
  if (!own_.empty()) messages_ << fmt::format("ascsim: stored points: {} reused, {} to run\n", own_.size(), due.size());
  return due;
}

void Points::store(size_t point, const WatchedRun& watched) {
  if (stamps_of_ascsim() != ascsim_stamps_)
    throw RequestError("ascsim changed during this sweep; run the same command again");
  const std::lock_guard lock(mutex_);
  const StoredPoint stored{watched.result, watch_.variables(), store_.put_observations(watched.testimony.observations)};
  store_.put(keys_[point], grid_.words_at(point), stored);
  own_[point] = {stored, !watched.ran_alone};
  written_.insert(watched.testimony.written.begin(), watched.testimony.written.end());
  changes_.clear();
}

std::vector<size_t> Points::overtaken() {
  std::vector<size_t> points;
  std::map<std::string, size_t> reasons;
  for (const auto& [point, own] : own_) {
    const std::string reason = why_overtaken(own);
    if (reason.empty()) continue;
    points.push_back(point);
    ++reasons["during this sweep, " + reason];
  }
  say_why_run_again(reasons, messages_);
  return points;
}

void Points::require_none_overtaken() {
  for (const auto& [point, own] : own_) {
    if (const std::string reason = why_overtaken({own.stored}); !reason.empty())
      throw RequestError(fmt::format("during this sweep, {}; run the same command again", reason));
  }
}

// The store comes first, as another shard may have checked a point since.
Ranking Points::ranking() {
  Ranking ranking;
  for (size_t point = 0; point < grid_.size(); ++point) {
    if (const auto stored = store_.find(keys_[point]); stored && why_stale(*stored).empty())
      own_[point].stored = *stored;
    if (const auto own = own_.find(point); own != own_.end()) ranking.push_back({point, own->second.stored.result});
  }
  sort_rows(ranking);
  return ranking;
}

std::string Points::identity_of(size_t point) const {
  const StoredPoint& stored = own_.at(point).stored;
  return digest_of(fmt::format("{} {} {}", keys_[point], stored.observations, stored.variables));
}

std::string Points::why_stale(const StoredPoint& stored) {
  if (stored.variables != watch_.variables()) return describe_difference(stored.variables, watch_.variables());
  const witness::Observations& changes = changes_in(stored.observations);
  return changes.empty() ? "" : changes.front().describe_change();
}

std::string Points::why_overtaken(const Own& own) {
  for (const witness::Observation& change : changes_in(own.stored.observations)) {
    if (change.found == witness::Found::Unseen) continue;
    if (!written_.contains(witness::full_name(change.path))) return change.describe_change();
    // The points write that file themselves. That does no harm to one that had it to itself.
    if (!own.ran_beside_others) continue;
    watch_.take_turns();
    return change.describe_change();
  }
  return "";
}

const witness::Observations& Points::changes_in(const std::string& list) {
  const auto [known, is_new] = changes_.try_emplace(list);
  if (is_new) {
    const witness::Observations lost = {{store_.file_of_observations(list), witness::Found::File}};
    known->second = store_.find_observations(list).value_or(lost);
    std::erase_if(known->second, std::mem_fn(&witness::Observation::holds));
  }
  return known->second;
}

std::set<Command> Points::words_of_other_builds(const PointStore& store) const {
  return store.words_of_other_points({keys_.begin(), keys_.end()});
}

}  // namespace ascsim::sweep

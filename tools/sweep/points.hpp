// The points of one sweep: which of them have a result that still holds, and why the others have none.
#pragma once

#include <mutex>
#include <ostream>

#include "tools/sweep/point_watch.hpp"
#include "tools/sweep/ranking.hpp"

namespace ascsim::sweep {

// Everything here throws RequestError.
class Points {
 public:
  Points(const Grid& grid, const std::filesystem::path& sweep_folder, std::ostream& messages);

  // Takes over the points of another shard's folder, unless ours are better.
  void merge(const std::filesystem::path& sweep_folder);

  // Those of `wanted` that must run. Says how many are reused, and why stored ones are not.
  std::vector<size_t> due_among(const std::vector<size_t>& wanted);

  // Several threads may use these two at once.
  WatchedRun watch(const PointRun& run, const std::filesystem::path& results = {}) {
    return watch_.watch(run, results);
  }
  void store(size_t point, const WatchedRun& watched);

  // Those that were run or reused here, and whose files have changed since. Says so.
  std::vector<size_t> overtaken();
  void require_none_overtaken();

  // Those that were run or reused here, and the current ones of other shards.
  Ranking ranking();

  // Changes with anything that the point's result depends on.
  std::string identity_of(size_t point) const;

 private:
  struct Own {
    StoredPoint stored;
    bool ran_beside_others = false;
  };

  // Empty if the point holds.
  std::string why_stale(const StoredPoint& stored);
  std::string why_overtaken(const Own& own);
  const witness::Observations& changes_in(const std::string& list);
  std::set<Command> words_of_other_builds(const PointStore& store) const;

  const Grid& grid_;
  std::ostream& messages_;
  std::vector<witness::Stamp> ascsim_stamps_;
  std::vector<std::string> keys_;
  PointStore store_;
  PointWatch watch_;
  std::set<Command> merged_from_other_builds_;
  std::map<std::string, witness::Observations> changes_;  // by list; forgotten whenever a point has run

  std::mutex mutex_;
  std::map<size_t, Own> own_;
  std::set<std::string> written_;  // by the points that ran here
};

}  // namespace ascsim::sweep

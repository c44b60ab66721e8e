// Learns what a point depends on beyond its words: the paths that its processes try, and the environment.
#pragma once

#include <atomic>
#include <functional>

#include "tools/compiler/workshop.hpp"
#include "tools/sweep/grid.hpp"
#include "tools/sweep/point_store.hpp"
#include "tools/witness/witness.hpp"

namespace ascsim::sweep {

// Where a point's process must be started to be watched.
struct Workplace {
  compiler::Surroundings surroundings;
  compiler::Workshop& scratch;  // what is in it is no input of the point
};
using PointRun = std::function<Result(const Workplace&)>;

struct WatchedRun {
  Result result;
  witness::Testimony testimony;
  bool ran_alone = false;
};

// Several threads may use it at once.
class PointWatch {
 public:
  explicit PointWatch(const Grid& grid);

  // Those that a point may depend on.
  const Variables& variables() const { return variables_; }

  // All points start in one folder. So once a point reads a file that it also writes, the points take turns, with
  // those of other shards too, and that one is run again. What is in the folder `results` is no input.
  WatchedRun watch(const PointRun& run, const std::filesystem::path& results);
  void take_turns() { takes_turns_ = true; }

 private:
  WatchedRun watch_once(const PointRun& run, const std::filesystem::path& results, bool alone) const;

  bool runs_a_program_;
  Variables variables_;
  std::filesystem::path turn_file_;
  std::atomic<bool> takes_turns_ = false;
};

}  // namespace ascsim::sweep

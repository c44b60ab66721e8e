// Adds up a run's time by source line, by stage and by sync.
#pragma once

#include <tsl/robin_map.h>

#include <functional>
#include <map>
#include <set>
#include <string>

#include "models/event.hpp"
#include "traces/callers.hpp"

namespace ascsim::traces {

using models::Cycles;

// One call on one line with its callers, as one kind of core runs it in one stage.
struct CallSite {
  std::string file;
  int line = 0;
  std::string name;
  std::string stage;
  isa::CoreKind core = isa::CoreKind::Cube;
  isa::Pipe pipe = isa::Pipe::Scalar;
  models::Activity::Kind kind = models::Activity::Kind::Pipe;
  models::Limit limit = models::Limit::Own;
  bool is_in_library = false;
  Callers callers = {};

  // These are known only on the critical path.
  std::string figure = {};
  models::Waste waste = {};
  bool is_held_back = false;

  auto operator<=>(const CallSite&) const = default;
};

// Cycles are means over the cores of the kind that ran in a launch, and sums over the launches.
struct CallTotals {
  int64_t count = 0;
  double busy_cycles = 0;
  double waiting_cycles = 0;
  double scalar_accesses = 0;  // other than polls
  isa::Bytes bytes;            // with the next, of all its transfers
  int64_t splits = 0;
  bool has_result = false;
};

struct AwaitedSync {
  std::string sync;
  isa::CoreKind core = isa::CoreKind::Cube;
  isa::Pipe pipe = isa::Pipe::Scalar;

  auto operator<=>(const AwaitedSync&) const = default;
};

struct SourceTimes {
  std::map<CallSite, CallTotals> calls;
  std::map<AwaitedSync, CallTotals> waits;
  std::map<CallSite, Cycles> critical_path;
  std::map<models::PlaceId, Callers> callers;

  SourceTimes& operator+=(const SourceTimes& launch);
};

// Listens to one launch.
class SourceProfile : public models::Listener {
 public:
  using FindCallers = std::function<Callers(models::PlaceId)>;

  explicit SourceProfile(FindCallers find_callers) : find_callers_(std::move(find_callers)) {}

  void on_event(const models::Event& event) override;
  void on_launch_end(std::span<const models::PathStep> critical_path) override;

  const SourceTimes& times() const { return times_; }

 private:
  // During a launch, calls are told apart by the addresses of their literals, which is quick.
  struct Key {
    const char* file;
    const char* name;
    const char* stage;
    int line;
    models::PlaceId place;
    int sync_id;
    int sync_peer;
    isa::CoreKind core;
    isa::Pipe pipe;

    bool operator==(const Key&) const = default;
  };
  struct HashOfKey {
    size_t operator()(const Key& key) const;
  };
  struct Sums {
    int64_t count = 0;
    Cycles busy;
    Cycles waiting;
    int64_t scalar_accesses = 0;
    isa::Bytes bytes;
    int64_t splits = 0;
    bool has_result = false;

    Sums& operator+=(const Sums& other);
  };
  struct Tally {
    Key key;
    Sums sums;
    models::Event first;
  };

  CallSite site_of(const models::Activity& activity);
  template <typename What>
  std::map<What, CallTotals> means_of(const std::map<What, Sums>& launch) const;

  FindCallers find_callers_;
  std::vector<Tally> tallies_;
  tsl::robin_map<Key, size_t, HashOfKey> tally_of_;
  std::array<std::set<models::CoreId>, 2> cores_;  // by kind

  SourceTimes times_;
};

}  // namespace ascsim::traces

// Adds up a run's time by source line, by stage and by sync.
#pragma once

#include <tsl/robin_map.h>

#include <map>
#include <set>
#include <string>

#include "models/event.hpp"

namespace ascsim::traces {

using models::Cycles;

// One call on one line, as one kind of core runs it in one stage.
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
  std::string figure = {};

  auto operator<=>(const CallSite&) const = default;
};

// Cycles are means over the cores of the kind that ran in a launch, and sums over the launches.
struct CallTotals {
  int64_t count = 0;
  double busy_cycles = 0;
  double waiting_cycles = 0;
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

  SourceTimes& operator+=(const SourceTimes& launch);
};

// Listens to one launch.
class SourceProfile : public models::Listener {
 public:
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
    int sync_id;
    int sync_peer;
    isa::CoreKind core;
    isa::Pipe pipe;

    bool operator==(const Key&) const = default;
  };
  struct HashOfKey {
    size_t operator()(const Key& key) const;
  };
  struct Tally {
    Key key;
    int64_t count = 0;
    Cycles busy;
    Cycles waiting;
    models::Event first;
  };

  std::vector<Tally> tallies_;
  tsl::robin_map<Key, size_t, HashOfKey> tally_of_;
  std::array<std::set<models::CoreId>, 2> cores_;  // by kind

  SourceTimes times_;
};

}  // namespace ascsim::traces

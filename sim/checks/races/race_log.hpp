// The pairs of lines that raced in a launch, and the findings that they make.
#pragma once

#include "sim/checks/races/polls.hpp"
#include "sim/checks/races/touch.hpp"
#include "sim/checks/sync/flag_ledger.hpp"
#include "sim/device_memory.hpp"

namespace ascsim::sim {

struct Race {
  enum class Cause : uint8_t { Unordered, Unflushed, SharedLine, Stale, StalePoll };

  struct Side {
    Touch touch;
    isa::Region region;
    Use use;
  };

  Side earlier;  // on one core by program order, and else as this run had them
  Side later;
  Cause cause;
  int64_t count = 1;
  uint64_t distance = 0;  // the least of all its times, in calls; those across cores are furthest apart

  // None where a cache is at fault, as time then decides nothing.
  std::optional<RaceTiming> timing() const;
};

class RaceLog {
 public:
  explicit RaceLog(const Polls& polls) : polls_(polls) {}

  // `serial` numbers the operation that came upon it, so that each counts once.
  void add(Race race, uint64_t serial);

  bool is_empty() const { return real_races().empty(); }

  // Races that one flag would mend make one finding.
  void report(const DeviceMemory& memory, const FlagLedger& flags, isa::Architecture architecture,
              Findings& findings) const;

 private:
  struct Entry {
    Race race;
    uint64_t serial;
  };

  std::vector<const Race*> real_races() const;

  std::map<std::tuple<models::PlaceId, models::PlaceId, isa::Pipe, isa::Pipe>, Entry> races_;
  const Polls& polls_;
};

}  // namespace ascsim::sim

// Counts each core's flags, signals and mutexes as they are issued and as they run.
#pragma once

#include <map>

#include "models/launch.hpp"
#include "models/sync/sync_rules.hpp"
#include "sim/checks/findings.hpp"
#include "sim/operation.hpp"

namespace ascsim::sim {

class FlagLedger {
 public:
  struct Sent {
    const models::Label* label;
    models::EventId id;
    int64_t block;
    models::Cycles time;

    models::Event event() const { return label->event(id, block, time); }
  };

  // The counts since the launch began, for one flag or for one id of a core's cross-core signals.
  struct Account {
    int64_t sets_issued = 0;
    int64_t sets_run = 0;
    int64_t waits_issued = 0;
    int64_t waits_run = 0;
    int64_t written_off = 0;  // sets that have been reported
    std::optional<Sent> last_set;

    int64_t untaken() const { return sets_issued - waits_issued - written_off; }
  };

  // Without `findings` it only counts.
  FlagLedger(int ai_cores, Findings* findings);

  void on_issue(const Issue& issue);
  void on_effect(const models::Instruction& sync, const models::EventId& id);
  void on_block_end(const models::Event& block);
  void on_launch_end(const std::vector<models::UntakenSignals>& untaken) const;

  const Account& flag(models::CoreId core, isa::Pipe from, isa::Pipe to, int id) const;
  const Account& signal(models::CoreId core, bool is_intra_block, int id) const;
  const Account& mutex(models::CoreId core, int id) const;  // a release counts as a set, and a get as a wait
  std::optional<int> unused_id(models::CoreId core, isa::Pipe from, isa::Pipe to) const;

 private:
  // A kernel uses few of a core's accounts, and those stay close together in the host's cache.
  struct Accounts {
    std::vector<Account> used;
    std::vector<uint16_t> places;  // in those, from 1
  };

  Account* account_of(const models::Instruction& sync, models::CoreId core);
  const Account& account(models::CoreId core, size_t index) const;

  Findings* findings_;
  std::vector<Accounts> cores_;
  std::map<std::pair<models::CoreId, int>, Sent> last_gets_;
};

}  // namespace ascsim::sim

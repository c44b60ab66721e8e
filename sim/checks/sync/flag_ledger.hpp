// Counts each core's flags, signals and mutexes as they are issued and as they run.
#pragma once

#include <memory>

#include "models/launch.hpp"
#include "models/sync/flag_bank.hpp"
#include "sim/checks/findings.hpp"

namespace ascsim::sim {

class FlagLedger {
 public:
  // Of one flag, or of one id of a core's cross-core signals, since the launch began.
  struct Account {
    int64_t sets_issued = 0;
    int64_t sets_run = 0;
    int64_t waits_issued = 0;
    int64_t waits_run = 0;
    int64_t written_off = 0;  // sets that have been reported
    std::unique_ptr<models::Event> last_set;

    int64_t untaken() const { return sets_issued - waits_issued - written_off; }
  };

  // Without `findings` it only counts.
  FlagLedger(int ai_cores, Findings* findings);

  void on_issue(const models::Event& sync);
  void on_effect(const models::Event& sync);
  void on_block_end(const models::Event& block);
  void on_launch_end(const std::vector<models::UntakenSignals>& untaken) const;

  const Account& flag(models::CoreId core, isa::Pipe from, isa::Pipe to, int id) const;
  const Account& signal(models::CoreId core, bool is_intra_block, int id) const;
  const Account& mutex(models::CoreId core, int id) const;  // a release counts as a set, and a get as a wait
  std::optional<int> unused_id(models::CoreId core, isa::Pipe from, isa::Pipe to) const;

 private:
  using Accounts = std::vector<Account>;

  Account* account_of(const models::Event& event);
  const Account& account(models::CoreId core, size_t index) const;

  Findings* findings_;
  std::vector<Accounts> cores_;
  std::map<std::pair<models::CoreId, int>, models::Event> last_gets_;
};

}  // namespace ascsim::sim

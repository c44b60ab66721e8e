// The buffer mutexes of an A5 core. They grant in program order, and not in the order in which pipes ask.
#pragma once

#include <boost/container/static_vector.hpp>
#include <vector>

#include "models/clock.hpp"
#include "models/sync/signal.hpp"
#include "models/sync/sync_rules.hpp"

namespace ascsim::models {

class MutexIf : public virtual sc_core::sc_interface {
 public:
  // These two are called in program order, for a get_buf or a rls_buf. Its turn is the count of releases before it.
  virtual std::optional<SyncProblem> check_pairing(const isa::Sync& sync) const = 0;
  virtual int64_t take_turn(const isa::Sync& sync) = 0;

  // Null until all releases before that turn have run. Before the first it has no sender.
  virtual const Signal* last_release(int id, int64_t turn, Waiter& waiter) = 0;
  virtual void release(int id, Signal signal) = 0;
};

class BufferMutexes final : public sc_core::sc_module, public MutexIf {
 public:
  explicit BufferMutexes(const sc_core::sc_module_name& name) : sc_module(name) {}

  void begin_launch(isa::Architecture architecture) {
    mutexes_.assign(architecture == isa::Architecture::A5 ? kMutexIds : 0, {});
    waiters_.clear();
  }

  std::optional<SyncProblem> check_pairing(const isa::Sync& sync) const override;
  int64_t take_turn(const isa::Sync& sync) override;
  const Signal* last_release(int id, int64_t turn, Waiter& waiter) override;
  void release(int id, Signal signal) override;

 private:
  // Every release follows the one before it, so a count and the last of them say all.
  struct Mutex {
    int64_t releases_issued = 0;
    int64_t releases_run = 0;
    Signal last_release;
    std::optional<isa::Sync> open_get;
  };

  std::vector<Mutex> mutexes_;
  boost::container::static_vector<Waiter*, isa::kPipeCount> waiters_;
};

}  // namespace ascsim::models

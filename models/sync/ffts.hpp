// The counters between cores: FFTS modes 0, 1 and 2, and the intra-block flags of A5.
#pragma once

#include <boost/circular_buffer.hpp>
#include <map>
#include <vector>

#include "models/clock.hpp"
#include "models/launch.hpp"
#include "models/sync/signal.hpp"

namespace ascsim::models {

// Several pipes may use one counter, so both calls are made in SystemC's present cycle.
class CrossCoreIf : public virtual sc_core::sc_interface {
 public:
  // One count on a core's counter.
  struct Count {
    Signal last;  // the signal that completed it
    std::array<ShortId, 2> senders;
  };

  struct Outcome {
    int receivers = 0;  // how many waits will name the signal as a sender
    bool overflowed = false;
  };

  virtual Outcome send(const isa::Sync& sync, const Signal& signal) = 0;
  // The oldest count that a wait on that core can take, though it may not have arrived yet.
  virtual std::optional<Count> take(CoreId core, const isa::Sync& wait, Waiter& waiter) = 0;
};

class Ffts final : public sc_core::sc_module, public CrossCoreIf {
 public:
  explicit Ffts(const sc_core::sc_module_name& name) : sc_module(name) {}

  // Mode 0 gathers a signal from this many cores of each kind.
  void begin_launch(int64_t cube_instances, int64_t vector_instances, int vectors_per_cube = 2);
  std::vector<UntakenSignals> untaken() const;

  Outcome send(const isa::Sync& sync, const Signal& signal) override;
  std::optional<Count> take(CoreId core, const isa::Sync& wait, Waiter& waiter) override;

 private:
  enum class Group : uint8_t { AllCubes, AllVectors, VectorPair, VectorsToCube };
  using Waiters = std::vector<Waiter*>;

  struct Counter {
    boost::circular_buffer<Count> counts;
    Waiters waiters;
  };

  // Signals are counted per sender, so that one core cannot stand in for another.
  using Gathering = std::map<CoreId, boost::circular_buffer<Signal>>;

  void gather(Group group, int ai_core, int id, int64_t members, const Signal& signal, Outcome& outcome);
  void raise(CoreId core, bool intra_block, int id, const Count& count, Outcome& outcome);

  int64_t cube_instances_ = 0;
  int64_t vector_instances_ = 0;
  int vectors_per_cube_ = 2;
  std::map<std::tuple<CoreId, bool, int>, Counter> counters_;
  std::map<std::tuple<Group, int, int>, Gathering> gatherings_;
  Waiters woken_;  // by the present signal
};

}  // namespace ascsim::models

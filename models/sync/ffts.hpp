// The counters between cores: FFTS modes 0, 1 and 2, and the intra-block flags of A5. The chip has one FFTS, which
// passes on one signal at a time; the intra-block flags do not go through it.
#pragma once

#include <boost/circular_buffer.hpp>
#include <boost/container/small_vector.hpp>
#include <map>
#include <memory>
#include <memory_resource>
#include <vector>

#include "models/chips/chip_spec.hpp"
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

// Only the 950 has wires of its own between the cores of an AI core.
inline bool bypasses_ffts(const isa::Sync& sync, const ChipSpec& chip) {
  return sync.kind == isa::SyncKind::SetIntraBlock && chip.architecture == isa::Architecture::A5;
}

class Ffts final : public sc_core::sc_module, public CrossCoreIf {
 public:
  Ffts(const sc_core::sc_module_name& name, Clock& clock, const ChipSpec& chip);

  // Mode 0 gathers a signal from this many cores of each kind.
  void begin_launch(int64_t cube_instances, int64_t vector_instances, int vectors_per_cube = 2);
  std::vector<UntakenSignals> untaken() const;

  Outcome send(const isa::Sync& sync, const Signal& signal) override;
  std::optional<Count> take(CoreId core, const isa::Sync& wait, Waiter& waiter) override;

 private:
  enum class Group : uint8_t { AllCubes, AllVectors, VectorPair, VectorsToCube };
  using Waiters = boost::container::small_vector<Waiter*, 2>;

  // A signal's place in the queue. When it comes is not known until no earlier signal can still be sent.
  struct Turn {
    std::optional<Cycles> arrives;
    Waiters waiters;
  };
  using SharedTurn = std::shared_ptr<Turn>;  // null for a signal that does not queue

  struct Sent {
    Signal signal;
    SharedTurn turn;
  };
  struct Counter {
    boost::circular_buffer<std::pair<Count, SharedTurn>> counts;
    Waiters waiters;
  };

  // Signals are counted per sender, so that one core cannot stand in for another.
  using Gathering = std::map<CoreId, boost::circular_buffer<Sent>>;

  SharedTurn join_queue(const Signal& signal);
  void give_turns();
  void gather(Group group, int ai_core, int id, int64_t members, const Sent& sent, Outcome& outcome);
  void raise(CoreId core, bool intra_block, int id, const Count& count, const SharedTurn& turn, Outcome& outcome);
  void wake_all();

  const Clock& clock_;
  const ChipSpec& chip_;
  Alarm alarm_;
  std::pmr::unsynchronized_pool_resource pool_;  // so that a signal allocates nothing
  // Signals are served in the order of their arrival without a queue, and then of lane and program.
  std::pmr::map<std::tuple<Cycles, size_t, uint64_t>, SharedTurn> queue_{&pool_};
  Cycles next_turn_;
  int64_t cube_instances_ = 0;
  int64_t vector_instances_ = 0;
  int vectors_per_cube_ = 2;
  std::map<std::tuple<CoreId, bool, int>, Counter> counters_;
  std::map<std::tuple<Group, int, int>, Gathering> gatherings_;
  Waiters woken_;  // those that the present signal wakes
};

}  // namespace ascsim::models

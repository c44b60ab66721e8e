// The counters between cores: FFTS modes 0, 1 and 2, and the intra-block flags of A5.
#pragma once

#include <boost/circular_buffer.hpp>
#include <boost/container/small_vector.hpp>
#include <map>
#include <vector>

#include "models/launch.hpp"
#include "models/sync/flag_bank.hpp"

namespace ascsim::models {

class CrossCoreFlags {
 public:
  static constexpr int kIds = 16;
  static constexpr size_t kCounterLimit = 15;

  // One count on a core's counter.
  struct Count {
    Signal last;  // the signal that completed it
    boost::container::static_vector<EventId, 2> senders;
  };

  struct Outcome {
    int receivers = 0;                                 // how many waits will name the signal as a sender
    boost::container::small_vector<CoreId, 2> raised;  // the cores whose counter rose
    bool overflowed = false;
  };

  // Mode 0 gathers a signal from this many cores of each kind.
  void begin_launch(int64_t cube_instances, int64_t vector_instances);

  Outcome send(const isa::Sync& sync, const Signal& signal);

  // The counts that a waiting instruction on `core` takes from, oldest first.
  boost::circular_buffer<Count>& counter(CoreId core, const isa::Sync& wait);

  std::vector<UntakenSignals> untaken() const;

 private:
  enum class Group : uint8_t { AllCubes, AllVectors, VectorPair, VectorsToCube };

  // Signals are counted per sender, so that one core cannot stand in for another.
  using Gathering = std::map<CoreId, boost::circular_buffer<Signal>>;

  void gather(Group group, int ai_core, int id, int64_t members, const Signal& signal, Outcome& outcome);
  void raise(CoreId core, bool intra_block, int id, const Count& count, Outcome& outcome);

  int64_t cube_instances_ = 0;
  int64_t vector_instances_ = 0;
  std::map<std::tuple<CoreId, bool, int>, boost::circular_buffer<Count>> counters_;
  std::map<std::tuple<Group, int, int>, Gathering> gatherings_;
};

}  // namespace ascsim::models

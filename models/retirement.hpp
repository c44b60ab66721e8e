// Puts what the units finish into one fixed order, and in that order lets it take effect and tells the listeners.
#pragma once

#include <boost/circular_buffer.hpp>
#include <memory>
#include <queue>
#include <vector>

#include "models/value_tasks.hpp"

namespace ascsim::models {

class Retirement {
 public:
  // Forgets whatever an abandoned launch left behind.
  void begin_launch(size_t cores, std::vector<Listener*> listeners);
  // A rehearsal must leave no trace.
  void forget_listeners() { listeners_.clear(); }

  // Operations are pooled: they come from here, and return by retiring or by discard().
  Operation& new_operation();
  void discard(Operation& operation) { spare_.push_back(&operation); }

  // Notes that a pipe has started an operation, which is to take effect.
  void owe_effect(Operation& operation);

  // Takes an operation whose end is known, which may be later than `now`.
  void schedule(Operation& operation, Cycles now);

  void retire_before(Cycles time);

  // Shows an operation to the monitor, and has its values computed. A fault in the data, such as a bad index, goes
  // there too.
  void take_effect(const Operation& operation);
  // Values lag behind until someone looks.
  void finish_values() { values_.finish(); }

  // The end of everything that has been scheduled.
  Cycles latest() const;

 private:
  struct Entry {
    Cycles time;
    uint64_t turn;  // its lane, and below that its arrival, which keeps each pipe's own order
    Operation* operation;

    bool operator>(const Entry& other) const { return time != other.time ? time > other.time : turn > other.turn; }
  };

  struct Lane {
    Cycles latest;
    boost::circular_buffer<Operation*> owing_effect;
  };

  void take_effect_through(const EventId& last);

  std::vector<Listener*> listeners_;
  ValueTasks values_;
  std::vector<Lane> lanes_;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> pending_;
  uint64_t arrivals_ = 0;
  std::vector<std::unique_ptr<Operation>> pool_;
  std::vector<Operation*> spare_;
};

}  // namespace ascsim::models

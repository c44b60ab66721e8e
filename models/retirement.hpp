// Puts what the units finish into one fixed order, and in that order lets it take effect and tells the listeners.
#pragma once

#include <deque>
#include <memory>
#include <queue>
#include <vector>

#include "models/operation.hpp"

namespace ascsim::models {

class Retirement {
 public:
  // Forgets whatever an abandoned launch left behind.
  void begin_launch(size_t cores, std::vector<Listener*> listeners);

  // Operations are pooled: they come from here, and return by retiring or by discard().
  Operation& new_operation();
  void discard(Operation& operation) { spare_.push_back(&operation); }

  // Notes that a pipe has started an operation, which is to take effect.
  void owe_effect(Operation& operation);

  // Takes an operation whose end is known, which may be later than `now`.
  void schedule(Operation& operation, Cycles now);

  void retire_before(Cycles time);

  // The end of everything that has been scheduled.
  Cycles latest() const;

 private:
  struct Entry {
    Cycles time;
    size_t lane;
    uint64_t arrival;  // keeps each pipe's own order
    Operation* operation;

    bool operator>(const Entry& other) const {
      return std::tie(time, lane, arrival) > std::tie(other.time, other.lane, other.arrival);
    }
  };

  struct Lane {
    Cycles latest;
    std::deque<Operation*> owing_effect;
  };

  void take_effect_through(const EventId& last);

  std::vector<Listener*> listeners_;
  std::vector<Lane> lanes_;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> pending_;
  uint64_t arrivals_ = 0;
  std::vector<std::unique_ptr<Operation>> pool_;
  std::vector<Operation*> spare_;
};

}  // namespace ascsim::models

// A pipe: it takes instructions from a bounded queue, in order, and may start one before the last has finished.
#pragma once

#include <boost/circular_buffer.hpp>

#include "models/units/unit.hpp"

namespace ascsim::models {

class QueuedUnit : public Unit {
 public:
  void begin_launch() override;

  bool is_full() const { return queue_.full(); }
  bool is_idle() const { return queue_.empty() && !running_; }
  const std::optional<EventId>& last_dequeued() const { return last_dequeued_; }
  // Of when a full queue last got room. The scalar unit awaits this for room, and the unit for it to be idle.
  const Cause& made_room() const { return made_room_; }

  void enqueue(Operation& operation);

 protected:
  struct Occupancy {
    Cycles free;  // when the next instruction can start
    Cycles done;  // when this one's reads and writes are complete
  };

  QueuedUnit(const sc_core::sc_module_name& name, CoreState& core, isa::Pipe pipe);

  // Carries out work that starts now. It may sleep, where the time depends on other units.
  virtual Occupancy occupy(Operation& operation) = 0;

 private:
  void run() override;

  boost::circular_buffer<Operation*> queue_;
  std::optional<EventId> last_dequeued_;
  Cause made_room_;
  bool running_ = false;
};

}  // namespace ascsim::models

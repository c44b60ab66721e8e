// A pipe: it takes instructions from a bounded queue, in order, and may start one before the last has finished.
#pragma once

#include <boost/circular_buffer.hpp>

#include "models/units/unit.hpp"

namespace ascsim::models {

class QueuedUnit : public Unit {
 public:
  void begin_launch() override;

  int64_t depth() const { return static_cast<int64_t>(queue_.capacity()); }
  // When at most so many slots of the queue are taken; nothing, if that depends on work which has not started.
  std::optional<Cause> emptied_to(int64_t slots) const;
  bool holds_at_most(int64_t slots) const { return waiting_slots_ + leaving_.slots <= slots; }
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
  // For occupy(), before it sleeps: the further instructions of the work leave the queue evenly until then.
  void free_slots_by(Cycles end) { leaving_.until = end; }

 private:
  void run() override;

  boost::circular_buffer<Operation*> queue_;
  int64_t waiting_slots_ = 0;
  struct {
    int64_t slots = 0;
    Cause from;
    Cycles until;
  } leaving_;
  std::optional<EventId> last_dequeued_;
  Cause made_room_;
  bool running_ = false;
};

}  // namespace ascsim::models

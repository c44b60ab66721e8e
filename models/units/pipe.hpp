// A pipe: it takes instructions from a bounded queue, in order, and may start one before the last has finished. It has
// no thread. Whoever gives it work or ends its wait also runs it, as far ahead as it can go.
#pragma once

#include <unordered_set>
#include <vector>

#include "models/units/unit.hpp"

namespace ascsim::models {

using InstructionSet = std::unordered_set<const Instruction*>;

// The scalar unit's way to a pipe.
class PipeIf : public virtual sc_core::sc_interface {
 public:
  struct Room {
    Cycles time;
    ShortId made_by;
    const Cause* cause = nullptr;  // null if the queue was never that full
    Cycles caused_at;
  };
  struct Drained {
    Cycles idle_at;
    Cycles time;
    const Cause& cause;
    ShortId latest;  // its last instruction that took time
  };

  virtual isa::Pipe pipe() const = 0;
  // When so many slots of the queue are free. Nothing, while that depends on an instruction which has not started.
  virtual std::optional<Room> room_for(int64_t slots, Waiter& waiter) = 0;
  // There must be room for its first slot.
  virtual void enqueue(const Ticket& ticket, Cause issued) = 0;
  // Nothing, while it has not finished all that was queued.
  virtual std::optional<Drained> drained(Waiter& waiter) = 0;
  // Why the instructions that it has finished so far are complete no sooner.
  virtual const Cause& drained_so_far() const = 0;
};

class Pipe : public Unit, public PipeIf {
 public:
  void begin_launch(std::optional<uint64_t> jitter_seed) override;
  void abandon() override;
  void list_queued(InstructionSet& instructions) const;

  void wake() final;
  isa::Pipe pipe() const final { return pipe_of_lane(lane_); }
  std::optional<Room> room_for(int64_t slots, Waiter& waiter) final;
  void enqueue(const Ticket& ticket, Cause issued) final;
  std::optional<Drained> drained(Waiter& waiter) final;
  const Cause& drained_so_far() const final { return drained_; }

 protected:
  struct Occupancy {
    Cycles free;  // when the next instruction can start
    Cycles done;  // when this one's reads and writes are complete
  };

  Pipe(const sc_core::sc_module_name& name, const UnitPlace& place, isa::Pipe pipe);

  // Both give nothing while the work waits for another module. Then go_on() is called each time the pipe is woken.
  virtual std::optional<Occupancy> begin_work() = 0;
  virtual std::optional<Occupancy> go_on() { return std::nullopt; }

  // For begin_work(): the further instructions of the work leave the queue evenly until then.
  void free_slots_by(Cycles end) { queue_[next_].last_slot_free = end; }
  bool is_in_present() final;
  void wake_at(Cycles time) { alarm_.set(time); }

 private:
  // It stays after it has run, for as long as the scalar unit may ask when its slots came free.
  struct alignas(64) Entry {
    Ticket ticket;
    Cause cause;  // why it arrived no sooner; once it runs, why it started no sooner
    Cycles started;
    Cycles last_slot_free;
  };
  static_assert(sizeof(Entry) <= 64, "what waits in a queue is one cache line");

  bool step();
  void start_next();
  size_t after(size_t index) const { return index + 1 == queue_.size() ? 0 : index + 1; }

  // A ring, in which `next_` is the entry that runs or is next to.
  std::vector<Entry> queue_;
  size_t oldest_ = 0;
  size_t next_ = 0;
  size_t end_ = 0;
  int64_t depth_ = 0;

  // Counted from the start of the launch.
  int64_t slots_before_oldest_ = 0;
  int64_t slots_started_ = 0;
  int64_t slots_queued_ = 0;
  int64_t awaited_slot_ = 0;
  Waiter* issuer_ = nullptr;

  bool is_awake_ = false;
  bool was_woken_again_ = false;
  Alarm alarm_;
};

}  // namespace ascsim::models

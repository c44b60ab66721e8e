// The memory transfer engines MTE1, MTE2 and MTE3.
#pragma once

#include "models/units/queued_unit.hpp"

namespace ascsim::models {

class Mte : public QueuedUnit {
 public:
  Mte(const sc_core::sc_module_name& name, CoreState& core, isa::Pipe pipe) : QueuedUnit(name, core, pipe) {}

 protected:
  Occupancy occupy(Operation& operation) override;

  // The stages of a move: its set-up, its bytes at up to a given rate, and the latency that later moves overlap.
  void set_up(const Operation& operation);
  // The bytes count as the work of what set their pace, which is returned, until end_limit().
  Limit carry(const Operation& operation, Bytes bytes, double bytes_per_cycle);
  void end_limit(const Operation& operation, Limit limit);
  Occupancy finish(Operation& operation) const;

 private:
  size_t port() const { return lane_of(core_.id, pipe_); }
  void carry_through_l1(const Operation& operation, const isa::Region& l1, Bytes bytes, double bytes_per_cycle);
};

}  // namespace ascsim::models

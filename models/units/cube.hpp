// The cube: a MAC array that multiplies one fractal by another per step.
#pragma once

#include "models/units/queued_unit.hpp"

namespace ascsim::models {

class Cube : public QueuedUnit {
 public:
  Cube(const sc_core::sc_module_name& name, CoreState& core) : QueuedUnit(name, core, isa::Pipe::Cube) {}

 private:
  Occupancy occupy(Operation& operation) override;

  // Writes the result block by block, each once its unit flag allows. Returns when the last is written.
  Cycles write_blocks(Operation& operation, Cycles start, Cycles multiplying);

  std::vector<UnitFlags::Bit*> bits_;
  struct {
    int64_t version = -1;  // of the unit flags
    isa::Region result;
    std::optional<EventId> values_after;
  } last_;
};

}  // namespace ascsim::models

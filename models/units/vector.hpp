// The vector unit: repeats of 256 bytes through a pipeline that takes time to fill and to drain.
#pragma once

#include "models/units/queued_unit.hpp"

namespace ascsim::models {

class Vector : public QueuedUnit {
 public:
  Vector(const sc_core::sc_module_name& name, CoreState& core) : QueuedUnit(name, core, isa::Pipe::Vector) {}

 private:
  Occupancy occupy(Operation& operation) override;

  isa::Region::Extent last_result_ = {};
};

}  // namespace ascsim::models

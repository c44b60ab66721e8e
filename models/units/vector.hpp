// The vector unit: repeats of 256 bytes through a pipeline that takes time to fill and to drain.
#pragma once

#include "models/buffers/ub.hpp"
#include "models/units/pipe.hpp"

namespace ascsim::models {

class Vector final : public Pipe {
 public:
  sc_core::sc_port<UbIf> ub{"ub"};

  Vector(const sc_core::sc_module_name& name, const UnitPlace& place) : Pipe(name, place, isa::Pipe::Vector) {}

 private:
  std::optional<Occupancy> begin_work() override;
  Instruction::Cost cost_of(const isa::Part& part);

  isa::Region::Extent last_result_ = {};
};

}  // namespace ascsim::models

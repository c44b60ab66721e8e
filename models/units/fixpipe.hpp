// FixPipe: drains L0C through its converters, and under the unit flag follows the cube block by block.
#pragma once

#include <span>

#include "models/units/mte.hpp"

namespace ascsim::models {

class FixPipe : public Mte {
 public:
  FixPipe(const sc_core::sc_module_name& name, CoreState& core) : Mte(name, core, isa::Pipe::Fix) {}

 private:
  using Bits = std::span<UnitFlags::Bit* const>;

  Occupancy occupy(Operation& operation) override;
  void follow_cube(Operation& operation, const isa::MoveWork& work, double bytes_per_cycle);
  void carry_run(Operation& operation, Bits run, Bytes bytes, double bytes_per_cycle);

  std::vector<UnitFlags::Bit*> bits_;
};

}  // namespace ascsim::models

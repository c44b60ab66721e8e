// The memory transfer engines MTE1, MTE2 and MTE3.
#pragma once

#include "models/buffers/l1.hpp"
#include "models/units/mover.hpp"

namespace ascsim::models {

class Mte final : public Mover {
 public:
  // Only MTE1 and MTE2 of a cube core have this port bound.
  sc_core::sc_port<L1If, 1, sc_core::SC_ZERO_OR_MORE_BOUND> l1{"l1"};

  Mte(const sc_core::sc_module_name& name, const UnitPlace& place, isa::Pipe pipe) : Mover(name, place, pipe) {}

 private:
  std::optional<Occupancy> begin_work() override;
  std::optional<Occupancy> go_on() override;

  std::optional<L1If::Side> side_in_l1_;  // whether the running move reads or writes L1
  bool has_carried_ = false;
};

}  // namespace ascsim::models

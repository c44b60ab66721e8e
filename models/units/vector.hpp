// The vector unit: repeats of 256 bytes through a pipeline that takes time to fill and to drain.
#pragma once

#include "models/buffers/ub.hpp"
#include "models/units/mover.hpp"

namespace ascsim::models {

class Vector final : public Mover {
 public:
  sc_core::sc_port<UbIf> ub{"ub"};

  Vector(const sc_core::sc_module_name& name, const UnitPlace& place) : Mover(name, place, isa::Pipe::Vector) {}

  void begin_launch(std::optional<uint64_t> jitter_seed) override;

 private:
  std::optional<Occupancy> begin_work() override;
  std::optional<Occupancy> go_on() override;
  void start_threads(const isa::Region& table);
  Instruction::Cost cost_of(const isa::Part& part);
  Cycles start_delay() const;

  std::optional<Cycles> last_done_;
};

}  // namespace ascsim::models

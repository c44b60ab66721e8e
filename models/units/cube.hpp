// The cube: a MAC array that multiplies one fractal by another per step.
#pragma once

#include "models/buffers/l0c.hpp"
#include "models/units/pipe.hpp"

namespace ascsim::models {

class Cube final : public Pipe {
 public:
  sc_core::sc_port<UnitFlagIf> l0c{"l0c"};

  Cube(const sc_core::sc_module_name& name, const UnitPlace& place) : Pipe(name, place, isa::Pipe::Cube) {}

  std::optional<Blocked> blocked() const override;

 private:
  std::optional<Occupancy> begin_work() override;
  // Under the unit flag: writes the result block by block, each once its bit allows.
  std::optional<Occupancy> go_on() override;
  Cycles written_by() const { return start_ + Cycles(isa::ceil_div(elapsed_, std::ssize(bits_))); }
  Occupancy end_blocks(Cycles free);

  Cycles start_;
  Cycles multiplying_;
  std::vector<UnitFlagIf::Bit*> bits_;
  size_t next_bit_ = 0;
  int64_t elapsed_ = 0;  // since the start, in 1 / blocks of a cycle, so that each block takes a whole number
  Cycles first_writable_;
  DeferredCause going_on_;
  int64_t awaited_address_ = 0;

  // A further step of K finds the blocks as the step before left them.
  isa::Region last_result_;
  int64_t last_version_ = -1;  // the version of the unit flags that it last saw
  ShortId last_store_;
};

}  // namespace ascsim::models

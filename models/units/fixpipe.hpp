// FixPipe: drains L0C through its converters, and under the unit flag follows the cube block by block.
#pragma once

#include "models/buffers/l0c.hpp"
#include "models/units/mover.hpp"

namespace ascsim::models {

class FixPipe final : public Mover {
 public:
  sc_core::sc_port<UnitFlagIf> l0c{"l0c"};

  FixPipe(const sc_core::sc_module_name& name, const UnitPlace& place) : Mover(name, place, isa::Pipe::Fix) {}

  std::optional<Blocked> blocked() const override;

 private:
  // Blocks whose times are known move as one transfer, up to this many. That bounds how late the cube learns of them.
  static constexpr size_t kLongestRun = 64;

  enum class Step : uint8_t { AwaitBlock, StartRun, EndRun };

  std::optional<Occupancy> begin_work() override;
  std::optional<Occupancy> go_on() override;

  // Each says whether it is done.
  bool await_block();
  bool start_run();
  bool end_run();

  double bytes_per_cycle_ = 0;
  std::vector<UnitFlagIf::Bit*> bits_;
  size_t first_ = 0;  // the first block of the run
  Step step_ = Step::AwaitBlock;
  Cycles run_start_;
  std::vector<double> read_by_;  // for each block of the run, from its start and with a free port
  ShortId last_product_;
  record::Stalled stalled_;
  int64_t awaited_address_ = 0;
};

}  // namespace ascsim::models

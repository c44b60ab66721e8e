// What the pipes that reach global memory share. A move has a set-up, its bytes at up to some rate, and a latency that
// later moves overlap.
#pragma once

#include "models/memory/global_memory.hpp"
#include "models/units/pipe.hpp"

namespace ascsim::models {

class Mover : public Pipe {
 public:
  sc_core::sc_port<GlobalMemoryIf> global_memory{"global_memory"};

 protected:
  using Pipe::Pipe;

  const isa::MoveWork& work() const { return std::get<isa::MoveWork>(running_.part().work); }

  void set_up();
  // In place of set_up(), for work that is no plain move.
  void open(const Transfer& transfer);
  void start_carrying(Bytes bytes, double bytes_per_cycle);
  // Nothing, until the bytes have moved. They count as the work of what set their pace, until end_limit().
  std::optional<Limit> carried();
  void end_limit(Limit limit);
  Occupancy end_move();

 private:
  bool has_opened_ = false;  // a transfer in global memory, for the running instruction
  bool is_in_global_memory_ = false;
};

}  // namespace ascsim::models

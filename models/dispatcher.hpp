// Hands a launch's blocks, in order, to the cores as they come free.
#pragma once

#include <memory>

#include "models/core.hpp"

namespace ascsim::models {

class Dispatcher : public Process {
 public:
  Dispatcher(const sc_core::sc_module_name& name, ChipState& chip, const std::vector<std::unique_ptr<Core>>& cores);

  // Readies the cores that the launch will use, and returns them.
  std::vector<Core*> begin_launch();

  bool all_finished() const { return finished_blocks_ == chip_.launch->blocks; }
  int64_t unstarted_blocks() const { return chip_.launch->blocks - next_block_; }
  const Cause& last_finish() const { return last_finish_; }

 private:
  // The cores that take a block together: a whole AI core for a mixed kernel, else a single core.
  struct Seat {
    std::vector<CoreId> cores;
    size_t running = 0;
    Cycles free_at;
    Cause finished;
    CoreId last_core;
  };

  void run() override;
  void start_block(Seat& seat);
  void on_core_finished(Seat& seat, CoreId core);

  ChipState& chip_;
  const std::vector<std::unique_ptr<Core>>& cores_;
  std::vector<Seat> seats_;
  int64_t next_block_ = 0;
  int64_t finished_blocks_ = 0;
  Cause last_finish_;
  CoreId last_core_;
  Cause last_start_;
  Cycles next_start_;  // cores are started one after the other
};

}  // namespace ascsim::models

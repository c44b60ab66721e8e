// Hands a launch's blocks, in order, to the cores as they come free.
#pragma once

#include "models/core.hpp"

namespace ascsim::models {

class Dispatcher final : public sc_core::sc_module {
 public:
  sc_core::sc_port<BlockIf, 0> cores{"cores"};  // by CoreId::index()

  Dispatcher(const sc_core::sc_module_name& name, Clock& clock, const ChipSpec& chip);

  // Returns the cores that the launch will use.
  std::vector<CoreId> begin_launch(const Job& job);

  bool all_finished() const { return finished_blocks_ == job_->blocks; }
  int64_t unstarted_blocks() const { return job_->blocks - next_block_; }
  const Cause& last_finish() const { return last_finish_; }

 private:
  // The cores that take a block together: a whole AI core for a mixed kernel, else a single core.
  struct Seat {
    std::vector<CoreId> cores;
    size_t running = 0;
    Cycles free_at;
    Cause finished;
    CoreId last_core;
    bool has_code = false;
  };

  bool has_more() const { return next_block_ < job_->blocks && !job_->kernel.has_failed(); }
  BlockIf& core(CoreId id) { return *cores[static_cast<int>(id.index())]; }
  void start_blocks();
  void start_block(Seat& seat);
  void on_core_finished(Seat& seat, CoreId id);

  const Clock& clock_;
  const ChipSpec& chip_;
  Alarm alarm_;
  const Job* job_ = nullptr;
  std::vector<Seat> seats_;
  int64_t next_block_ = 0;
  int64_t finished_blocks_ = 0;
  Cause last_finish_;
  CoreId last_core_;
  Cause last_start_;
  Cycles next_start_;  // cores are started one after the other
  Cycles cold_fetch_;  // from the start of a core's first block to its first instruction
};

}  // namespace ascsim::models

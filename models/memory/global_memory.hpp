// Global memory's timing: each core's ports, behind a bandwidth that all cores share.
#pragma once

#include <vector>

#include "models/memory/fair_share.hpp"
#include "models/process.hpp"

namespace ascsim::models {

class GlobalMemory : public Process {
 public:
  GlobalMemory(const sc_core::sc_module_name& name, const Clock& clock, size_t ports);

  void begin_launch(double bytes_per_cycle);

  // A port carries one transfer at a time. Its `owner` is woken when that has ended.
  void start(size_t port, Process& owner, Bytes bytes, double port_bytes_per_cycle);
  bool is_busy(size_t port) const { return owners_[port] != nullptr; }

 private:
  void run() override;
  void finish_due_transfers();
  void plan_next_finish();

  FairShare bandwidth_;
  std::vector<Process*> owners_;
  std::vector<size_t> finished_;
};

}  // namespace ascsim::models

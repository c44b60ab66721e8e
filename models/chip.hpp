// The simulated device. A process has one, as SystemC elaborates once; it takes on any chip's figures in turn.
#pragma once

#include "models/dispatcher.hpp"

namespace ascsim::models {

class Chip final : public sc_core::sc_module {
 public:
  static Chip& get();

  // From here on the device is this chip, with cleared buffers.
  void configure(const ChipSpec& spec);
  const ChipSpec& spec() const { return spec_; }

  // Runs a launch to its end, or until nothing can move. Either way the device is ready for the next.
  JobResult run(const Job& job);

  // For the kernel, while it runs.
  Cycles now() const { return clock_.now(); }
  std::span<const Record> take_written_records() { return log_.take_written(); }
  void list_queued(InstructionSet& instructions) const;

 private:
  explicit Chip(const sc_core::sc_module_name& name);

  void simulate();
  Cause give_up(JobResult& result);

  Clock clock_;
  ChipSpec spec_;
  Log log_;
  Ffts ffts_;
  GlobalMemory global_memory_;
  Dispatcher dispatcher_;
  std::vector<std::unique_ptr<Core>> cores_;  // by CoreId::index()
  std::vector<Core*> used_;                   // by the launch
};

}  // namespace ascsim::models

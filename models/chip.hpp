// The simulated device. A process uses one at a time, which takes on any chip's figures in turn.
#pragma once

#include "models/dispatcher.hpp"

namespace ascsim::models {

class Chip final : public sc_core::sc_module {
 public:
  // From here on the device is this chip, with cleared buffers. It is built anew only if it has too few cores.
  static void configure(const ChipSpec& spec);
  static Chip& get() { return *present; }

  const ChipSpec& spec() const { return spec_; }

  // Runs a launch to its end, or until nothing can move. Either way the device is ready for the next.
  JobResult run(const Job& job);

  // The kernel's context calls these while it runs.
  Cycles now() const { return clock_.now(); }
  std::span<const Record> take_written_records() { return log_.take_written(); }
  void list_queued(InstructionSet& instructions) const;

 private:
  Chip(const sc_core::sc_module_name& name, const Context& context, int ai_cores);

  void simulate();
  Cause give_up(JobResult& result);

  static inline Chip* present = nullptr;

  Context context_;
  Clock clock_;
  ChipSpec spec_;
  Log log_;
  Ffts ffts_;
  GlobalMemory global_memory_;
  Dispatcher dispatcher_;
  std::vector<std::unique_ptr<Core>> cores_;  // by CoreId::index()
  std::vector<Core*> used_;                   // the cores that the launch uses
};

}  // namespace ascsim::models

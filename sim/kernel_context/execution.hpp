// One launch as it runs: the kernel's code on each core, the chip, and the reader of its log.
#pragma once

#include "sim/kernel_context/descriptors.hpp"
#include "sim/kernel_context/program_memory.hpp"
#include "sim/kernel_context/watchdog.hpp"
#include "sim/log/pages.hpp"
#include "sim/log/retirement.hpp"

namespace ascsim::sim {

class KernelContext;

// From here on the device is this chip, with cleared buffers.
void configure_chip(const models::ChipSpec& spec);

// The instructions that the monitor has seen last as long as this does.
class Execution final : private models::Kernel {
 public:
  // Made on the stack of the thread that launches, where the arguments lie.
  explicit Execution(const Launch& its_launch);
  ~Execution();
  Execution(const Execution&) = delete;
  Execution& operator=(const Execution&) = delete;

  // To its end, or until nothing can move. Either way the device is ready for the next.
  LaunchResult run_to_end();

 private:
  friend class KernelContext;

  Exit run(models::Scalar& unit, const isa::CoreRegisters& registers) override;
  bool has_failed() const override { return failure.runaway || failure.crash || failure.refusal || failure.stop; }
  std::vector<isa::Region::Extent> indexed_runs(const models::Ticket& running) override;

  // Lets the log's reader catch up. Only then may the simulation touch what that has.
  void catch_up();
  Monitor& caught_up_monitor();
  void finish_values();
  // Folds the critical path and drops unused descriptors, if there are many.
  void bound_memory();
  void drop_unused_descriptors();

  // The contexts of the cores share these.
  const Launch& launch;
  const models::ChipSpec& chip;
  isa::Forms& forms;
  Descriptors descriptors;
  Watchdog watchdog;
  ProgramMemory program_memory;
  CodeFailure failure;
  std::optional<isa::Site> first_read;
  SyncTally compiler_syncs;
  bool knows_cores = false;  // the kernel has asked which core it is on
  std::vector<isa::CoreMemory> memories;
  std::vector<std::unique_ptr<KernelContext>> contexts;

  // The reader writes these, so they keep to cache lines of their own.
  alignas(128) LaunchValues values;
  Retirement retirement;
  alignas(128) LogPages pages;
};

}  // namespace ascsim::sim

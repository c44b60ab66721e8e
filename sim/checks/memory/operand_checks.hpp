// Keeps instructions that would leave their buffers from running.
#pragma once

#include "models/chips/chip_spec.hpp"
#include "sim/checks/findings.hpp"
#include "sim/device_memory.hpp"
#include "sim/operation.hpp"

namespace ascsim::sim {

class OperandChecks {
 public:
  OperandChecks(const models::ChipSpec& chip, isa::FreedUb freed_ub, DeviceMemory& memory, Findings& findings)
      : chip_(chip), ub_of_kernel_(chip.ub_of_kernel(freed_ub)), memory_(memory), findings_(findings) {}

  // Whether admit() would let the region pass without a word. It reports nothing, so any thread may call it.
  bool is_sound(isa::Pipe pipe, const isa::Region& region);
  bool admit(const Operation& operation);

 private:
  bool faults_on_address(isa::Pipe pipe, const isa::Region& empty) const;
  bool is_addressable(const models::Event& event, const isa::Region& region);
  bool is_inside(const models::Event& event, const isa::Region& region);
  bool is_inside_allocation(const models::Event& event, const isa::Region& region);
  void warn_of_reserved_ub(const models::Event& event, const isa::Region& region);
  bool is_aligned(const models::Event& event, const isa::Region& region);

  const models::ChipSpec& chip_;
  Bytes ub_of_kernel_;
  DeviceMemory& memory_;
  Findings& findings_;
};

}  // namespace ascsim::sim

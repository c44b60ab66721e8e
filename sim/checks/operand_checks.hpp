// Keeps instructions that would leave their buffers from running, and records what the hardware objects to.
#pragma once

#include "models/chip_spec.hpp"
#include "models/monitor.hpp"
#include "sim/checks/finding.hpp"
#include "sim/device_memory.hpp"

namespace ascsim::sim {

class OperandChecks : public models::Monitor {
 public:
  OperandChecks(const models::ChipSpec& chip, const DeviceMemory& memory, std::vector<Finding>& findings)
      : chip_(chip), memory_(memory), findings_(findings) {}

  bool admit(const models::Operation& operation) override;
  void on_operand_error(const models::Event& event, const isa::OperandError& error) override;
  void on_flag_misuse(const models::Event& event, const std::string& problem, const std::string& fix) override;

  bool has_dropped_an_instruction() const { return has_dropped_; }

 private:
  bool is_inside(const models::Event& event, const isa::Region& region);
  bool is_aligned(const models::Event& event, const isa::Region& region);
  void report(FindingKind kind, const models::Event& event, const std::string& problem, std::string fix);

  const models::ChipSpec& chip_;
  const DeviceMemory& memory_;
  std::vector<Finding>& findings_;
  bool has_dropped_ = false;
};

}  // namespace ascsim::sim

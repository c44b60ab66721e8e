// How the hardware shows a kernel to the run's checks.
#pragma once

#include <string>

#include "isa/machine/problem.hpp"
#include "models/call_stack.hpp"
#include "models/operation.hpp"

namespace ascsim::models {

class Monitor {
 public:
  virtual ~Monitor() = default;

  // Where the kernel made a call. A plain access comes without a site, which is filled in.
  virtual PlaceId locate(const CallStack& calls, isa::Site& site) = 0;

  // Asked in program order about each instruction and each sync that exists. If the answer is no, it is dropped.
  virtual bool admit(const Operation& operation) = 0;
  // Whether global memory holds what a board would have there. It may not, in a run without values.
  virtual bool holds_values(const isa::Region& region) const = 0;

  // A call that ran without values may have changed these bytes of global memory.
  virtual void on_values_skipped(const isa::Region& region) = 0;
  // Each admitted operation takes effect after all that it waited for, and just before its values are computed.
  virtual void on_effect(const Operation& operation) = 0;
  virtual void on_block_end(const Event& block) = 0;
  virtual void on_core_identity_read() = 0;

  virtual void on_problem(const Event& event, const isa::Problem& problem) = 0;
  virtual void on_operand_error(const Event& event, const isa::OperandError& error) = 0;
  virtual void on_flag_misuse(const Event& event, const std::string& problem, const std::string& fix) = 0;
};

}  // namespace ascsim::models

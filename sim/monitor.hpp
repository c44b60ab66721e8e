// How a launch is shown to the run's checks.
#pragma once

#include <string>

#include "isa/machine/problem.hpp"
#include "sim/call_stack.hpp"
#include "sim/operation.hpp"

namespace ascsim::sim {

class Monitor {
 public:
  virtual ~Monitor() = default;

  // The log's reader calls these three, beside the simulation. The first comes in each core's program order.
  virtual void on_issue(const Issue& issue) = 0;
  // Each instruction takes effect after all that it waited for, and just before its values are computed.
  virtual void on_effect(const Operation& operation) = 0;
  virtual void on_block_end(const models::Event& block) = 0;

  // The simulation calls these two at any time. They say that admit() need not be asked.
  virtual bool is_sound(isa::Pipe pipe, const isa::Region& region) = 0;
  virtual bool wants_every_call() const = 0;
  // And this when a core's code has returned or been given up.
  virtual void on_code_end() = 0;

  // All the rest is called only while the reader has caught up and stands still.
  // Where the kernel made a call. A plain access comes without a site, which is filled in.
  virtual models::PlaceId locate(const CallStack& calls, isa::Site& site) = 0;
  // If the answer is no, the instruction is dropped.
  virtual bool admit(const Operation& operation) = 0;
  virtual void on_core_identity_read() = 0;

  // The reader calls these as well.
  virtual void on_problem(const models::Event& event, const isa::Problem& problem) = 0;
  virtual void on_operand_error(const models::Event& event, const isa::OperandError& error) = 0;
  virtual void on_flag_misuse(const models::Event& event, const std::string& problem, const std::string& fix) = 0;
};

}  // namespace ascsim::sim

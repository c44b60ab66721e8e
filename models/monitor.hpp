// How the hardware tells the run about a kernel's faults.
#pragma once

#include <string>

#include "isa/errors.hpp"
#include "models/operation.hpp"

namespace ascsim::models {

class Monitor {
 public:
  virtual ~Monitor() = default;

  // Asked before an instruction is queued. If the answer is no, it is dropped.
  virtual bool admit(const Operation& operation) = 0;

  virtual void on_operand_error(const Event& event, const isa::OperandError& error) = 0;
  virtual void on_flag_misuse(const Event& event, const std::string& problem, const std::string& fix) = 0;
};

}  // namespace ascsim::models

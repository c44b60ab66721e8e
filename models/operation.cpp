#include "models/operation.hpp"

#include "models/monitor.hpp"

namespace ascsim::models {

void Operation::take_effect() const {
  monitor->on_effect(*this);
  if (!has_values) return;
  try {
    instruction.definition->execute(instruction, *memory);
  } catch (const isa::OperandError& error) {
    monitor->on_operand_error(event, error);
  }
}

}  // namespace ascsim::models

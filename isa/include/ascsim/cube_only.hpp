// Instructions that PTO compiles to nothing for a vector core, so that mixed kernels call them without a guard.
#pragma once

#include "ascsim/call.hpp"

namespace ascsim::isa {

inline pto::RecordEvent issue_on_cube_only(const Definition& definition, const Operands& operands, const Call& call) {
  if (core_registers.core_kind == CoreKind::Cube) return issue(definition, operands, call);
  wait_for_events(call);
  return {call.site};
}

}  // namespace ascsim::isa

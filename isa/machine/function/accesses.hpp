// A vector function's accesses to UB: their footprint, and those that lack a mem_bar or a flush.
#pragma once

#include "isa/machine/function/analysis.hpp"
#include "isa/machine/lowering.hpp"

namespace ascsim::isa {

// It leaves out what the function reads of its own results. The last region is Indexed if data decide an address.
// Throws OperandError for an address that is misaligned or outside UB.
Footprint follow_accesses(Lowering& out, const Analysis& analysis);

}  // namespace ascsim::isa

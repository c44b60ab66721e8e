// A5's comparisons and selections. The calls' masks are tiles of bytes.
#pragma once

#include "isa/machine/vector/instructions.hpp"
#include "pto/instructions/select.hpp"

namespace ascsim::isa {

VectorFunction function_of(const Comparison& call);
VectorFunction function_of(const MaskedChoice& call);

}  // namespace ascsim::isa

// The conversions that scale by Register::DequantScale, for a lowering to emit.
#pragma once

#include "ascsim/machine/convert.hpp"
#include "isa/machine/lowering.hpp"

namespace ascsim::isa {

void emit(Lowering& out, const DequantiseToHalf& conversion);
void emit(Lowering& out, const DequantiseToBytes& conversion);

}  // namespace ascsim::isa

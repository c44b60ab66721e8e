// The copies and fills, for a lowering to emit. One that writes global memory obeys the atomic mode.
#pragma once

#include "ascsim/machine/copy.hpp"
#include "isa/machine/lowering.hpp"

namespace ascsim::isa {

void emit(Lowering& out, const BlockCopy& copy);
void emit(Lowering& out, const ByteCopy& copy);
void emit(Lowering& out, const PitchedCopy& copy);
void emit(Lowering& out, const NdToNz& load);
void emit(Lowering& out, const FractalLoad& load);
void emit(Lowering& out, const TensorLoad& load);
void emit(Lowering& out, const BufferFill& fill);

// The registers that put two loops around a PitchedCopy.
struct LoopRegisters {
  Register counts;
  Register inner;
  Register outer;
};

constexpr LoopRegisters loop_registers(Space dst) {
  using enum Register;
  return dst == Space::Ub   ? LoopRegisters{LoopsToUb, Loop1ToUb, Loop2ToUb}
         : dst == Space::L1 ? LoopRegisters{LoopsToL1, Loop1ToL1, Loop2ToL1}
                            : LoopRegisters{LoopsFromUb, Loop1FromUb, Loop2FromUb};
}

}  // namespace ascsim::isa

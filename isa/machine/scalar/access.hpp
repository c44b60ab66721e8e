// The scalar unit's own accesses to memory, for a lowering to emit.
#pragma once

#include "ascsim/machine/scalar.hpp"
#include "isa/machine/lowering.hpp"

namespace ascsim::isa {

// A value that is read goes to the kernel's result. See Lowering::read() for one that the lowering needs.
void emit(Lowering& out, const ElementAccess& access, std::optional<DType> type = {});
void emit(Lowering& out, const Fence& fence);

// An access through a plain pointer. In C++ the kernel's own code then moves the bytes.
struct PointerAccess {
  GlobalPointer global;
  Address address;
  int64_t bytes;
  int64_t alignment;
  ScalarOperand scalar;  // present for a store
  bool is_volatile = false;
  bool moves_bytes = false;
};

namespace ops {
extern const DefinitionOf<PointerAccess> scalar_load, scalar_store;
}  // namespace ops

// Scalar code of the library that goes through elements of UB, and whose own course no later instruction depends on.
struct ScalarLoop {
  Footprint footprint;
  int64_t accesses;
  Values values;
};

void emit(Lowering& out, ScalarLoop loop);

}  // namespace ascsim::isa

// The vector instructions that go lane by lane, for a lowering to emit.
#pragma once

#include "isa/machine/vector/sweep.hpp"

namespace ascsim::isa {

void emit(Lowering& out, const VectorOperation& operation);
void emit(Lowering& out, const BlockBroadcast& broadcast);
void emit(Lowering& out, const VectorCompare& compare);
void emit(Lowering& out, const VectorSelect& select);
void emit(Lowering& out, const CompareMaskMove& move);
void emit(Lowering& out, const UbCopy& copy);

// vcopy in count mode, which emit() hands on: the mask counts the elements of each repeat, however many those are.
void emit_counted_copy(Lowering& out, const VectorOperation& copy);

// A5's vector pipe runs loops over registers. Each is one instruction, which the hardware orders against the next.
struct VectorFunction {
  Footprint footprint;
  VectorSteps steps;
  Values values;
  bool discards_values = false;
  decltype(Plan::list_indexed) list_indexed = nullptr;
};

void emit(Lowering& out, VectorFunction function);

}  // namespace ascsim::isa

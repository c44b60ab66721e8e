// The vector instructions that gather, sort and transpose, for a lowering to emit.
#pragma once

#include "ascsim/machine/reorder.hpp"
#include "isa/machine/vector/instructions.hpp"

namespace ascsim::isa {

void emit(Lowering& out, const VectorGather& gather);
void emit(Lowering& out, const RunSort& sort);
void emit(Lowering& out, const ListMerge& given);
void emit(Lowering& out, const SquareTranspose& transpose);
void emit(Lowering& out, const AddressListWrite& write);
void emit(Lowering& out, const ListTranspose& transpose);

// A5 has the sorts and transpositions too, and orders each against the next instruction by itself.
inline VectorWork work_of(const Lowering& out, VectorClass operation, int64_t element_bytes, int64_t repeats) {
  return {.steps = {{operation, element_bytes <= 2, 1, repeats}}, .ends_with_barrier = out.on_a5()};
}

}  // namespace ascsim::isa

// What the instructions that write constants share.
#pragma once

#include "isa/machine/values/lanes.hpp"
#include "isa/pto/vector/pass.hpp"

namespace ascsim::isa {

// A2/A3 fills and copies no bytes, but pairs of them.
constexpr DType unit_of(DType type) { return size_of(type) == 1 ? DType::U16 : type; }

// One vector_dup under the present mask.
inline void duplicate(Lowering& out, DType type, uint64_t bits, const VectorOperand& dst, int64_t repeats = 1) {
  const uint64_t unit = size_of(type) == 1 ? bits << 8 | bits : bits;
  emit(out, VectorOperation{.opcode = VectorOpcode::Duplicate,
                            .type = unit_of(type),
                            .dst = dst,
                            .scalar = {unit, true},
                            .repeats = repeats});
}

// The same over so many elements, where count mode is on.
inline void duplicate_counted(Lowering& out, DType type, uint64_t bits, const Address& dst, int64_t elements) {
  out.set_mask(0, static_cast<uint64_t>(ceil_div(elements * size_of(type), size_of(unit_of(type)))));
  duplicate(out, type, bits, {dst});
}

inline void fill_region(const CoreMemory& memory, const Region& region, DType type, uint64_t bits) {
  region.for_each_burst([&](int64_t address) {
    fill_elements(type, bits, memory.at(region.space, address), region.burst / size_of(type));
  });
}

}  // namespace ascsim::isa

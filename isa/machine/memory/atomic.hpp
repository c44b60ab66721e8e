// The mode in which MTE3 and FixPipe combine what they store with what global memory holds.
#pragma once

#include "isa/machine/lowering.hpp"
#include "isa/machine/simd/simd.hpp"

namespace ascsim::isa {

struct AtomicMode {
  bool is_on = false;
  DType type = DType::U8;
  simd::Binary operation = simd::Binary::Add;

  Access access() const { return is_on ? Access::Update : Access::Write; }
  // A plain copy if the mode is off. Bytes after the last whole element are left alone if it is on.
  void store(const std::byte* from, std::byte* to, int64_t bytes) const;
};

// As the control register has it now.
AtomicMode atomic_mode(const Lowering& out);

// What a library puts around an atomic store.
void begin_atomic_add(Lowering& out, DType type);
void end_atomic_mode(Lowering& out);

// Reports a mode that takes the elements of a store for another type.
void require_atomic_type(Lowering& out, DType stored);

}  // namespace ascsim::isa

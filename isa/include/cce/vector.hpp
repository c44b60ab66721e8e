// The CCE vector intrinsics that go lane by lane, and the mask.
#pragma once

#include "ascsim/elements.hpp"
#include "ascsim/machine/registers.hpp"
#include "ascsim/machine/vector.hpp"

inline void set_mask_norm(ASCSIM_SITE) { write_control(ascsim::isa::control::kMaskCounts, 0, site); }
inline void set_mask_count(ASCSIM_SITE) { write_control(ascsim::isa::control::kMaskCounts, 1, site); }
inline void set_vector_mask(uint64_t high, uint64_t low, ASCSIM_SITE) {
  issue(ascsim::isa::ops::write_mask, {high, low}, site);
}
inline void set_ctrl(uint64_t value, ASCSIM_SITE) { write_register(ascsim::isa::Register::Control, value, site); }
inline int64_t get_ctrl() { return static_cast<int64_t>(read_register(ascsim::isa::Register::Control)); }

template <typename T, typename Value>
void vector_dup(T* dst, Value value, int64_t repeats, int64_t block_stride, int64_t /*src_block_stride*/,
                int64_t repeat_stride, int64_t /*src_repeat_stride*/, ASCSIM_SITE) {
  using namespace ascsim::isa;
  static_assert(sizeof(T) == 2 || sizeof(T) == 4, "vector_dup takes elements of 16 or 32 bits");
  issue(ops::vector_operation,
        {.opcode = VectorOpcode::Duplicate,
         .type = dtype_of<T>(),
         .dst = {address_in(Space::Ub, dst), block_stride, repeat_stride},
         .scalar = scalar_operand(static_cast<T>(value)),
         .repeats = repeats},
        site);
}

template <typename T>
void vadd(T* dst, T* a, T* b, int64_t repeats, int64_t dst_block_stride, int64_t a_block_stride, int64_t b_block_stride,
          int64_t dst_repeat_stride, int64_t a_repeat_stride, int64_t b_repeat_stride, ASCSIM_SITE) {
  using namespace ascsim::isa;
  static_assert(OneOf<T, float, half, int32_t, int16_t>, "vadd takes float, half, int32_t or int16_t");
  issue(ops::vector_operation,
        {.opcode = VectorOpcode::Add,
         .type = dtype_of<T>(),
         .dst = {address_in(Space::Ub, dst), dst_block_stride, dst_repeat_stride},
         .a = {address_in(Space::Ub, a), a_block_stride, a_repeat_stride},
         .b = {address_in(Space::Ub, b), b_block_stride, b_repeat_stride},
         .repeats = repeats},
        site);
}

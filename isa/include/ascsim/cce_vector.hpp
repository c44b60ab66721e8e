// The CCE vector intrinsics, which take their operands' strides in blocks of 32 bytes, and the mask.
#pragma once

#include <type_traits>

#include "ascsim/cce_copy.hpp"
#include "ascsim/scalar_types.hpp"

namespace ascsim::isa {

namespace ops {
extern const Definition vector_dup, vadd;
}  // namespace ops

struct RawVector {
  struct Operand {
    const volatile void* at = nullptr;
    uint16_t block_stride = 0;
    uint16_t repeat_stride = 0;
  };

  DType type = DType::U32;
  uint8_t repeats = 0;
  Operand to;
  Operand first = {};
  Operand second = {};
  uint32_t pattern = 0;
  VectorMask mask = core_registers.vector_mask;
};

}  // namespace ascsim::isa

inline void set_mask_norm() { ascsim::isa::core_registers.vector_mask.counts = false; }
inline void set_mask_count() { ascsim::isa::core_registers.vector_mask.counts = true; }

inline void set_vector_mask(uint64_t high, uint64_t low) {
  ascsim::isa::core_registers.vector_mask.high = high;
  ascsim::isa::core_registers.vector_mask.low = low;
}

template <typename T, typename Value>
void vector_dup(T* dst, Value value, uint8_t repeats, uint16_t block_stride, uint16_t /*src_block_stride*/,
                uint16_t repeat_stride, uint16_t /*src_repeat_stride*/,
                ascsim::isa::Site site = ascsim::isa::Site::here()) {
  using namespace ascsim::isa;
  const RawFill fill = fill_with(dst, static_cast<T>(value));
  issue_raw(
      ops::vector_dup,
      RawVector{
          .type = fill.type, .repeats = repeats, .to = {dst, block_stride, repeat_stride}, .pattern = fill.pattern},
      site);
}

template <typename T>
void vadd(T* dst, T* a, T* b, uint8_t repeats, uint8_t dst_block_stride, uint8_t a_block_stride, uint8_t b_block_stride,
          uint8_t dst_repeat_stride, uint8_t a_repeat_stride, uint8_t b_repeat_stride,
          ascsim::isa::Site site = ascsim::isa::Site::here()) {
  using namespace ascsim::isa;
  static_assert(
      std::is_same_v<T, float> || std::is_same_v<T, half> || std::is_same_v<T, int32_t> || std::is_same_v<T, int16_t>,
      "vadd takes float, half, int32_t or int16_t");
  constexpr DType kWide = std::is_integral_v<T> ? DType::I32 : DType::F32,
                  kNarrow = std::is_integral_v<T> ? DType::I16 : DType::F16;
  issue_raw(ops::vadd,
            RawVector{sizeof(T) == 4 ? kWide : kNarrow,
                      repeats,
                      {dst, dst_block_stride, dst_repeat_stride},
                      {a, a_block_stride, a_repeat_stride},
                      {b, b_block_stride, b_repeat_stride}},
            site);
}

// The CCE intrinsics that copy and fill, but for those that only the 950 has. Streams (sid) mean nothing here.
#pragma once

#include "ascsim/elements.hpp"
#include "ascsim/machine/copy.hpp"
#include "cce/generation.hpp"

enum pad_t : int { PAD_NONE, PAD_MODE1, PAD_MODE2, PAD_MODE3, PAD_MODE4, PAD_MODE5, PAD_MODE6, PAD_MODE7, PAD_MODE8 };

namespace ascsim::isa {

using BytePointer = const volatile void*;

// A copy's record with its addresses; the other members follow.
template <typename Record>
Record copy_between(Space to, BytePointer dst, Space from, BytePointer src, auto... rest) {
  return {global_pointer(to == Space::Gm     ? dst
                         : from == Space::Gm ? src
                                             : nullptr),
          to == Space::Gm ? kGlobalStart : address_in(to, dst),
          from == Space::Gm ? kGlobalStart : address_in(from, src), rest...};
}

// A packed word has four fields of 16 bits, of which the first may begin with the stream.
constexpr int64_t quarter_of(uint64_t word, int index) { return static_cast<uint16_t>(word >> 16 * index); }
constexpr int64_t count_after_stream(uint64_t word) { return quarter_of(word, 0) >> 4; }

// The repeats are in bits 14:0, the length in 30:16 and the gap in 46:32.
inline void fill_buffer(Space space, BytePointer dst, uint64_t layout, ScalarOperand pattern, Site site) {
  issue(ops::buffer_fill,
        {address_in(space, dst), quarter_of(layout, 0), quarter_of(layout, 1), quarter_of(layout, 2), pattern}, site);
}

// A destination of 16-bit elements takes the low half of a wider value.
template <typename T, typename Value>
ScalarOperand fill_pattern(Value value) {
  static_assert(sizeof(Value) == 2 || sizeof(Value) == 4, "the fill value must have 16 or 32 bits");
  if constexpr (!std::is_void_v<T>) {
    if (sizeof(T) == 2) return {word_pattern(bits_of(value), 2), true};
  }
  return {word_pattern(bits_of(value), sizeof(Value)), true};
}

}  // namespace ascsim::isa

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ASCSIM_COPY_POINTERS volatile void *dst, const volatile void *src

#define ASCSIM_BLOCK_COPY(name, to, from)                                                                     \
  inline void name(ASCSIM_COPY_POINTERS, int64_t /*sid*/, int64_t bursts, int64_t blocks, int64_t src_gap,    \
                   int64_t dst_gap, ASCSIM_SITE) {                                                            \
    using namespace ascsim::isa;                                                                              \
    issue(ops::block_copy,                                                                                    \
          copy_between<BlockCopy>(Space::to, dst, Space::from, src, bursts, blocks, src_gap, dst_gap), site); \
  }                                                                                                           \
  inline void name(ASCSIM_COPY_POINTERS, uint64_t packed, ASCSIM_SITE) {                                      \
    using namespace ascsim::isa;                                                                              \
    ::name(dst, src, 0, count_after_stream(packed), quarter_of(packed, 1), quarter_of(packed, 2),             \
           quarter_of(packed, 3), site);                                                                      \
  }
ASCSIM_BLOCK_COPY(copy_gm_to_ubuf, Ub, Gm)
ASCSIM_BLOCK_COPY(copy_ubuf_to_gm, Gm, Ub)
ASCSIM_BLOCK_COPY(copy_cbuf_to_gm, Gm, L1)
#undef ASCSIM_BLOCK_COPY

inline void copy_gm_to_cbuf(ASCSIM_COPY_POINTERS, int64_t /*sid*/, int64_t bursts, int64_t blocks, int64_t src_gap,
                            int64_t dst_gap, pad_t mode, ASCSIM_SITE) {
  using namespace ascsim::isa;
  issue(ops::block_copy,
        copy_between<BlockCopy>(Space::L1, dst, Space::Gm, src, bursts, blocks, src_gap, dst_gap, mode), site);
}

inline void copy_gm_to_cbuf(ASCSIM_COPY_POINTERS, uint64_t packed, pad_t mode, ASCSIM_SITE) {
  using namespace ascsim::isa;
  ::copy_gm_to_cbuf(dst, src, 0, count_after_stream(packed), quarter_of(packed, 1), quarter_of(packed, 2),
                    quarter_of(packed, 3), mode, site);
}

#define ASCSIM_BYTE_COPY(name, size, to, from, global_gap, local_gap)                                            \
  template <int = 0>                                                                                             \
  void name(ASCSIM_COPY_POINTERS, int64_t /*sid*/, int64_t bursts, int64_t bytes, int64_t left, int64_t right,   \
            int64_t src_gap, int64_t dst_gap, ASCSIM_SITE) {                                                     \
    ASCSIM_ONLY_ON_A2A3();                                                                                       \
    using namespace ascsim::isa;                                                                                 \
    issue(ops::byte_copy,                                                                                        \
          copy_between<ByteCopy>(Space::to, dst, Space::from, src, size, bursts, bytes, left, right, global_gap, \
                                 local_gap),                                                                     \
          site);                                                                                                 \
  }
ASCSIM_BYTE_COPY(copy_gm_to_ubuf_align_b8, 1, Ub, Gm, src_gap, dst_gap)
ASCSIM_BYTE_COPY(copy_gm_to_ubuf_align_b16, 2, Ub, Gm, src_gap, dst_gap)
ASCSIM_BYTE_COPY(copy_gm_to_ubuf_align_b32, 4, Ub, Gm, src_gap, dst_gap)
ASCSIM_BYTE_COPY(copy_ubuf_to_gm_align_b8, 1, Gm, Ub, dst_gap, src_gap)
ASCSIM_BYTE_COPY(copy_ubuf_to_gm_align_b16, 2, Gm, Ub, dst_gap, src_gap)
ASCSIM_BYTE_COPY(copy_ubuf_to_gm_align_b32, 4, Gm, Ub, dst_gap, src_gap)
#undef ASCSIM_BYTE_COPY

inline void set_mov_pad_val(uint64_t bits, ASCSIM_SITE) { write_register(ascsim::isa::Register::PadToUb, bits, site); }

#define ASCSIM_ND_TO_NZ(name, size)                                                                                    \
  template <int = 0>                                                                                                   \
  void name(ASCSIM_COPY_POINTERS, int64_t /*sid*/, int64_t matrices, int64_t rows, int64_t cols,                       \
            int64_t src_matrix_pitch, int64_t src_pitch, int64_t strip_pitch, int64_t row_pitch, int64_t matrix_pitch, \
            ASCSIM_SITE) {                                                                                             \
    ASCSIM_ONLY_ON_A2A3();                                                                                             \
    using namespace ascsim::isa;                                                                                       \
    issue(ops::nd_to_nz,                                                                                               \
          copy_between<NdToNz>(Space::L1, dst, Space::Gm, src, size, matrices, rows, cols, src_matrix_pitch,           \
                               src_pitch, strip_pitch, row_pitch, matrix_pitch),                                       \
          site);                                                                                                       \
  }                                                                                                                    \
  template <int Later = 0>                                                                                             \
  void name(ASCSIM_COPY_POINTERS, uint64_t shape, uint64_t pitches, ASCSIM_SITE) {                                     \
    using namespace ascsim::isa;                                                                                       \
    ::name<Later>(dst, src, 0, count_after_stream(shape), quarter_of(shape, 1), quarter_of(shape, 2),                  \
                  quarter_of(shape, 3), quarter_of(pitches, 0), quarter_of(pitches, 1), quarter_of(pitches, 2),        \
                  quarter_of(pitches, 3), site);                                                                       \
  }
ASCSIM_ND_TO_NZ(copy_gm_to_cbuf_multi_nd2nz_b8, 1)
ASCSIM_ND_TO_NZ(copy_gm_to_cbuf_multi_nd2nz_b16, 2)
ASCSIM_ND_TO_NZ(copy_gm_to_cbuf_multi_nd2nz_b32s, 4)
#undef ASCSIM_ND_TO_NZ

#define ASCSIM_FILL_WITH(name, Value, space, guard)                                           \
  template <typename T, typename Given>                                                       \
  void name(T* dst, uint64_t layout, Given value, ASCSIM_SITE) {                              \
    guard;                                                                                    \
    using namespace ascsim::isa;                                                              \
    fill_buffer(Space::space, dst, layout, fill_pattern<T>(static_cast<Value>(value)), site); \
  }
#define ASCSIM_FILLS(name, from_register, space, guard)                  \
  ASCSIM_FILL_WITH(name, Given, space, guard)                            \
  ASCSIM_FILL_WITH(name##_h, half, space, guard)                         \
  ASCSIM_FILL_WITH(name##_bf16, bfloat16_t, space, guard)                \
  ASCSIM_FILL_WITH(name##_ui, uint32_t, space, guard)                    \
  template <int = 0>                                                     \
  void from_register(volatile void* dst, uint64_t layout, ASCSIM_SITE) { \
    guard;                                                               \
    fill_buffer(ascsim::isa::Space::space, dst, layout, {}, site);       \
  }
ASCSIM_FILLS(create_cbuf_matrix, set_l1_2d, L1, static_assert(true))
ASCSIM_FILLS(create_ca_matrix, set_l0a_2d, L0a, ASCSIM_ONLY_ON_A2A3())
ASCSIM_FILLS(create_cb_matrix, set_l0b_2d, L0b, ASCSIM_ONLY_ON_A2A3())
#undef ASCSIM_FILLS
#undef ASCSIM_FILL_WITH

#define ASCSIM_FILL_VALUE(name, Value)                                                                   \
  inline void name(Value value, ASCSIM_SITE) {                                                           \
    write_register(ascsim::isa::Register::FillValue, ascsim::isa::fill_pattern<void>(value).bits, site); \
  }
ASCSIM_FILL_VALUE(set_l0_set_value_h, half)
ASCSIM_FILL_VALUE(set_l0_set_value_bf16, bfloat16_t)
ASCSIM_FILL_VALUE(set_l0_set_value_ui, uint32_t)
#undef ASCSIM_FILL_VALUE
// NOLINTEND(bugprone-macro-parentheses)

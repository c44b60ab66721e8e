// The CCE intrinsics that move or fill raw bytes. The low 32 bits of an on-chip pointer are its offset in the buffer.
#pragma once

#include <cstdint>

#include "ascsim/core.hpp"

namespace ascsim::isa {

namespace ops {
extern const Definition copy_gm_to_ubuf, copy_ubuf_to_gm, copy_cbuf_to_gm, copy_cbuf_to_ubuf, copy_ubuf_to_cbuf,
    copy_ubuf_to_gm_align_v2, copy_gm_to_cbuf_align_v2, create_cbuf_matrix;
}  // namespace ops

// Lengths and pitches are in bytes.
struct RawCopy {
  const volatile void* to = nullptr;
  const volatile void* from = nullptr;
  uint32_t bursts = 0;
  uint32_t length = 0;
  uint64_t to_pitch = 0;
  uint64_t from_pitch = 0;
  bool second_vector_core = false;
  bool padded = false;
};

struct RawFill {
  const volatile void* to = nullptr;
  uint32_t pattern = 0;
  DType type = DType::U32;
  uint64_t layout = 0;  // create_cbuf_matrix's packed counts
};

inline int64_t offset_of(const volatile void* pointer) {
  return static_cast<uint32_t>(reinterpret_cast<uintptr_t>(pointer));
}

template <typename Raw>
void issue_raw(const Definition& definition, const Raw& raw, Site site) {
  Operands operands;
  operands.settings = Settings::of(raw);
  issue(definition, operands, site);
}

inline RawCopy in_blocks(const volatile void* to, const volatile void* from, uint16_t bursts, uint16_t length,
                         uint16_t from_gap, uint16_t to_gap) {
  return {to, from, bursts, 32U * length, 32 * (uint64_t{length} + to_gap), 32 * (uint64_t{length} + from_gap)};
}

template <typename T>
RawFill fill_with(const volatile void* to, T value) {
  static_assert(sizeof(T) == 2 || sizeof(T) == 4, "the fill value must have 16 or 32 bits");
  RawFill fill{.to = to, .type = sizeof(T) == 2 ? DType::U16 : DType::U32};
  __builtin_memcpy(&fill.pattern, &value, sizeof value);
  return fill;
}

}  // namespace ascsim::isa

// Lengths and gaps count blocks of 32 bytes.
#define ASCSIM_BLOCK_COPY(name)                                                                                        \
  inline void name(volatile void* dst, const volatile void* src, uint8_t /*stream*/, uint16_t bursts, uint16_t length, \
                   uint16_t src_gap, uint16_t dst_gap, ::ascsim::isa::Site site = ::ascsim::isa::Site::here()) {       \
    using namespace ::ascsim::isa;                                                                                     \
    issue_raw(ops::name, in_blocks(dst, src, bursts, length, src_gap, dst_gap), site);                                 \
  }
ASCSIM_BLOCK_COPY(copy_gm_to_ubuf)
ASCSIM_BLOCK_COPY(copy_ubuf_to_gm)
ASCSIM_BLOCK_COPY(copy_cbuf_to_gm)
ASCSIM_BLOCK_COPY(copy_ubuf_to_cbuf)
#undef ASCSIM_BLOCK_COPY

inline void copy_cbuf_to_ubuf(volatile void* dst, const volatile void* src, bool vector_core, uint16_t bursts,
                              uint16_t length, uint16_t src_gap, uint16_t dst_gap,
                              ascsim::isa::Site site = ascsim::isa::Site::here()) {
  using namespace ascsim::isa;
  RawCopy copy = in_blocks(dst, src, bursts, length, src_gap, dst_gap);
  copy.second_vector_core = vector_core;
  issue_raw(ops::copy_cbuf_to_ubuf, copy, site);
}

#if !defined(__NPU_ARCH__) || __NPU_ARCH__ != 2201
// A5's copies count bytes, and take the distance between the starts of two bursts.
inline void copy_ubuf_to_gm_align_v2(volatile void* dst, const volatile void* src, uint8_t /*stream*/, uint32_t bursts,
                                     uint32_t length, uint8_t /*cache_hint*/, uint64_t dst_pitch, uint32_t src_pitch,
                                     ascsim::isa::Site site = ascsim::isa::Site::here()) {
  using namespace ascsim::isa;
  issue_raw(ops::copy_ubuf_to_gm_align_v2, RawCopy{dst, src, bursts, length, dst_pitch, src_pitch}, site);
}

inline void copy_gm_to_cbuf_align_v2(volatile void* dst, const volatile void* src, uint8_t /*stream*/, uint32_t bursts,
                                     uint32_t length, uint8_t left_padding, uint8_t right_padding,
                                     bool pads_with_constant, uint8_t /*cache_hint*/, uint64_t src_pitch,
                                     uint32_t dst_pitch, ascsim::isa::Site site = ascsim::isa::Site::here()) {
  using namespace ascsim::isa;
  RawCopy copy{dst, src, bursts, length, dst_pitch, src_pitch};
  copy.padded = left_padding != 0 || right_padding != 0 || (pads_with_constant && length % 32 != 0);
  issue_raw(ops::copy_gm_to_cbuf_align_v2, copy, site);
}
#endif

// `layout` holds the repeats in bits 14:0, the blocks of each in 30:16 and the gap between them in 46:32.
template <typename T, typename Value>
void create_cbuf_matrix(T* dst, int64_t layout, Value value, ascsim::isa::Site site = ascsim::isa::Site::here()) {
  using namespace ascsim::isa;
  RawFill fill = fill_with(dst, value);
  if (sizeof(T) == 2) fill.type = DType::U16;
  fill.layout = static_cast<uint64_t>(layout);
  issue_raw(ops::create_cbuf_matrix, fill, site);
}

// Declared so that a template which is never instantiated may mention them.
template <typename T>
void set_nd_para(T /*layout*/) {
  static_assert(sizeof(T) == 0, "ascsim does not support set_nd_para; store an accumulator with TSTORE");
}

template <typename T>
void copy_matrix_cc_to_gm(T* /*dst*/, auto... /*rest*/) {
  static_assert(sizeof(T*) == 0, "ascsim does not support copy_matrix_cc_to_gm; store an accumulator with TSTORE");
}

// NOLINTNEXTLINE(bugprone-reserved-identifier): the name is the vendor's.
#define __VEC_SCOPE__ \
  _Pragma("GCC error \"ascsim does not support __VEC_SCOPE__ and the register-level intrinsics (vlds, vsts, ...)\"")

// The CCE vector intrinsics that go lane by lane, and the mask.
#pragma once

#include "cce/vector_fields.hpp"

inline void set_mask_norm(ASCSIM_SITE) { write_control(ascsim::isa::control::kMaskCounts, 0, site); }
inline void set_mask_count(ASCSIM_SITE) { write_control(ascsim::isa::control::kMaskCounts, 1, site); }
inline void set_vector_mask(uint64_t high, uint64_t low, ASCSIM_SITE) {
  issue(ascsim::isa::ops::write_mask, {high, low}, site);
}
inline void set_ctrl(uint64_t value, ASCSIM_SITE) { write_register(ascsim::isa::Register::Control, value, site); }
inline int64_t get_ctrl() { return static_cast<int64_t>(read_register(ascsim::isa::Register::Control)); }

namespace ascsim::isa {

// Only a sum of products may have a wider result than its sources.
template <VectorOpcode Opcode, typename To, typename From>
constexpr VectorOperation lanewise(ScalarOperand scalar = {}) {
  constexpr bool kWidens = Opcode == VectorOpcode::AddProduct && OneOf<To, float> && OneOf<From, half>;
  static_assert(kWidens || OneOf<To, std::remove_cv_t<From>>, "the result must have the element type of the sources");
  return {.opcode = Opcode, .type = dtype_of<From>(), .result_type = dtype_of<To>(), .scalar = scalar};
}

}  // namespace ascsim::isa

// NOLINTBEGIN(bugprone-macro-parentheses)
// Each intrinsic has three forms: ours with a VectorFields, and the chip's with single and with packed fields.
#define ASCSIM_BINARY(name, opcode, ...)                                                             \
  template <typename To, typename T>                                                                 \
  void name(To* dst, const T* a, const T* b, const ascsim::isa::VectorFields& fields, ASCSIM_SITE) { \
    ASCSIM_TAKES(name, __VA_ARGS__);                                                                 \
    issue_lanewise(lanewise<VectorOpcode::opcode, To, T>(), dst, a, b, fields, site);                \
  }                                                                                                  \
  template <typename To, typename T>                                                                 \
  void name(To* dst, const T* a, const T* b, ASCSIM_BINARY_PARAMETERS, ASCSIM_SITE) {                \
    name(dst, a, b, {ASCSIM_BINARY_FIELDS}, site);                                                   \
  }                                                                                                  \
  template <typename To, typename T>                                                                 \
  void name(To* dst, const T* a, const T* b, uint64_t packed, ASCSIM_SITE) {                         \
    name(dst, a, b, ascsim::isa::binary_fields(packed), site);                                       \
  }

#define ASCSIM_WITH_SCALAR(name, opcode, ...)                                                                      \
  template <typename To, typename T>                                                                               \
  void name(To* dst, const T* a, auto scalar, const ascsim::isa::VectorFields& fields, ASCSIM_SITE) {              \
    ASCSIM_TAKES(name, __VA_ARGS__);                                                                               \
    issue_lanewise(lanewise<VectorOpcode::opcode, To, T>(scalar_operand(static_cast<T>(scalar))), dst, a, nullptr, \
                   fields, site);                                                                                  \
  }                                                                                                                \
  template <typename To, typename T>                                                                               \
  void name(To* dst, const T* a, auto scalar, ASCSIM_UNARY_PARAMETERS, ASCSIM_SITE) {                              \
    name(dst, a, scalar, {ASCSIM_UNARY_FIELDS}, site);                                                             \
  }                                                                                                                \
  template <typename To, typename T>                                                                               \
  void name(To* dst, const T* a, auto scalar, uint64_t packed, ASCSIM_SITE) {                                      \
    name(dst, a, scalar, ascsim::isa::unary_fields(packed), site);                                                 \
  }

#define ASCSIM_UNARY(name, opcode, ...)                                                    \
  template <typename T>                                                                    \
  void name(T* dst, const T* a, const ascsim::isa::VectorFields& fields, ASCSIM_SITE) {    \
    ASCSIM_TAKES(name, __VA_ARGS__);                                                       \
    issue_lanewise(lanewise<VectorOpcode::opcode, T, T>(), dst, a, nullptr, fields, site); \
  }                                                                                        \
  template <typename T>                                                                    \
  void name(T* dst, const T* a, ASCSIM_UNARY_PARAMETERS, ASCSIM_SITE) {                    \
    name(dst, a, {ASCSIM_UNARY_FIELDS}, site);                                             \
  }                                                                                        \
  template <typename T>                                                                    \
  void name(T* dst, const T* a, uint64_t packed, ASCSIM_SITE) {                            \
    name(dst, a, ascsim::isa::unary_fields(packed), site);                                 \
  }
// NOLINTEND(bugprone-macro-parentheses)

ASCSIM_BINARY(vadd, Add, float, half, int32_t, int16_t)
ASCSIM_BINARY(vsub, Subtract, float, half, int32_t, int16_t)
ASCSIM_BINARY(vmul, Multiply, float, half, int32_t, int16_t)
ASCSIM_BINARY(vdiv, Divide, float, half)
ASCSIM_BINARY(vmax, Max, float, half, int32_t, int16_t)
ASCSIM_BINARY(vmin, Min, float, half, int32_t, int16_t)
ASCSIM_BINARY(vand, And, int16_t, uint16_t)
ASCSIM_BINARY(vor, Or, int16_t, uint16_t)
ASCSIM_BINARY(vaddrelu, AddRelu, float, half, int16_t)
ASCSIM_BINARY(vsubrelu, SubtractRelu, float, half, int16_t)
ASCSIM_BINARY(vmla, AddProduct, float, half)
ASCSIM_BINARY(vmadd, ScaleAndAdd, float, half)
ASCSIM_BINARY(vmaddrelu, ScaleAndAddRelu, float, half)
ASCSIM_WITH_SCALAR(vadds, Add, float, half, int32_t, int16_t)
ASCSIM_WITH_SCALAR(vmuls, Multiply, float, half, int32_t, int16_t)
ASCSIM_WITH_SCALAR(vmaxs, Max, float, half, int32_t, int16_t)
ASCSIM_WITH_SCALAR(vmins, Min, float, half, int32_t, int16_t)
ASCSIM_WITH_SCALAR(vlrelu, LeakyRelu, float, half)
ASCSIM_WITH_SCALAR(vaxpy, AddProduct, float, half)
ASCSIM_WITH_SCALAR(vshl, ShiftLeft, int32_t, uint32_t, int16_t, uint16_t)
ASCSIM_UNARY(vabs, Abs, float, half, int16_t)
ASCSIM_UNARY(vrelu, Relu, float, half, int32_t)
ASCSIM_UNARY(vnot, Not, int16_t, uint16_t)
ASCSIM_UNARY(vexp, Exp, float, half)
ASCSIM_UNARY(vln, Log, float, half)
ASCSIM_UNARY(vsqrt, Sqrt, float, half)
ASCSIM_UNARY(vrsqrt, Rsqrt, float, half)
ASCSIM_UNARY(vrec, Reciprocal, float, half)
ASCSIM_UNARY(vcopy, Copy, float, half, bfloat16_t, int32_t, uint32_t, int16_t, uint16_t)

// The vendor's libraries give these three the stride modes of older chips as well.
template <typename To, typename T>
void vmla(To* dst, const T* a, const T* b, ASCSIM_BINARY_PARAMETERS, bool repeat_mode, bool size_mode, ASCSIM_SITE) {
  vmla(dst, a, b, {ASCSIM_BINARY_FIELDS, repeat_mode || size_mode}, site);
}
template <typename T>
void vmaxs(T* dst, const T* a, auto scalar, ASCSIM_UNARY_PARAMETERS, bool repeat_mode, bool size_mode, ASCSIM_SITE) {
  vmaxs(dst, a, scalar, {ASCSIM_UNARY_FIELDS, repeat_mode || size_mode}, site);
}
template <typename T>
void vmins(T* dst, const T* a, auto scalar, ASCSIM_UNARY_PARAMETERS, bool repeat_mode, bool size_mode, ASCSIM_SITE) {
  vmins(dst, a, scalar, {ASCSIM_UNARY_FIELDS, repeat_mode || size_mode}, site);
}

// Only signed elements are rounded.
template <typename T>
void vshr(T* dst, const T* a, int64_t places, const ascsim::isa::VectorFields& fields, bool rounds, ASCSIM_SITE) {
  ASCSIM_TAKES(vshr, int32_t, uint32_t, int16_t, uint16_t);
  VectorOperation shift = lanewise<VectorOpcode::ShiftRight, T, T>(scalar_operand(static_cast<T>(places)));
  if (rounds && std::is_signed_v<T>) shift.opcode = VectorOpcode::RoundingShiftRight;
  issue_lanewise(shift, dst, a, nullptr, fields, site);
}
template <typename T>
void vshr(T* dst, const T* a, int64_t places, ASCSIM_UNARY_PARAMETERS, bool rounds = false, ASCSIM_SITE) {
  vshr(dst, a, places, {ASCSIM_UNARY_FIELDS}, rounds, site);
}
template <typename T>
void vshr(T* dst, const T* a, int64_t places, uint64_t packed, bool rounds = false, ASCSIM_SITE) {
  vshr(dst, a, places, ascsim::isa::unary_fields(packed), rounds, site);
}

template <typename T>
void vector_dup(T* dst, auto value, const ascsim::isa::VectorFields& fields, ASCSIM_SITE) {
  ASCSIM_TAKES(vector_dup, float, half, bfloat16_t, int32_t, uint32_t, int16_t, uint16_t);
  issue_lanewise(lanewise<VectorOpcode::Duplicate, T, T>(scalar_operand(static_cast<T>(value))), dst, nullptr, nullptr,
                 fields, site);
}
template <typename T>
void vector_dup(T* dst, auto value, ASCSIM_UNARY_PARAMETERS, ASCSIM_SITE) {
  vector_dup(dst, value, {ASCSIM_UNARY_FIELDS}, site);
}
template <typename T>
void vector_dup(T* dst, auto value, uint64_t packed, ASCSIM_SITE) {
  vector_dup(dst, value, ascsim::isa::unary_fields(packed), site);
}

template <typename T>
void vbrcb(T* dst, const T* source, int64_t block_stride, int64_t repeat_stride, int64_t repeats, ASCSIM_SITE) {
  ASCSIM_TAKES(vbrcb, float, half, bfloat16_t, int32_t, uint32_t, int16_t, uint16_t);
  const VectorOperand to{address_in(Space::Ub, dst), block_stride, repeat_stride};
  issue(ops::block_broadcast, {dtype_of<T>(), to, address_in(Space::Ub, source), repeats}, site);
}
template <typename T>
void vbrcb(T* dst, const T* source, uint64_t packed, ASCSIM_SITE) {
  const ascsim::isa::VectorFields fields = ascsim::isa::unary_fields(packed);
  vbrcb(dst, source, fields.dst_block, fields.dst_repeat, fields.repeats, site);
}

inline void copy_ubuf_to_ubuf(void* dst, const void* source, int64_t /*sid*/, int64_t bursts, int64_t length,
                              int64_t source_gap, int64_t dst_gap, ASCSIM_SITE) {
  using namespace ascsim::isa;
  issue(ops::ub_copy, {address_in(Space::Ub, dst), address_in(Space::Ub, source), bursts, length, source_gap, dst_gap},
        site);
}
template <int = 0>
void copy_ubuf_to_ubuf(void* dst, const void* source, int64_t bursts, int64_t length, int64_t source_gap,
                       int64_t dst_gap, ASCSIM_SITE) {
  ASCSIM_ONLY_ON_950();
  copy_ubuf_to_ubuf(dst, source, 0, bursts, length, source_gap, dst_gap, site);
}
inline void copy_ubuf_to_ubuf(void* dst, const void* source, uint64_t packed, ASCSIM_SITE) {
  using ascsim::isa::bits_in;
  copy_ubuf_to_ubuf(dst, source, 0, bits_in(packed, 4, 12), bits_in(packed, 16, 16), bits_in(packed, 32, 16),
                    bits_in(packed, 48, 16), site);
}

#undef ASCSIM_UNARY
#undef ASCSIM_WITH_SCALAR
#undef ASCSIM_BINARY

// The CCE intrinsics that change the element type. A last letter is the rounding: r to nearest even, a to nearest away,
// f down, c up, z towards zero and o to odd. Without one, it is to nearest even.
#pragma once

#include "ascsim/machine/convert.hpp"
#include "cce/vector_fields.hpp"

namespace ascsim::isa {

// The intrinsics take 4-bit integers by an untyped pointer.
template <typename T>
consteval DType converted_type() {
  if constexpr (std::is_void_v<T>) {
    return DType::I4;
  } else {
    return dtype_of<T>();
  }
}

template <typename To, typename From>
constexpr VectorOperation converting(VectorOpcode opcode, Rounding rounding = Rounding::Default) {
  return {opcode, converted_type<From>(), converted_type<To>(), rounding};
}

inline void issue_narrowed_relu(VectorOperation operation, const void* dst, const void* a, const void* b,
                                const VectorFields& fields, bool to_upper_halves, Site site) {
  operation.dst = fields.dst(dst);
  operation.a = fields.a(a);
  operation.b = fields.b(b);
  operation.repeats = fields.repeats;
  operation.has_stride_modes = fields.has_stride_modes;
  issue(ops::narrowed_relu, {operation, to_upper_halves}, site);
}

}  // namespace ascsim::isa

// NOLINTBEGIN(bugprone-macro-parentheses)
// The single and the packed form of an intrinsic with one source. The rest is a statement that uses `fields`.
#define ASCSIM_OF_ONE(name, To, From, ...)                                                                       \
  template <int = 0>                                                                                             \
  void name(To* dst, const From* a, ASCSIM_UNARY_PARAMETERS, ASCSIM_SITE) {                                      \
    ASCSIM_ONLY_ON_A2A3();                                                                                       \
    using namespace ascsim::isa;                                                                                 \
    const VectorFields fields{ASCSIM_UNARY_FIELDS};                                                              \
    __VA_ARGS__;                                                                                                 \
  }                                                                                                              \
  template <int Deferred = 0>                                                                                    \
  void name(To* dst, const From* a, uint64_t packed, ASCSIM_SITE) {                                              \
    const ascsim::isa::VectorFields fields = ascsim::isa::unary_fields(packed);                                  \
    name<Deferred>(dst, a, fields.repeats, fields.dst_block, fields.a_block, fields.dst_repeat, fields.a_repeat, \
                   site);                                                                                        \
  }

#define ASCSIM_CONVERSION(pair, To, From, rounding) \
  ASCSIM_OF_ONE(                                    \
      vconv_##pair, To, From,                       \
      issue_lanewise(converting<To, From>(VectorOpcode::Convert, Rounding::rounding), dst, a, nullptr, fields, site))

#define ASCSIM_ROUNDED(pair, To, From)              \
  ASCSIM_CONVERSION(pair##r, To, From, NearestEven) \
  ASCSIM_CONVERSION(pair##a, To, From, NearestAway) \
  ASCSIM_CONVERSION(pair##f, To, From, Floor)       \
  ASCSIM_CONVERSION(pair##c, To, From, Ceil)        \
  ASCSIM_CONVERSION(pair##z, To, From, Truncate)

#define ASCSIM_ROUNDED_OR_PLAIN(pair, To, From) \
  ASCSIM_ROUNDED(pair, To, From) ASCSIM_CONVERSION(pair, To, From, Default)

#define ASCSIM_TO_BYTES(name, to_upper_halves, by_table) \
  ASCSIM_OF_ONE(name, void, int16_t,                     \
                issue(ops::dequantise_to_bytes,          \
                      {fields.dst(dst), fields.a(a), {}, fields.repeats, to_upper_halves, by_table}, site))

#define ASCSIM_NARROWED_RELU(name, opcode, To, From)                                                                 \
  template <int = 0>                                                                                                 \
  void name(To* dst, const From* a, const From* b, ASCSIM_BINARY_PARAMETERS, bool upper, ASCSIM_SITE) {              \
    ASCSIM_ONLY_ON_A2A3();                                                                                           \
    using namespace ascsim::isa;                                                                                     \
    issue_narrowed_relu(converting<To, From>(VectorOpcode::opcode), dst, a, b, {ASCSIM_BINARY_FIELDS}, upper, site); \
  }                                                                                                                  \
  template <int = 0>                                                                                                 \
  void name(To* dst, const From* a, const From* b, uint64_t packed, bool upper, ASCSIM_SITE) {                       \
    ASCSIM_ONLY_ON_A2A3();                                                                                           \
    using namespace ascsim::isa;                                                                                     \
    issue_narrowed_relu(converting<To, From>(VectorOpcode::opcode), dst, a, b, binary_fields(packed), upper, site);  \
  }

#define ASCSIM_NARROWED_PRODUCT(name, To)                                                                            \
  template <int = 0>                                                                                                 \
  void name(To* dst, const half* a, const half* b, const ascsim::isa::VectorFields& fields, ASCSIM_SITE) {           \
    ASCSIM_ONLY_ON_A2A3();                                                                                           \
    issue_lanewise(ascsim::isa::converting<To, half>(ascsim::isa::VectorOpcode::Multiply), dst, a, b, fields, site); \
  }                                                                                                                  \
  template <int Deferred = 0>                                                                                        \
  void name(To* dst, const half* a, const half* b, ASCSIM_BINARY_PARAMETERS, bool repeat_mode = false,               \
            bool size_mode = false, ASCSIM_SITE) {                                                                   \
    name<Deferred>(dst, a, b, {ASCSIM_BINARY_FIELDS, repeat_mode || size_mode}, site);                               \
  }                                                                                                                  \
  template <int Deferred = 0>                                                                                        \
  void name(To* dst, const half* a, const half* b, uint64_t packed, ASCSIM_SITE) {                                   \
    name<Deferred>(dst, a, b, ascsim::isa::binary_fields(packed), site);                                             \
  }
// NOLINTEND(bugprone-macro-parentheses)

ASCSIM_ROUNDED_OR_PLAIN(f322f16, half, float)
ASCSIM_CONVERSION(f322f16o, half, float, Odd)
ASCSIM_ROUNDED(f322bf16, bfloat16_t, float)
ASCSIM_ROUNDED(f322f32, float, float)
ASCSIM_ROUNDED(f322s16, int16_t, float)
ASCSIM_ROUNDED(f322s32, int32_t, float)
ASCSIM_ROUNDED(f322s64, int64_t, float)
ASCSIM_CONVERSION(f162f32, float, half, Default)
ASCSIM_ROUNDED_OR_PLAIN(f162s4, void, half)
ASCSIM_ROUNDED_OR_PLAIN(f162s8, int8_t, half)
ASCSIM_ROUNDED_OR_PLAIN(f162u8, uint8_t, half)
ASCSIM_ROUNDED(f162s16, int16_t, half)
ASCSIM_ROUNDED_OR_PLAIN(f162s32, int32_t, half)
ASCSIM_CONVERSION(bf162f32, float, bfloat16_t, Default)
ASCSIM_ROUNDED(bf162s32, int32_t, bfloat16_t)
ASCSIM_CONVERSION(s42f16, half, void, Default)
ASCSIM_CONVERSION(s82f16, half, int8_t, Default)
ASCSIM_CONVERSION(u82f16, half, uint8_t, Default)
ASCSIM_ROUNDED_OR_PLAIN(s162f16, half, int16_t)
ASCSIM_CONVERSION(s162f32, float, int16_t, Default)
ASCSIM_ROUNDED_OR_PLAIN(s322f32, float, int32_t)
ASCSIM_CONVERSION(s322s16, int16_t, int32_t, Default)
ASCSIM_CONVERSION(s322s64, int64_t, int32_t, Default)
ASCSIM_ROUNDED(s642f32, float, int64_t)
ASCSIM_CONVERSION(s642s32, int32_t, int64_t, Default)

ASCSIM_NARROWED_RELU(vaddreluconv_f322f16, AddRelu, half, float)
ASCSIM_NARROWED_RELU(vaddreluconv_f162s8, AddRelu, int8_t, half)
ASCSIM_NARROWED_RELU(vaddreluconv_s162s8, AddRelu, int8_t, int16_t)
ASCSIM_NARROWED_RELU(vsubreluconv_f322f16, SubtractRelu, half, float)
ASCSIM_NARROWED_RELU(vsubreluconv_f162s8, SubtractRelu, int8_t, half)
ASCSIM_NARROWED_RELU(vsubreluconv_s162s8, SubtractRelu, int8_t, int16_t)
ASCSIM_NARROWED_PRODUCT(vmulconv_f162s8, int8_t)
ASCSIM_NARROWED_PRODUCT(vmulconv_f162u8, uint8_t)

// A real is the scale of vconv_deq, and an integer the register's word.
template <typename T>
void set_deqscale(T value, ASCSIM_SITE) {
  using namespace ascsim::isa;
  if constexpr (std::is_integral_v<T>) {
    write_register(Register::DequantScale, static_cast<uint64_t>(value), site);
  } else {
    write_register(Register::DequantScale, bits_of(static_cast<half>(value)), site);
  }
}

ASCSIM_OF_ONE(vconv_deq, half, int32_t,
              issue(ops::dequantise_to_half, {fields.dst(dst), fields.a(a), fields.repeats}, site))
ASCSIM_TO_BYTES(vconv_deqs162b8l, false, false)
ASCSIM_TO_BYTES(vconv_deqs162b8h, true, false)
ASCSIM_TO_BYTES(vconv_vdeqs162b8l, false, true)
ASCSIM_TO_BYTES(vconv_vdeqs162b8h, true, true)

template <int = 0>
void vaddreluconv_vdeqs162b8(void* dst, const int16_t* a, const int16_t* b, ASCSIM_BINARY_PARAMETERS, bool upper,
                             ASCSIM_SITE) {
  ASCSIM_ONLY_ON_A2A3();
  const ascsim::isa::VectorFields fields{ASCSIM_BINARY_FIELDS};
  issue(ascsim::isa::ops::dequantise_to_bytes, {fields.dst(dst), fields.a(a), fields.b(b), repeats, upper, true, true},
        site);
}

#undef ASCSIM_NARROWED_PRODUCT
#undef ASCSIM_NARROWED_RELU
#undef ASCSIM_TO_BYTES
#undef ASCSIM_ROUNDED_OR_PLAIN
#undef ASCSIM_ROUNDED
#undef ASCSIM_CONVERSION
#undef ASCSIM_OF_ONE

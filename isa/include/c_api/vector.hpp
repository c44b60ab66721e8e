// The C API's vector calls on A2/A3. Most have a form with repeats and strides, and one with a count of elements.
#pragma once

#include "c_api/call.hpp"

using order_t = Order_t;
inline constexpr uint8_t ASC_VDEQ_SIZE = 16;

namespace ascsim::ascendc {

// In count mode, the mask holds the count.
inline void with_count(uint64_t count, Site site, const auto& issue_once) {
  set_mask_count(site);
  set_vector_mask(0, count, site);
  issue_once();
  set_mask_norm(site);
}

// Of a dense operand of T in an instruction whose other side has U. The wider of the two fills a repeat.
template <typename T, typename U>
inline constexpr int64_t kDenseRepeat = bytes_of<T>(2) >= bytes_of<U>(2) ? 8 : 8 * bytes_of<T>(2) / bytes_of<U>(2);

// A narrower result makes it the converting instruction.
template <VectorOpcode Opcode, typename To, typename From>
void with_relu(To* dst, From* a, From* b, const VectorFields& fields, Site site) {
  if constexpr (sizeof(To) < sizeof(From)) {
    issue_narrowed_relu(converting<To, From>(Opcode), dst, a, b, fields, false, site);
  } else if constexpr (Opcode == VectorOpcode::AddRelu) {
    vaddrelu(dst, a, b, fields, site);
  } else {
    vsubrelu(dst, a, b, fields, site);
  }
}

}  // namespace ascsim::ascendc

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ASCSIM_COUNTED(name, parameters, ...)                            \
  ASCSIM_C_CALLS(Vector, name, (ASCSIM_BARE parameters, uint64_t count), \
                 with_count(count, site, [&] { asc_##name(__VA_ARGS__, site); }))
#define ASCSIM_DENSE(to, from) kDenseRepeat<std::remove_pointer_t<decltype(to)>, std::remove_pointer_t<decltype(from)>>
#define ASCSIM_UNARY_STRIDES repeats, dst_block, a_block, dst_repeat, a_repeat

#define ASCSIM_OF_TWO(name, intrinsic)                                                             \
  ASCSIM_C_CALL(Vector, name, (auto* dst, auto* a, auto* b, ASCSIM_BINARY_PARAMETERS),             \
                intrinsic(dst, a, b, VectorFields{ASCSIM_BINARY_FIELDS}, site))                    \
  ASCSIM_COUNTED(name, (auto* dst, auto* a, auto* b), dst, a, b, 1, 1, 1, 1, ASCSIM_DENSE(dst, a), \
                 ASCSIM_DENSE(a, dst), ASCSIM_DENSE(a, dst))
#define ASCSIM_WITH_SCALAR(name, ...)                                                                  \
  ASCSIM_C_CALL(Vector, name, (auto* dst, auto* a, auto scalar, ASCSIM_UNARY_PARAMETERS), __VA_ARGS__) \
  ASCSIM_COUNTED(name, (auto* dst, auto* a, auto scalar), dst, a, scalar, 1, 1, 1, 8, ASCSIM_DENSE(a, dst))
#define ASCSIM_BY_SCALAR(name, intrinsic) \
  ASCSIM_WITH_SCALAR(name, intrinsic(dst, a, scalar, ASCSIM_UNARY_STRIDES, site))
#define ASCSIM_OF_ONE(name, intrinsic)                                       \
  ASCSIM_C_CALL(Vector, name, (auto* dst, auto* a, ASCSIM_UNARY_PARAMETERS), \
                intrinsic(dst, a, ASCSIM_UNARY_STRIDES, site))               \
  ASCSIM_COUNTED(name, (auto* dst, auto* a), dst, a, 1, 1, 1, ASCSIM_DENSE(dst, a), ASCSIM_DENSE(a, dst))
#define ASCSIM_ROUNDED(name, pair)           \
  ASCSIM_OF_ONE(name##_rn, vconv_##pair##r)  \
  ASCSIM_OF_ONE(name##_rna, vconv_##pair##a) \
  ASCSIM_OF_ONE(name##_rd, vconv_##pair##f)  \
  ASCSIM_OF_ONE(name##_ru, vconv_##pair##c)  \
  ASCSIM_OF_ONE(name##_rz, vconv_##pair##z)
#define ASCSIM_ROUNDED_OR_PLAIN(name, pair) ASCSIM_ROUNDED(name, pair) ASCSIM_OF_ONE(name, vconv_##pair)
#define ASCSIM_REDUCTION(name, intrinsic, ...)                                                                       \
  ASCSIM_C_CALL(Vector, name, (ASCSIM_POINTERS, int64_t repeats, int64_t dst_repeat, int64_t block, int64_t repeat), \
                intrinsic(dst, src, repeats, dst_repeat, block, repeat, __VA_ARGS__ __VA_OPT__(, ) site))            \
  ASCSIM_COUNTED(name, (ASCSIM_POINTERS), dst, src, 1, 1, 1, 8)
#define ASCSIM_EXTREMES(which)                                                                                      \
  ASCSIM_REDUCTION(datablock_reduce_##which, vcg##which)                                                            \
  ASCSIM_REDUCTION(repeat_reduce_##which##_value_index, vc##which, VALUE_INDEX)                                     \
  ASCSIM_REDUCTION(repeat_reduce_##which##_index_value, vc##which, INDEX_VALUE)                                     \
  ASCSIM_REDUCTION(repeat_reduce_##which##_only_value, vc##which, ONLY_VALUE)                                       \
  ASCSIM_REDUCTION(repeat_reduce_##which##_only_index, vc##which, ONLY_INDEX)                                       \
  ASCSIM_C_CALL(                                                                                                    \
      Vector, get_reduce_##which##_cnt, (auto& value, uint32_t& index), const int64_t word = get_max_min_cnt(site); \
      __builtin_memcpy(static_cast<void*>(&value), &word, sizeof value); index = static_cast<uint32_t>(word >> 32))
#define ASCSIM_COMPARISON(name)                                                                     \
  ASCSIM_C_CALLS(Vector, name, (auto* a, auto* b, ASCSIM_BINARY_PARAMETERS),                        \
                 vcmp_##name(a, b, ASCSIM_BINARY_FIELDS, site))                                     \
  ASCSIM_C_CALLS(Vector, name, (auto* dst, auto* a, auto* b, ASCSIM_BINARY_PARAMETERS),             \
                 vcmpv_##name(dst, a, b, ASCSIM_BINARY_FIELDS, site))                               \
  ASCSIM_C_CALLS(Vector, name##_scalar, (auto* dst, auto* a, auto scalar, ASCSIM_UNARY_PARAMETERS), \
                 vcmpvs_##name(dst, a, scalar, ASCSIM_UNARY_STRIDES, site))
// NOLINTEND(bugprone-macro-parentheses)

ASCSIM_OF_TWO(add, vadd)
ASCSIM_OF_TWO(sub, vsub)
ASCSIM_OF_TWO(mul, vmul)
ASCSIM_OF_TWO(div, vdiv)
ASCSIM_OF_TWO(max, vmax)
ASCSIM_OF_TWO(min, vmin)
ASCSIM_OF_TWO(add_relu, with_relu<VectorOpcode::AddRelu>)
ASCSIM_OF_TWO(sub_relu, with_relu<VectorOpcode::SubtractRelu>)
ASCSIM_OF_TWO(fma, vmla)
ASCSIM_OF_TWO(mul_add, vmadd)
ASCSIM_OF_TWO(mul_add_relu, vmaddrelu)
ASCSIM_OF_TWO(mul_cast_half2int8, vmulconv_f162s8)
ASCSIM_OF_TWO(mul_cast_half2uint8, vmulconv_f162u8)
ASCSIM_OF_TWO(and, vand)
ASCSIM_OF_TWO(or, vor)

ASCSIM_BY_SCALAR(add_scalar, vadds)
ASCSIM_BY_SCALAR(mul_scalar, vmuls)
ASCSIM_BY_SCALAR(max_scalar, vmaxs)
ASCSIM_BY_SCALAR(min_scalar, vmins)
ASCSIM_BY_SCALAR(leakyrelu, vlrelu)
ASCSIM_BY_SCALAR(axpy, vaxpy)
ASCSIM_BY_SCALAR(shiftleft, vshl)
ASCSIM_WITH_SCALAR(sub_scalar, vadds(dst, a, -scalar, ASCSIM_UNARY_STRIDES, site))
ASCSIM_WITH_SCALAR(shiftright, vshr(dst, a, scalar, ASCSIM_UNARY_STRIDES, false, site))
ASCSIM_WITH_SCALAR(shiftright_round, vshr(dst, a, scalar, ASCSIM_UNARY_STRIDES, true, site))

ASCSIM_OF_ONE(abs, vabs)
ASCSIM_OF_ONE(relu, vrelu)
ASCSIM_OF_ONE(not, vnot)
ASCSIM_OF_ONE(exp, vexp)
ASCSIM_OF_ONE(log, vln)
ASCSIM_OF_ONE(sqrt, vsqrt)
ASCSIM_OF_ONE(rsqrt, vrsqrt)
ASCSIM_OF_ONE(rcp, vrec)
ASCSIM_OF_ONE(copy, vcopy)

ASCSIM_ROUNDED_OR_PLAIN(float2half, f322f16)
ASCSIM_OF_ONE(float2half_ro, vconv_f322f16o)
ASCSIM_ROUNDED(float2bfloat16, f322bf16)
ASCSIM_ROUNDED(float2float, f322f32)
ASCSIM_ROUNDED(float2int16, f322s16)
ASCSIM_ROUNDED(float2int32, f322s32)
ASCSIM_ROUNDED(float2int64, f322s64)
ASCSIM_OF_ONE(half2float, vconv_f162f32)
ASCSIM_ROUNDED_OR_PLAIN(half2int4, f162s4)
ASCSIM_ROUNDED_OR_PLAIN(half2int8, f162s8)
ASCSIM_ROUNDED_OR_PLAIN(half2uint8, f162u8)
ASCSIM_ROUNDED(half2int16, f162s16)
ASCSIM_ROUNDED(half2int32, f162s32)
ASCSIM_OF_ONE(bfloat162float, vconv_bf162f32)
ASCSIM_ROUNDED(bfloat162int32, bf162s32)
ASCSIM_OF_ONE(int42half, vconv_s42f16)
ASCSIM_OF_ONE(int82half, vconv_s82f16)
ASCSIM_OF_ONE(uint82half, vconv_u82f16)
ASCSIM_ROUNDED_OR_PLAIN(int162half, s162f16)
ASCSIM_OF_ONE(int162float, vconv_s162f32)
ASCSIM_ROUNDED_OR_PLAIN(int322float, s322f32)
ASCSIM_OF_ONE(int322int16, vconv_s322s16)
ASCSIM_OF_ONE(int322int64, vconv_s322s64)
ASCSIM_ROUNDED(int642float, s642f32)
ASCSIM_OF_ONE(int642int32, vconv_s642s32)
ASCSIM_OF_ONE(deq_int322half, vconv_deq)

// These fill half of each block, so both operands take whole repeats.
#define ASCSIM_TO_BYTES(name, intrinsic)                                     \
  ASCSIM_C_CALL(Vector, name, (auto* dst, auto* a, ASCSIM_UNARY_PARAMETERS), \
                intrinsic(dst, a, ASCSIM_UNARY_STRIDES, site))               \
  ASCSIM_COUNTED(name, (auto* dst, auto* a), dst, a, 1, 1, 1, 8, 8)
ASCSIM_TO_BYTES(deq_int162b8_l, vconv_deqs162b8l)
ASCSIM_TO_BYTES(deq_int162b8_h, vconv_deqs162b8h)
ASCSIM_TO_BYTES(vdeq_int162b8_l, vconv_vdeqs162b8l)
ASCSIM_TO_BYTES(vdeq_int162b8_h, vconv_vdeqs162b8h)

ASCSIM_REDUCTION(repeat_reduce_sum, vcadd, false)
ASCSIM_REDUCTION(datablock_reduce_sum, vcgadd)
ASCSIM_REDUCTION(pair_reduce_sum, vcpadd)
ASCSIM_EXTREMES(max)
ASCSIM_EXTREMES(min)

ASCSIM_COMPARISON(eq)
ASCSIM_COMPARISON(ne)
ASCSIM_COMPARISON(lt)
ASCSIM_COMPARISON(le)
ASCSIM_COMPARISON(gt)
ASCSIM_COMPARISON(ge)
ASCSIM_C_CALL(Vector, select, (auto* dst, auto* a, auto* b, ASCSIM_BINARY_PARAMETERS),
              vsel(dst, a, b, ASCSIM_BINARY_FIELDS, 0, site))
ASCSIM_COUNTED(select, (auto* dst, auto* a, auto* b), dst, a, b, 1, 1, 1, 1, 8, 8, 8)

ASCSIM_C_CALL(Vector, duplicate, (auto* dst, auto value, int64_t repeats, int64_t block, int64_t repeat),
              vector_dup(dst, value, repeats, block, 1, repeat, 0, site))
ASCSIM_COUNTED(duplicate, (auto* dst, auto value), dst, value, 1, 1, 8)
ASCSIM_C_CALLS(Vector, brcb, (ASCSIM_POINTERS, int64_t block, int64_t repeat, int64_t repeats),
               vbrcb(dst, src, block, repeat, repeats, site))
ASCSIM_C_CALL(Vector, gather, (ASCSIM_POINTERS, uint32_t* offsets, int64_t repeat, int64_t repeats),
              vgather(dst, offsets, reinterpret_cast<uintptr_t>(src), repeat, repeats, site))
ASCSIM_COUNTED(gather, (ASCSIM_POINTERS, uint32_t* offsets), dst, src, offsets, 8, 1)
ASCSIM_C_CALLS(Vector, gather_datablock,
               (ASCSIM_POINTERS, uint32_t* offsets, int64_t repeat, int64_t block, int64_t repeats),
               vgatherb(dst, offsets, reinterpret_cast<uintptr_t>(src), repeat, block, repeats, site))
ASCSIM_C_CALL(Vector, reduce,
              (ASCSIM_POINTERS, auto* bits, int64_t repeats, int64_t block, int64_t pattern, int64_t repeat,
               int64_t bits_repeat),
              vreducev2(dst, src, bits, repeats, block, pattern, repeat, bits_repeat, site))
ASCSIM_COUNTED(reduce, (ASCSIM_POINTERS, auto* bits), dst, src, bits, 1, 1, 0, 8, 8)
ASCSIM_C_CALL(Vector, squeeze, (auto* dst, auto* a, auto* bits, ASCSIM_BINARY_PARAMETERS),
              vreduce(dst, a, bits, ASCSIM_BINARY_FIELDS, site))

inline void asc_set_mask_count(ASCSIM_SITE) { set_mask_count(site); }
inline void asc_set_mask_norm(ASCSIM_SITE) { set_mask_norm(site); }
ASCSIM_C_CALL(Vector, set_vector_mask, (uint64_t high, uint64_t low), set_vector_mask(high, low, site))
ASCSIM_C_CALL(Vector, set_cmp_mask, (const void* bits), set_cmpmask(bits, site))
ASCSIM_C_CALL(Vector, get_cmp_mask, (void* dst), get_cmpmask(dst, site))
inline int64_t asc_get_acc_val(ASCSIM_SITE) { return get_acc_val(site); }
inline int64_t asc_get_rsvd_count(ASCSIM_SITE) { return get_rsvd_cnt(site); }

ASCSIM_C_CALL(Vector, set_deq_scale, (half scale), set_deqscale(scale, site))
ASCSIM_C_CALL(Vector, set_deq_scale, (float scale, int16_t offset, bool is_signed),
              AscendC::SetDeqScale(scale, offset, is_signed, site))
ASCSIM_C_CALL(Vector, set_deq_scale, (uint64_t * table, const float* scales, const int16_t* offsets, const bool* signs),
              AscendC::SetDeqScale(AscendC::LocalTensor<uint64_t>(AscendC::TPosition::VECCALC,
                                                                  reinterpret_cast<uintptr_t>(table), ASC_VDEQ_SIZE),
                                   AscendC::VdeqInfo(scales, offsets, signs), site))

#undef ASCSIM_TO_BYTES
#undef ASCSIM_COMPARISON
#undef ASCSIM_EXTREMES
#undef ASCSIM_REDUCTION
#undef ASCSIM_ROUNDED_OR_PLAIN
#undef ASCSIM_ROUNDED
#undef ASCSIM_OF_ONE
#undef ASCSIM_BY_SCALAR
#undef ASCSIM_WITH_SCALAR
#undef ASCSIM_OF_TWO
#undef ASCSIM_UNARY_STRIDES
#undef ASCSIM_DENSE
#undef ASCSIM_COUNTED

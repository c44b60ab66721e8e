// The C API's registers on the 950, and its calls that compute on them.
#pragma once

#include "c_api/call.hpp"

using vector_uint8_t = vector_u8;
using vector_int8_t = vector_s8;
using vector_uint16_t = vector_u16;
using vector_int16_t = vector_s16;
using vector_uint32_t = vector_u32;
using vector_int32_t = vector_s32;
using vector_uint64_t = vector_u64;
using vector_int64_t = vector_s64;
using vector_half = vector_f16;
using vector_bfloat16_t = vector_bf16;
using vector_float = vector_f32;
using vector_fp8_e4m3fn_t = vector_f8e4m3;
using vector_fp8_e5m2_t = vector_f8e5m2;
using vector_fp8_e8m0_t = vector_f8e8m0;
using vector_hifloat8_t = vector_hif8;
using vector_fp4x2_e2m1_t = vector_f4e2m1x2;
using vector_fp4x2_e1m2_t = vector_f4e1m2x2;
using vector_int4x2_t = vector_s4x2;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ASCSIM_ON_REGISTERS(name, parameters, ...) \
  inline void asc_##name(ASCSIM_BARE parameters, ASCSIM_SITE) { __VA_ARGS__; }
#define ASCSIM_ONE_SOURCE ASCSIM_VECTOR &dst, const ASCSIM_VECTOR &a
#define ASCSIM_TWO_SOURCES ASCSIM_ONE_SOURCE, const ASCSIM_VECTOR& b

// The rest are the intrinsic's last argument.
#define ASCSIM_OF_ONE_WITH(name, intrinsic, ...) \
  ASCSIM_ON_REGISTERS(name, (ASCSIM_ONE_SOURCE, vector_bool mask), intrinsic(dst, a, mask, __VA_ARGS__, site))
#define ASCSIM_OF_TWO_WITH(name, intrinsic, last) \
  ASCSIM_ON_REGISTERS(name, (ASCSIM_TWO_SOURCES, vector_bool mask), intrinsic(dst, a, b, mask, last, site))
#define ASCSIM_BY_SCALAR_WITH(name, intrinsic, last)                            \
  ASCSIM_ON_REGISTERS(name, (ASCSIM_ONE_SOURCE, auto scalar, vector_bool mask), \
                      intrinsic(dst, a, scalar, mask, last, site))
#define ASCSIM_OF_ONE(name, intrinsic) ASCSIM_OF_ONE_WITH(name, intrinsic, MODE_ZEROING)
#define ASCSIM_OF_TWO(name, intrinsic) ASCSIM_OF_TWO_WITH(name, intrinsic, MODE_ZEROING)
#define ASCSIM_BY_SCALAR(name, intrinsic) ASCSIM_BY_SCALAR_WITH(name, intrinsic, MODE_ZEROING)

#define ASCSIM_OF_PREDICATES(name, intrinsic)                                                    \
  ASCSIM_ON_REGISTERS(name, (vector_bool & dst, vector_bool a, vector_bool b, vector_bool mask), \
                      intrinsic(dst, a, b, mask, site))
#define ASCSIM_WITH_CARRY(name)                                                                                 \
  ASCSIM_ON_REGISTERS(name, (vector_bool & carry, ASCSIM_TWO_SOURCES, vector_bool mask),                        \
                      v##name##c(carry, dst, a, b, mask, site))                                                 \
  ASCSIM_ON_REGISTERS(name##c, (vector_bool & carry, ASCSIM_TWO_SOURCES, vector_bool before, vector_bool mask), \
                      v##name##cs(carry, dst, a, b, before, mask, site))
#define ASCSIM_COMPARISON(name)                                                                                    \
  ASCSIM_ON_REGISTERS(name, (vector_bool & dst, const ASCSIM_VECTOR& a, const ASCSIM_VECTOR& b, vector_bool mask), \
                      vcmp_##name(dst, a, b, mask, site))                                                          \
  ASCSIM_ON_REGISTERS(name##_scalar, (vector_bool & dst, const ASCSIM_VECTOR& a, auto scalar, vector_bool mask),   \
                      vcmps_##name(dst, a, scalar, mask, site))
#define ASCSIM_PACK(name, side)                                                           \
  ASCSIM_ON_REGISTERS(name, (ASCSIM_ONE_SOURCE), vpack(dst, a, side, MODE_ZEROING, site)) \
  ASCSIM_ON_REGISTERS(name, (vector_bool & dst, vector_bool a), ppack(dst, a, side, site))
#define ASCSIM_UNPACK(name, side)                                             \
  ASCSIM_ON_REGISTERS(name, (ASCSIM_ONE_SOURCE), vunpack(dst, a, side, site)) \
  ASCSIM_ON_REGISTERS(name, (vector_bool & dst, vector_bool a), punpack(dst, a, side, site))
#define ASCSIM_PREDICATES(bits)                                                                               \
  inline vector_bool asc_create_mask_b##bits(ascsim::tags::Pattern pattern, ASCSIM_SITE) {                    \
    return pset_b##bits(pattern, site);                                                                       \
  }                                                                                                           \
  inline vector_bool asc_update_mask_b##bits(uint32_t& count, ASCSIM_SITE) {                                  \
    return plt_b##bits(count, POST_UPDATE, site);                                                             \
  }                                                                                                           \
  ASCSIM_ON_REGISTERS(intlv_b##bits, (vector_bool & low, vector_bool & high, vector_bool a, vector_bool b),   \
                      pintlv_b##bits(low, high, a, b, site))                                                  \
  ASCSIM_ON_REGISTERS(deintlv_b##bits, (vector_bool & even, vector_bool & odd, vector_bool a, vector_bool b), \
                      pdintlv_b##bits(even, odd, a, b, site))
// NOLINTEND(bugprone-macro-parentheses)

ASCSIM_OF_TWO(add, vadd)
ASCSIM_OF_TWO(sub, vsub)
ASCSIM_OF_TWO(mul, vmul)
ASCSIM_OF_TWO(div, vdiv)
ASCSIM_OF_TWO(max, vmax)
ASCSIM_OF_TWO(min, vmin)
ASCSIM_OF_TWO(and, vand)
ASCSIM_OF_TWO(or, vor)
ASCSIM_OF_TWO(xor, vxor)
ASCSIM_OF_TWO(shiftleft, vshl)
ASCSIM_OF_TWO(shiftright, vshr)
ASCSIM_OF_TWO(prelu, vprelu)
ASCSIM_OF_TWO(madd, vmadd)
ASCSIM_OF_TWO(abs_sub, vabsdif)
ASCSIM_OF_TWO_WITH(exp_sub, vexpdif, PART_EVEN)
ASCSIM_OF_TWO_WITH(exp_sub_v2, vexpdif, PART_ODD)
ASCSIM_WITH_CARRY(add)
ASCSIM_WITH_CARRY(sub)

ASCSIM_BY_SCALAR(add_scalar, vadds)
ASCSIM_BY_SCALAR(mul_scalar, vmuls)
ASCSIM_BY_SCALAR(max_scalar, vmaxs)
ASCSIM_BY_SCALAR(min_scalar, vmins)
ASCSIM_BY_SCALAR(shiftleft_scalar, vshls)
ASCSIM_BY_SCALAR(shiftright_scalar, vshrs)
ASCSIM_BY_SCALAR(leakyrelu, vlrelu)
ASCSIM_BY_SCALAR(axpy, vaxpy)
ASCSIM_BY_SCALAR_WITH(muls, vmulscvt, PART_EVEN)
ASCSIM_BY_SCALAR_WITH(muls_v2, vmulscvt, PART_ODD)

ASCSIM_OF_ONE(abs, vabs)
ASCSIM_OF_ONE(neg, vneg)
ASCSIM_OF_ONE(not, vnot)
ASCSIM_OF_ONE(relu, vrelu)
ASCSIM_OF_ONE(exp, vexp)
ASCSIM_OF_ONE(ln, vln)
ASCSIM_OF_ONE(sqrt, vsqrt)
ASCSIM_OF_ONE(reduce_sum, vcadd)
ASCSIM_OF_ONE(reduce_max, vcmax)
ASCSIM_OF_ONE(reduce_min, vcmin)
ASCSIM_OF_ONE(reduce_sum_datablock, vcgadd)
ASCSIM_OF_ONE(reduce_max_datablock, vcgmax)
ASCSIM_OF_ONE(reduce_min_datablock, vcgmin)
ASCSIM_OF_ONE(pair_reduce_sum, vcpadd)
ASCSIM_OF_ONE_WITH(copy, vmov, MODE_MERGING)
ASCSIM_OF_ONE_WITH(duplicate, vdup, POS_LOWEST, MODE_ZEROING)
ASCSIM_OF_ONE_WITH(squeeze, vsqz, MODE_NO_STORED)
ASCSIM_OF_ONE_WITH(squeeze_v2, vsqz, MODE_STORED)
ASCSIM_OF_ONE_WITH(squeeze_with_status, vsqz, MODE_STORED)
ASCSIM_OF_ONE_WITH(frequency_histogram_bin0, dhistv2, Bin_N0)
ASCSIM_OF_ONE_WITH(frequency_histogram_bin1, dhistv2, Bin_N1)
ASCSIM_OF_ONE_WITH(cumulative_histogram_bin0, chistv2, Bin_N0)
ASCSIM_OF_ONE_WITH(cumulative_histogram_bin1, chistv2, Bin_N1)

ASCSIM_COMPARISON(eq)
ASCSIM_COMPARISON(ne)
ASCSIM_COMPARISON(lt)
ASCSIM_COMPARISON(le)
ASCSIM_COMPARISON(gt)
ASCSIM_COMPARISON(ge)
ASCSIM_ON_REGISTERS(select, (ASCSIM_TWO_SOURCES, vector_bool mask), vsel(dst, a, b, mask, site))
ASCSIM_ON_REGISTERS(mull, (ASCSIM_VECTOR & low, ASCSIM_TWO_SOURCES, vector_bool mask),
                    vmull(low, dst, a, b, mask, site))
ASCSIM_ON_REGISTERS(duplicate_scalar, (ASCSIM_VECTOR & dst, auto scalar), vbr(dst, scalar, site))
ASCSIM_ON_REGISTERS(duplicate_scalar, (ASCSIM_VECTOR & dst, auto scalar, vector_bool mask),
                    vdup(dst, scalar, mask, MODE_ZEROING, site))
ASCSIM_ON_REGISTERS(arange, (ASCSIM_VECTOR & dst, auto first), vci(dst, first, INC_ORDER, site))
ASCSIM_ON_REGISTERS(arange_descend, (ASCSIM_VECTOR & dst, auto first), vci(dst, first, DEC_ORDER, site))
ASCSIM_ON_REGISTERS(unsqueeze, (ASCSIM_VECTOR & dst, vector_bool mask), vusqz(dst, mask, site))
ASCSIM_ON_REGISTERS(gather, (ASCSIM_TWO_SOURCES), vselr(dst, a, b, site))
ASCSIM_ON_REGISTERS(intlv, (ASCSIM_VECTOR & low, ASCSIM_TWO_SOURCES), vintlv(low, dst, a, b, site))
ASCSIM_ON_REGISTERS(deintlv, (ASCSIM_VECTOR & even, ASCSIM_TWO_SOURCES), vdintlv(even, dst, a, b, site))
ASCSIM_PACK(pack, LOWER)
ASCSIM_PACK(pack_v2, HIGHER)
ASCSIM_PACK(pack_to_low, LOWER)
ASCSIM_PACK(pack_to_high, HIGHER)
ASCSIM_UNPACK(unpack_lower, LOWER)
ASCSIM_UNPACK(unpack_upper, HIGHER)

ASCSIM_PREDICATES(8)
ASCSIM_PREDICATES(16)
ASCSIM_PREDICATES(32)
ASCSIM_OF_PREDICATES(and, pand)
ASCSIM_OF_PREDICATES(or, por)
ASCSIM_OF_PREDICATES(xor, pxor)
ASCSIM_OF_PREDICATES(select, psel)
ASCSIM_ON_REGISTERS(not, (vector_bool & dst, vector_bool a, vector_bool mask), pnot(dst, a, mask, site))
ASCSIM_ON_REGISTERS(copy, (vector_bool & dst, vector_bool a, vector_bool mask), pmov(dst, a, mask, site))
ASCSIM_ON_REGISTERS(copy, (vector_bool & dst, const ASCSIM_VECTOR& bits, int index), movvp(dst, bits, index, site))
inline void asc_copy(vector_bool& dst, vector_bool a) { pmov(dst, a); }
inline vector_bool asc_get_mask_spr_b16(ASCSIM_SITE) { return AscendC::Reg::MoveMask<uint16_t>(site); }
inline vector_bool asc_get_mask_spr_b32(ASCSIM_SITE) { return AscendC::Reg::MoveMask<uint32_t>(site); }
inline void asc_clear_ar_spr(ASCSIM_SITE) { sprclr(SPR_AR, site); }
inline void asc_mem_bar(ascsim::tags::Barrier order, ASCSIM_SITE) { mem_bar(order, site); }

#undef ASCSIM_PREDICATES
#undef ASCSIM_UNPACK
#undef ASCSIM_PACK
#undef ASCSIM_COMPARISON
#undef ASCSIM_WITH_CARRY
#undef ASCSIM_OF_PREDICATES
#undef ASCSIM_BY_SCALAR
#undef ASCSIM_OF_TWO
#undef ASCSIM_OF_ONE
#undef ASCSIM_BY_SCALAR_WITH
#undef ASCSIM_OF_TWO_WITH
#undef ASCSIM_OF_ONE_WITH
#undef ASCSIM_TWO_SOURCES

// The C API's conversions of registers. A name spells the two types, the rounding, saturation, and with _v2 to _v4 the
// place of the narrow value in its lane. Only the registers' types choose the instruction.
#pragma once

#include "c_api/register_arithmetic.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ASCSIM_CONVERSION(name, rounding, saturation, part)        \
  ASCSIM_ON_REGISTERS(name, (ASCSIM_ONE_SOURCE, vector_bool mask), \
                      vcvt(dst, a, mask, rounding, saturation, part, {}, site))

// `places` is the ratio of the two widths.
#define ASCSIM_PLACES_1(name, ...) ASCSIM_CONVERSION(name, __VA_ARGS__, PART_P0)
#define ASCSIM_PLACES_2(name, ...) ASCSIM_PLACES_1(name, __VA_ARGS__) ASCSIM_CONVERSION(name##_v2, __VA_ARGS__, PART_P1)
#define ASCSIM_PLACES_4(name, ...)                   \
  ASCSIM_PLACES_2(name, __VA_ARGS__)                 \
  ASCSIM_CONVERSION(name##_v3, __VA_ARGS__, PART_P2) \
  ASCSIM_CONVERSION(name##_v4, __VA_ARGS__, PART_P3)

#define ASCSIM_WRAPPING(name, places, rounding) ASCSIM_PLACES_##places(name, rounding, RS_DISABLE)
#define ASCSIM_SATURATING(name, places, rounding) \
  ASCSIM_WRAPPING(name, places, rounding) ASCSIM_PLACES_##places(name##_sat, rounding, RS_ENABLE)
#define ASCSIM_ROUNDED(KIND, name, places) \
  KIND(name##_rn, places, ROUND_R)         \
  KIND(name##_rna, places, ROUND_A)        \
  KIND(name##_rd, places, ROUND_F)         \
  KIND(name##_ru, places, ROUND_C)         \
  KIND(name##_rz, places, ROUND_Z)
#define ASCSIM_TO_WHOLE(name, rounding) \
  ASCSIM_ON_REGISTERS(name, (ASCSIM_ONE_SOURCE, vector_bool mask), vtrc(dst, a, rounding, mask, MODE_ZEROING, site))
// NOLINTEND(bugprone-macro-parentheses)

ASCSIM_ROUNDED(ASCSIM_SATURATING, float2half, 2)
ASCSIM_ROUNDED(ASCSIM_SATURATING, float2bfloat16, 2)
ASCSIM_ROUNDED(ASCSIM_SATURATING, float2int16, 2)
ASCSIM_ROUNDED(ASCSIM_SATURATING, float2int32, 1)
ASCSIM_ROUNDED(ASCSIM_SATURATING, float2int64, 2)
ASCSIM_ROUNDED(ASCSIM_SATURATING, half2int4x2, 4)
ASCSIM_ROUNDED(ASCSIM_SATURATING, half2int8, 2)
ASCSIM_ROUNDED(ASCSIM_SATURATING, half2uint8, 2)
ASCSIM_ROUNDED(ASCSIM_SATURATING, half2int16, 1)
ASCSIM_ROUNDED(ASCSIM_SATURATING, bfloat162half, 1)
ASCSIM_ROUNDED(ASCSIM_SATURATING, bfloat162int32, 2)
ASCSIM_ROUNDED(ASCSIM_WRAPPING, half2int32, 2)
ASCSIM_ROUNDED(ASCSIM_WRAPPING, half2bfloat16, 1)
ASCSIM_ROUNDED(ASCSIM_WRAPPING, bfloat162e1m2x2, 4)
ASCSIM_ROUNDED(ASCSIM_WRAPPING, bfloat162e2m1x2, 4)
ASCSIM_ROUNDED(ASCSIM_WRAPPING, int162half, 1)
ASCSIM_ROUNDED(ASCSIM_WRAPPING, int322float, 1)
ASCSIM_ROUNDED(ASCSIM_WRAPPING, int642float, 2)

ASCSIM_SATURATING(float2half_ro, 2, ROUND_O)
ASCSIM_SATURATING(float2e4m3_rn, 4, ROUND_R)
ASCSIM_SATURATING(float2e5m2_rn, 4, ROUND_R)
ASCSIM_SATURATING(float2hif8_rna, 4, ROUND_A)
ASCSIM_SATURATING(float2hif8_rh, 4, ROUND_H)
ASCSIM_SATURATING(half2hif8_rna, 2, ROUND_A)
ASCSIM_SATURATING(half2hif8_rh, 2, ROUND_H)
ASCSIM_SATURATING(int162uint8, 2, {})
ASCSIM_SATURATING(uint162uint8, 2, {})
ASCSIM_SATURATING(int322int16, 2, {})
ASCSIM_SATURATING(int322uint16, 2, {})
ASCSIM_SATURATING(int322uint8, 4, {})
ASCSIM_SATURATING(uint322int16, 2, {})
ASCSIM_SATURATING(uint322uint16, 2, {})
ASCSIM_SATURATING(uint322uint8, 4, {})
ASCSIM_SATURATING(int642int32, 2, {})

ASCSIM_WRAPPING(float2half, 1, ROUND_R)
ASCSIM_WRAPPING(half2int8, 1, ROUND_R)
ASCSIM_WRAPPING(bfloat162half, 1, ROUND_R)
ASCSIM_WRAPPING(int322float, 1, ROUND_R)
ASCSIM_WRAPPING(half2float, 2, {})
ASCSIM_WRAPPING(bfloat162float, 2, {})
ASCSIM_WRAPPING(e4m32float, 4, {})
ASCSIM_WRAPPING(e5m22float, 4, {})
ASCSIM_WRAPPING(hif82float, 4, {})
ASCSIM_WRAPPING(hif82half, 2, {})
ASCSIM_WRAPPING(e1m2x22bfloat16, 4, {})
ASCSIM_WRAPPING(e2m1x22bfloat16, 4, {})
ASCSIM_WRAPPING(int4x22half, 4, {})
ASCSIM_WRAPPING(int4x22bfloat16, 4, {})
ASCSIM_WRAPPING(int4x22int16, 4, {})
ASCSIM_WRAPPING(int82half, 2, {})
ASCSIM_WRAPPING(int82int16, 2, {})
ASCSIM_WRAPPING(int82int32, 4, {})
ASCSIM_WRAPPING(uint82half, 2, {})
ASCSIM_WRAPPING(uint82uint16, 2, {})
ASCSIM_WRAPPING(uint82uint32, 4, {})
ASCSIM_WRAPPING(int162float, 2, {})
ASCSIM_WRAPPING(int162int32, 2, {})
ASCSIM_WRAPPING(int162uint32, 2, {})
ASCSIM_WRAPPING(uint162uint32, 2, {})
ASCSIM_WRAPPING(int322int64, 2, {})

ASCSIM_TO_WHOLE(rint, ROUND_R)
ASCSIM_TO_WHOLE(round, ROUND_A)
ASCSIM_TO_WHOLE(floor, ROUND_F)
ASCSIM_TO_WHOLE(ceil, ROUND_C)
ASCSIM_TO_WHOLE(trunc, ROUND_Z)

#undef ASCSIM_TO_WHOLE
#undef ASCSIM_ROUNDED
#undef ASCSIM_SATURATING
#undef ASCSIM_WRAPPING
#undef ASCSIM_PLACES_4
#undef ASCSIM_PLACES_2
#undef ASCSIM_PLACES_1
#undef ASCSIM_CONVERSION

// PTO's named sizes and rounding helpers.
#pragma once

#include "pto/common/type.hpp"

#if defined(__NPU_ARCH__) && __NPU_ARCH__ == 2201
#define PTO_NPU_ARCH_A2A3
#elif defined(__NPU_ARCH__)
#define PTO_NPU_ARCH_A5
#endif

#define PTO_CEIL(x, y) (((x) + (y)-1) / (y) * (y))

namespace pto {

inline constexpr int DYNAMIC = -1;

inline constexpr int BLOCK_BYTE_SIZE = 32, C0_SIZE_BYTE = 32;
inline constexpr int REPEAT_BYTE = 256, REPEAT_MAX = 255;
inline constexpr int BLOCK_LEN = 16, FRACTAL_NZ_ROW = 16, CUBE_BLOCK_SIZE = 512;
inline constexpr int TMP_UB_OFFSET = 184 * 1024, TMP_UB_SIZE = 8 * 1024;

namespace TileConfig {
inline constexpr int alignedSize = 32, fixedRowSize = 16, fixedColSize = 16;
inline constexpr int fractalABSize = 512, fractalCSize = 1024, fractalMxSize = 32;
}  // namespace TileConfig

template <typename Value, typename Step>
constexpr auto CeilDivision(Value value, Step step) {
  return step == 0 ? 0 : (value + step - 1) / step;
}

template <typename Value, typename Step>
constexpr auto CeilAlignment(Value value, Step step) {
  return CeilDivision(value, step) * step;
}

}  // namespace pto

// Sets of element types, in which the wrappers state what each chip accepts.
#pragma once

#include "ascsim/operands.hpp"

namespace ascsim::isa::types {

using Set = uint32_t;

constexpr Set set_of(auto... types) { return ((1U << static_cast<int>(types)) | ...); }

template <typename... Elements>
inline constexpr Set kOf = ((1U << static_cast<int>(dtype_of<Elements>())) | ...);

inline constexpr Set kInt8 = kOf<int8_t, uint8_t>, kInt16 = kOf<int16_t, uint16_t>, kInt32 = kOf<int32_t, uint32_t>;
inline constexpr Set kInt64 = kOf<int64_t, uint64_t>, kIntegers = kInt8 | kInt16 | kInt32;
inline constexpr Set kF16 = kOf<half>, kBF16 = kOf<bfloat16_t>, kF32 = kOf<float>, kReals = kF16 | kF32;
inline constexpr Set kCommon = kReals | kOf<int16_t, int32_t>;
inline constexpr Set kAll = kIntegers | kInt64 | kReals | kBF16, kUpTo32 = kAll & ~kInt64;
inline constexpr Set kFloat8 = set_of(DType::F8E4M3, DType::F8E5M2), kFloat4 = set_of(DType::F4E2M1, DType::F4E1M2);
inline constexpr Set kAny = set_of(DType::F4E1M2) * 2 - 1;

template <typename Tile>
consteval bool holds(Set on_a2a3, Set on_a5) {
  return (kOf<typename Tile::DType> & (kTargetIsA5 ? on_a5 : on_a2a3)) != 0;
}

template <typename Tile>
consteval bool holds(Set on_both) {
  return holds<Tile>(on_both, on_both);
}

}  // namespace ascsim::isa::types

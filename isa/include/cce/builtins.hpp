// The scalar unit's arithmetic that the vendor's compiler declares by itself. Like all scalar arithmetic, it takes no
// simulated time.
#pragma once

#include <cstdint>

#include "ascsim/core.hpp"
#include "ascsim/scalar_types.hpp"
#include "cce/scalar_math.hpp"

namespace ascsim::builtins {

constexpr uint64_t bit_at(int64_t index) { return uint64_t{1} << (index & 63); }

constexpr int64_t saturated_to_int32(float whole) {
  if (__builtin_isnan(whole)) return 0;
  return whole >= 0x1p31F ? INT32_MAX : whole <= -0x1p31F ? INT32_MIN : static_cast<int64_t>(whole);
}

}  // namespace ascsim::builtins

// As templates, these yield to a user's function of the same name and parameters.
// clang-format off
template <int = 0> constexpr uint64_t sbitset0(uint64_t bits, int64_t index) { return bits & ~ascsim::builtins::bit_at(index); }
template <int = 0> constexpr uint64_t sbitset1(uint64_t bits, int64_t index) { return bits | ascsim::builtins::bit_at(index); }

template <int = 0> constexpr int64_t bcnt0(uint64_t bits) { return __builtin_popcountll(~bits); }
template <int = 0> constexpr int64_t bcnt1(uint64_t bits) { return __builtin_popcountll(bits); }
template <int = 0> constexpr int64_t clz(uint64_t bits) { return bits == 0 ? 64 : __builtin_clzll(bits); }

// The position of the lowest such bit, or -1.
template <int = 0> constexpr int64_t sff0(uint64_t bits) { return ~bits == 0 ? -1 : __builtin_ctzll(~bits); }
template <int = 0> constexpr int64_t sff1(uint64_t bits) { return bits == 0 ? -1 : __builtin_ctzll(bits); }

// How many bits below the sign repeat it, or -1 if all do.
template <int = 0> constexpr int64_t sflbits(int64_t value) { return value == 0 || value == -1 ? -1 : __builtin_clrsbll(value); }
// clang-format on

// The last letter is the rounding: to nearest even, to nearest away from zero, floor, ceiling, and to odd.
inline int64_t conv_f322s32r(float x) { return ascsim::builtins::saturated_to_int32(__builtin_nearbyintf(x)); }
inline int64_t conv_f322s32a(float x) { return ascsim::builtins::saturated_to_int32(__builtin_roundf(x)); }
inline int64_t conv_f322s32f(float x) { return ascsim::builtins::saturated_to_int32(__builtin_floorf(x)); }
inline int64_t conv_f322s32c(float x) { return ascsim::builtins::saturated_to_int32(__builtin_ceilf(x)); }

inline half conv_f322f16o(float x) {
  const half nearest = x;
  if (nearest == x || __builtin_isnan(x)) return nearest;
  const bool has_grown = __builtin_fabsf(nearest) > __builtin_fabsf(x);
  return half::from_bits(static_cast<uint16_t>((nearest.bits() - int{has_grown}) | 1));
}

// Kernels cast the result to a pointer. In UB it can be followed; for other buffers its low 32 bits are the offset.
inline uint64_t get_imm(uint64_t offset) { return ascsim::isa::core_registers.ub_base + offset; }

inline int64_t get_ffts_base_addr() { return static_cast<int64_t>(ascsim::isa::core_registers.ffts_base); }

// Bits 43:32 hold the core's version. No value is published; these spell __CCE_AICORE__ in hexadecimal.
inline int64_t get_arch_ver() { return int64_t{__CCE_AICORE__ == 220 ? 0x220 : 0x310} << 32; }

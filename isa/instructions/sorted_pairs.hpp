// The pairs of a value and an index of which sorted lists consist.
#pragma once

#include "isa/instructions/vector_work.hpp"
#include "isa/machine/values/lanes.hpp"

namespace ascsim::isa {

struct ScoredIndex {
  uint32_t value = 0;  // the bits of a float, or of a half in the low 16
  uint32_t index = 0;
};

inline constexpr int64_t kPairBytes = sizeof(ScoredIndex), kSortedRun = 32, kMostSortRepeats = 255;

// Orders the values by sign and magnitude, so a NaN lies beyond the infinity of its sign.
inline int64_t rank_of(DType type, const ScoredIndex& pair) {
  const uint32_t sign = type == DType::F16 ? 1U << 15 : 1U << 31;
  const int64_t magnitude = pair.value & (sign - 1);
  return (pair.value & sign) == 0 ? magnitude : -magnitude;
}

inline void write_pairs(std::span<const ScoredIndex> pairs, std::byte* to) {
  copy_bytes(std::as_bytes(pairs).data(), to, std::ssize(pairs) * kPairBytes);
}

inline VectorStep sorting(DType type, int64_t instructions, int64_t pairs) {
  return step(VectorClass::Sort, type, instructions, ceil_div(pairs, kSortedRun));
}

}  // namespace ascsim::isa

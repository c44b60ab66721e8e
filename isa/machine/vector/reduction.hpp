// The vector instructions that reduce or compact, for a lowering to emit.
#pragma once

#include <limits>

#include "ascsim/machine/reduction.hpp"
#include "isa/machine/values/lanes.hpp"
#include "isa/machine/vector/sweep.hpp"

namespace ascsim::isa {

void emit(Lowering& out, const VectorReduction& reduction);
void emit(Lowering& out, const VectorCompaction& compaction);

// For Add to Min.
constexpr Binary binary_of(VectorOpcode opcode) { return static_cast<Binary>(opcode); }

// What leaves the other operand as it is.
template <typename Lane>
Lane identity_of(Binary operation) {
  using Limits = std::numeric_limits<Lane>;
  if (operation == Binary::Add) return 0;
  if (operation == Binary::Multiply) return 1;
  if (operation == Binary::Min) return Limits::has_infinity ? Limits::infinity() : Limits::max();
  return Limits::has_infinity ? -Limits::infinity() : Limits::lowest();
}

// Whether `challenger` takes the place of `best` as the extreme. Equals do not; the first NaN does.
template <typename Lane>
bool displaces(Binary extreme, Lane challenger, Lane best) {
  if constexpr (std::is_floating_point_v<Lane>) {
    if (__builtin_isnan(challenger)) return !__builtin_isnan(best);
  }
  return extreme == Binary::Max ? challenger > best : challenger < best;
}

}  // namespace ascsim::isa

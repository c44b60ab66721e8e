// How many base tiles of A and B a Matmul<> keeps in L1. The host's tiling classes and a constant tiling share this.
#pragma once

#include <cstdint>

#include "kernel_tiling/kernel_tiling.h"

namespace ascsim::ascendc {

// Fills the steps and depths of a tiling whose base tile is set. One operand's tile takes so many bytes in L1, which
// are 0 if the kernel keeps it there by itself. Returns false if not even one tile of each fits.
constexpr bool plan_l1(TCubeTiling& tiling, int64_t a_bytes, int64_t b_bytes, int64_t element_bits, int64_t l1_bytes) {
  // A load is fastest where each of its rows covers a whole line of L2.
  constexpr int64_t kLineBits = int64_t{512} * 8;
  const int64_t steps = tiling.singleCoreK > 0 ? (tiling.singleCoreK + tiling.baseK - 1) / tiling.baseK : INT32_MAX;
  const auto settle = [&](int64_t step_a, int64_t copies_a, int64_t step_b, int64_t copies_b) {
    tiling.stepM = tiling.stepN = 1;
    tiling.stepKa = static_cast<int32_t>(step_a);
    tiling.stepKb = static_cast<int32_t>(step_b);
    tiling.depthA1 = static_cast<int32_t>(step_a * copies_a);
    tiling.depthB1 = static_cast<int32_t>(step_b * copies_b);
    return tiling.depthA1 * a_bytes + tiling.depthB1 * b_bytes <= l1_bytes;
  };
  int64_t step = kLineBits / (tiling.baseK * element_bits);
  step = step < 1 ? 1 : step > steps ? steps : step;
  // The operand that consecutive tiles share stays, if all of its k fits.
  const int64_t whole = (steps + step - 1) / step;
  if (whole > 2 && (tiling.iterateOrder == 0 ? settle(step, 2, steps, 1) : settle(steps, 1, step, 2))) return true;
  for (; step >= 1; step /= 2) {
    if (settle(step, 2, step, 2)) return true;
  }
  return settle(1, 1, 1, 1);
}

}  // namespace ascsim::ascendc

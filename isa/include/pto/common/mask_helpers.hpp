// PTO's ways to set the vector mask, which kernels use beside raw intrinsics.
#pragma once

#include "cce/vector.hpp"

namespace pto {

// Switches on the first `lanes` of the 128.
inline void SetContinuousMask(unsigned lanes) {
  const auto lowest = [](unsigned bits) { return bits >= 64 ? ~uint64_t{0} : (uint64_t{1} << bits) - 1; };
  set_vector_mask(lowest(lanes > 64 ? lanes - 64 : 0), lowest(lanes));
}

template <typename T>
void SetContMaskByDType(unsigned lanes) {
  SetContinuousMask(lanes);
}

template <typename T>
void SetFullVecMaskByDType() {
  SetContinuousMask(128);
}

// For the mode of set_mask_count().
inline void SetVectorCount(uint64_t elements) { set_vector_mask(0, elements); }

}  // namespace pto

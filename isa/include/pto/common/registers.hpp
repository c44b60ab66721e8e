// PTO's names for the 950's registers.
#pragma once

#include "cce/register_predicates.hpp"

namespace pto {

inline constexpr int CCE_VL = ascsim::isa::kVectorBytes, BLOCK_SIZE = 32;

using MaskReg = vector_bool;
using UnalignReg = vector_align;
using AddrReg = vector_address;

template <typename T>
struct RegTensor {
  using Lane = T;
  using RegType = ascsim::isa::VectorOf<T>;

  operator RegType&() { return reg; }

  RegType reg;
};

// The first `count` lanes. The count then drops by the lanes of a register.
template <typename T>
MaskReg CreatePredicate(uint32_t& count, ASCSIM_SITE) {
  return ascsim::isa::take_lanes(sizeof(T), count, "plt", site);
}

}  // namespace pto

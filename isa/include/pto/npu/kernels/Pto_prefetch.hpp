// PTO_PREFETCH warms L2 from the host. Like a copy, it takes no simulated time.
#pragma once

#include "ascsim/launch.hpp"
#include "pto/pto-inst.hpp"

#define PTO_AIV_ATTR

namespace pto {

template <bool UseSdma = true, int AivCores = -1>
void PTO_PREFETCH(const void* data, uint64_t bytes, void* /*stream*/) {
  static_assert(UseSdma || AivCores > 0, "without SDMA, PTO_PREFETCH needs a number of vector cores");
  ascsim::isa::prefetch_into_l2(data, bytes);
}

}  // namespace pto

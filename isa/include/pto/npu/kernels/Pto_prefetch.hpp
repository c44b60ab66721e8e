// PTO_PREFETCH warms L2 from the host. Every access hits L2 in this model, so it has no effect and takes no time.
#pragma once

#include "pto/pto-inst.hpp"

#define PTO_AIV_ATTR

namespace pto {

template <bool UseSdma = true, int AivCores = -1>
void PTO_PREFETCH(const void* /*data*/, uint64_t /*bytes*/, void* /*stream*/) {
  static_assert(UseSdma || AivCores > 0, "without SDMA, PTO_PREFETCH needs a number of vector cores");
}

}  // namespace pto

// The vendor's way to run a kernel without a board. Here it is an ordinary launch, on a stream that is waited for.
#pragma once

#include "acl/acl.h"
#include "ascsim/shared_memory.hpp"
#include "kernel_operator.h"

enum class KernelMode : uint8_t { MIX_MODE, AIC_MODE, AIV_MODE, MIX_AIC_1_1 };

namespace AscendC {

inline void* GmAlloc(size_t bytes) { return ascsim::allocate_shared(bytes); }
inline void GmFree(void* memory) { ascsim::free_shared(memory); }

// The kernel's own text tells its kind.
inline void SetKernelMode(KernelMode /*mode*/) {}

}  // namespace AscendC

#define ICPU_RUN_KF(kernel, blocks, ...) (kernel<<<blocks, nullptr, nullptr>>>(__VA_ARGS__), aclrtSynchronizeDevice())
#define ICPU_SET_TILING_KEY(key) \
  static_assert((key) == (TILING_KEY_VAR), "compile with -DTILING_KEY_VAR set to the key that is launched")

// For a board, these record which kinds of core a kernel needs. Here the compiler's --cce-aicore-arch says that, and a
// mixed kernel always gets two vector cores for each cube core.
#pragma once

#define PTO_SYNCALL_AIV_KERNEL_META(kernel) static_assert(true)
#define PTO_SYNCALL_AIC_KERNEL_META(kernel) static_assert(true)
#define PTO_SYNCALL_MIX_AIC_KERNEL_META(kernel, cube_cores, vector_cores) \
  static_assert((cube_cores) == 1 && (vector_cores) == 2,                 \
                "ascsim does not support a mixed kernel with a ratio other than 1:2")

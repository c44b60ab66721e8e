// The architecture's buffers, as macros that a build may set itself. The simulated chip's sizes decide at run time.
#pragma once

#include "pto/common/constants.hpp"

#ifdef PTO_NPU_ARCH_A5
#define ASCSIM_KIB(on_a2a3, on_a5) ((on_a5)*1024U)
#else
#define ASCSIM_KIB(on_a2a3, on_a5) ((on_a2a3)*1024U)
#endif

#ifndef PTO_UBUF_SIZE_BYTES
#define PTO_UBUF_SIZE_BYTES ASCSIM_KIB(192, 256)
#endif
#ifndef PTO_CBUF_SIZE_BYTES
#define PTO_CBUF_SIZE_BYTES ASCSIM_KIB(512, 512)
#endif
#ifndef PTO_L0A_SIZE_BYTES
#define PTO_L0A_SIZE_BYTES ASCSIM_KIB(64, 64)
#endif
#ifndef PTO_L0B_SIZE_BYTES
#define PTO_L0B_SIZE_BYTES ASCSIM_KIB(64, 64)
#endif
#ifndef PTO_L0C_SIZE_BYTES
#define PTO_L0C_SIZE_BYTES ASCSIM_KIB(128, 256)
#endif
#ifndef PTO_BIAS_SIZE_BYTES
#define PTO_BIAS_SIZE_BYTES ASCSIM_KIB(1, 4)
#endif
#ifndef PTO_FBUF_SIZE_BYTES
#define PTO_FBUF_SIZE_BYTES ASCSIM_KIB(2, 4)
#endif
#ifndef PTO_SCALELEFT_SIZE_BYTES
#define PTO_SCALELEFT_SIZE_BYTES ASCSIM_KIB(0, 4)
#endif
#ifndef PTO_SCALERIGHT_SIZE_BYTES
#define PTO_SCALERIGHT_SIZE_BYTES ASCSIM_KIB(0, 4)
#endif

// What each aclrtlaunch_NAME.h consists of.
#pragma once

#include "acl/acl.h"
#include "ascsim/offered_kernel.hpp"

#define ACLRT_LAUNCH_KERNEL(name) aclrtlaunch_##name

#define ASCSIM_NAMED_LAUNCH(name)                                                            \
  extern "C" ::ascsim::OfferedKernel ascsim_kernel_##name;                                   \
  template <typename... Arguments>                                                           \
  uint32_t aclrtlaunch_##name(uint32_t blocks, aclrtStream stream, Arguments... arguments) { \
    ascsim_kernel_##name.launch(blocks, stream, {arguments...});                             \
    return ACL_SUCCESS;                                                                      \
  }

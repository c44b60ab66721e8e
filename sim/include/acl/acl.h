/* The part of the Ascend Computing Language that kernels' host programs use. */
#pragma once

#include "acl/acl_rt.h"

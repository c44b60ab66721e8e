// The host's side of Matmul<> and of the advanced calls.
#pragma once

#include "register/tilingdata_base.h"
#include "tiling/call_tilings.h"
#include "tiling/matmul_tiling.h"
#include "tiling/platform/platform_ascendc.h"
#include "tiling/scratch_sizes.h"

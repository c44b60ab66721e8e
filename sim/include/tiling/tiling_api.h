// The host's side of Matmul<> and of the advanced calls.
#pragma once

// Programs rely on the vendor's header to bring these in.
#include <iostream>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "register/tilingdata_base.h"
#include "tiling/call_tilings.h"
#include "tiling/matmul_tiling.h"
#include "tiling/platform/platform_ascendc.h"
#include "tiling/scratch_sizes.h"

// Of the host's tiling library, ascsim has the description of the platform.
#pragma once

#include "tiling/platform/platform_ascendc.h"

// Ascend C's C API. Each call is an intrinsic under another name, so the compiler inserts no sync for it.
#pragma once

#include "c_api/copies.hpp"
#include "c_api/cube.hpp"
#include "c_api/sort.hpp"
#include "c_api/system.hpp"

#if __NPU_ARCH__ == 2201
#include "c_api/vector.hpp"
#else
#include "c_api/register_arithmetic.hpp"
#include "c_api/register_conversions.hpp"
#include "c_api/register_memory.hpp"
#endif

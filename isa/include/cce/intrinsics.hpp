// Every intrinsic that is a machine instruction. The simulator's own code takes only the records under ascsim/machine.
#pragma once

#include "ascsim/cce.hpp"
#include "cce/atomics.hpp"
#include "cce/convert.hpp"
#include "cce/copy.hpp"
#include "cce/copy_of_950.hpp"
#include "cce/cube_loads.hpp"
#include "cce/fixpipe.hpp"
#include "cce/product.hpp"
#include "cce/reduction.hpp"
#include "cce/reorder.hpp"
#include "cce/select.hpp"
#include "cce/system.hpp"
#include "cce/vector.hpp"

#if __NPU_ARCH__ == 3510
#include "cce/register_arithmetic.hpp"
#include "cce/register_memory.hpp"
#endif

// Ascend C. Each call fills a record, which isa/ascendc/ or isa/library/ turns into machine instructions.
#pragma once

#ifndef __NPU_ARCH__
#error "Ascend C is device code: compile this file with `ascsim cc`, or with bisheng under `ascsim exec`"
#endif

#include "ascendc/cast.hpp"
#include "ascendc/copy.hpp"
#include "ascendc/core.hpp"
#include "ascendc/cube.hpp"
#include "ascendc/debug.hpp"
#include "ascendc/fixpipe.hpp"
#include "ascendc/lanewise.hpp"
#include "ascendc/library/formulas.hpp"
#include "ascendc/library/normalisation.hpp"
#include "ascendc/library/quantisation.hpp"
#include "ascendc/library/rearrangement.hpp"
#include "ascendc/library/reductions.hpp"
#include "ascendc/library/selection.hpp"
#include "ascendc/library/softmax.hpp"
#include "ascendc/operator_project.hpp"
#include "ascendc/queues.hpp"
#include "ascendc/reduce.hpp"
#include "ascendc/reorder.hpp"
#include "ascendc/rounding.hpp"
#include "ascendc/scalar.hpp"
#include "ascendc/select.hpp"
#include "ascendc/sort.hpp"
#include "ascendc/sync.hpp"
#include "securec.h"

#if __NPU_ARCH__ == 3510
#include "ascendc/reg/arithmetic.hpp"
#include "ascendc/reg/memory.hpp"
#endif

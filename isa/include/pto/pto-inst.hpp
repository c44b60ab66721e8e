// The PTO tile instruction set, as ascsim implements it. Names and signatures follow hw-native-sys/pto-isa.
#pragma once

#include "pto/common/constants.hpp"
#include "pto/common/debug.h"
#include "pto/common/type.hpp"

#ifdef __CCE_AICORE__
#include "cce/intrinsics.hpp"
#include "pto/common/event.hpp"
#include "pto/common/fifo.hpp"
#include "pto/common/mask_helpers.hpp"
#include "pto/common/pto_tile.hpp"
#include "pto/instructions/address.hpp"
#include "pto/instructions/columns.hpp"
#include "pto/instructions/concat.hpp"
#include "pto/instructions/convert.hpp"
#include "pto/instructions/divide.hpp"
#include "pto/instructions/elementwise.hpp"
#include "pto/instructions/fifo.hpp"
#include "pto/instructions/fill.hpp"
#include "pto/instructions/gather.hpp"
#include "pto/instructions/gather_global.hpp"
#include "pto/instructions/histogram.hpp"
#include "pto/instructions/img2col.hpp"
#include "pto/instructions/interleave.hpp"
#include "pto/instructions/load_store.hpp"
#include "pto/instructions/matmul.hpp"
#include "pto/instructions/move.hpp"
#include "pto/instructions/panel_fifo.hpp"
#include "pto/instructions/partial.hpp"
#include "pto/instructions/print.hpp"
#include "pto/instructions/quantise.hpp"
#include "pto/instructions/quantise_mx.hpp"
#include "pto/instructions/rows.hpp"
#include "pto/instructions/scaled_matmul.hpp"
#include "pto/instructions/select.hpp"
#include "pto/instructions/sequence.hpp"
#include "pto/instructions/sort.hpp"
#include "pto/instructions/store_accumulator.hpp"
#include "pto/instructions/sync.hpp"
#include "pto/instructions/transpose.hpp"
#include "pto/instructions/unsupported.hpp"
#include "pto/instructions/vector_move.hpp"
#endif

#if __NPU_ARCH__ == 3510
#include "pto/common/registers.hpp"
#endif

// The banks of A2/A3's UB. It has 16 bank groups, chosen by address bits 8:5, each of banks chosen by the bits from 16
// up.
#pragma once

#include "isa/machine/work.hpp"
#include "models/cycles.hpp"

namespace ascsim::models {

inline constexpr int kBlocksPerBankRow = 2048;

// How much longer than a cycle a repeat takes, as a factor. The first stream is written, and the others are read.
double bank_slowdown(const isa::UbStreams& streams, int64_t repeats, Cycles write_delay);

}  // namespace ascsim::models

// The bursts of a global tensor.
#pragma once

#include "isa/pto/tile_geometry.hpp"

namespace ascsim::isa {

// `count` steps of `elements` each. Throws unless the count is sane.
Repetition global_steps(const GlobalOperand& global, int64_t count, int64_t elements);

// Throws if the shape is negative, or larger than any buffer.
void require_sane(const GlobalOperand& global);

// Rows of global memory. Throws unless the counts and the pitch are sane.
Region global_rows(const GlobalOperand& global, Access access, int64_t rows, int64_t cols, int64_t pitch);

}  // namespace ascsim::isa

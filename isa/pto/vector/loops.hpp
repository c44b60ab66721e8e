// The loops that A5's vector functions are made of.
#pragma once

#include <algorithm>

#include "isa/pto/vector/pass.hpp"

namespace ascsim::isa {

// So many passes over each row in turn.
inline VectorStep loop_by_rows(VectorClass operation, DType type, const Rectangle& part, int64_t passes = 1) {
  return {operation, size_of(type) <= 2, passes * part.rows, ceil_div(part.cols, lanes_per_repeat(type))};
}

// Over rows with gaps between them. The inner loop is the longer of the two.
inline VectorStep loop_with_gaps(VectorClass operation, DType type, const Rectangle& part) {
  const int64_t strips = ceil_div(part.cols, lanes_per_repeat(type));
  return {operation, size_of(type) <= 2, std::min(strips, part.rows), std::max(strips, part.rows)};
}

// The same, but as one long row if none of the tiles has a gap.
inline VectorStep loop_over_tiles(VectorClass operation, DType type, const Rectangle& part, const auto&... tiles) {
  if (((tiles.cols == part.cols) && ...)) return loop_by_rows(operation, type, {1, part.rows * part.cols});
  return loop_with_gaps(operation, type, part);
}

}  // namespace ascsim::isa

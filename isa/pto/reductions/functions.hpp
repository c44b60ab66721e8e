// On A5, each of these instructions is one vector function.
#pragma once

#include "isa/pto/reductions/shared.hpp"
#include "isa/pto/reductions/spreading.hpp"
#include "pto/instructions/columns.hpp"
#include "pto/instructions/partial.hpp"
#include "pto/instructions/rows.hpp"

namespace ascsim::isa::reductions {

VectorFunction function_of(const RowReduction& call, Binary operation);
VectorFunction function_of(const ColumnReduction& call, Binary operation, const Address& scratch);
VectorFunction function_of(const PairSums& call);

VectorFunction function_of(const RowSearch& call, Binary extreme);
VectorFunction function_of(const ColumnSearch& call, Binary extreme);

VectorFunction function_of(const RowExpansion& call);
VectorFunction function_of(const ColumnExpansion& call);
VectorFunction function_over_rows(const Spreading& spreading);
VectorFunction function_over_columns(const Spreading& spreading);

VectorFunction function_of(const Partial& call, Binary operation);
VectorFunction function_of(const PartialSearch& call, Binary extreme);

constexpr int64_t strips_of(int64_t cols, DType type) { return ceil_div(cols, lanes_per_repeat(type)); }

inline VectorStep loops(VectorClass operation, DType type, int64_t count, int64_t iterations) {
  return {operation, size_of(type) <= 2, count, iterations};
}

// A loop for each strip or for each row, whichever are fewer.
inline VectorStep loops_over(VectorClass operation, DType type, const Rectangle& part) {
  const int64_t strips = strips_of(part.cols, type);
  return loops(operation, type, std::min(strips, part.rows), std::max(strips, part.rows));
}

}  // namespace ascsim::isa::reductions

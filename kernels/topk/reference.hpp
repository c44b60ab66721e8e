#pragma once

#include "sim/matrix.hpp"
#include "sim/run/check_result.hpp"

namespace ascsim::kernels {

// Checks every value against a sort of the first `cols` columns of its row of x. Each index must name a column that
// holds its value, and no column twice, so equal values may come in any order.
sim::CheckResult check_top_k(const sim::Matrix& x, int64_t cols, const sim::Matrix& values, const sim::Matrix& indices);

}  // namespace ascsim::kernels

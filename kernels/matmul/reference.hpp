#pragma once

#include "sim/matrix.hpp"
#include "sim/run/check_result.hpp"

namespace ascsim::kernels {

// Checks c against plain sums in double precision: all of it while that is cheap, and else one element in each of its
// 16 x 16 fractals, so that no output tile goes unseen.
sim::CheckResult check_product(const sim::Matrix& a, const sim::Matrix& b, bool b_is_transposed, const sim::Matrix& c);

}  // namespace ascsim::kernels

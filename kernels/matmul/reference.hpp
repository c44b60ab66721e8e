#pragma once

#include "sim/matrix.hpp"
#include "sim/run/check_result.hpp"

namespace ascsim::kernels {

// Checks c against plain sums in double precision: all of it while that is cheap, and else one element in each of its
// 16 x 16 fractals, so that no output tile goes unseen.
sim::CheckResult check_product(const sim::Matrix& a, const sim::Matrix& b, bool b_is_transposed, const sim::Matrix& c);

// The same for MX data. b is transposed, and each has a scale for every 32 elements of a row.
sim::CheckResult check_scaled_product(const sim::Matrix& a, const sim::Matrix& a_scales, const sim::Matrix& b,
                                      const sim::Matrix& b_scales, const sim::Matrix& c);

}  // namespace ascsim::kernels

#pragma once

#include "kernels/conv2d/conv2d_kernel.hpp"
#include "sim/matrix.hpp"
#include "sim/run/check_result.hpp"

namespace ascsim::kernels {

// Checks y against a direct convolution in double precision: all of it while that is cheap, and else one element in
// every 16 rows, and each NaN and infinity. A row of each tensor is one group of 16 channels.
sim::CheckResult check_convolution(const conv2d::Geometry& geometry, const sim::Matrix& x, const sim::Matrix& w,
                                   const sim::Matrix& y);

}  // namespace ascsim::kernels

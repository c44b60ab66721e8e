#pragma once

#include "sim/matrix.hpp"
#include "sim/run/check_result.hpp"

namespace ascsim::kernels {

// Checks every element of y against the softmax of its row of x, in double precision.
sim::CheckResult check_softmax(const sim::Matrix& x, const sim::Matrix& y);

}  // namespace ascsim::kernels

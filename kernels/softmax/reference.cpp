#include "kernels/softmax/reference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "kernels/comparison.hpp"

namespace ascsim::kernels {
namespace {

// Rounding x - max moves a normal result by up to 87 x 2^-24 of itself, and the sum by less than 140 x 2^-24.
constexpr double kRelativeTolerance = 2e-5;
constexpr double kSmallestNormal = 0x1p-126;

}  // namespace

sim::CheckResult check_softmax(const sim::Matrix& x, const sim::Matrix& y) {
  Comparison comparison;
  comparison.screen(y);
  std::vector<double> values(static_cast<size_t>(x.cols));
  for (int64_t row = 0; row < x.rows; ++row) {
    for (int64_t col = 0; double& value : values) value = element_of(x, row, col++);
    const double largest = std::ranges::max(values);
    for (double& value : values) value = std::exp(value - largest);
    const double sum = std::accumulate(values.begin(), values.end(), 0.0);
    for (int64_t col = 0; const double value : values) {
      comparison.compare(y, row, col++, value / sum, kRelativeTolerance * value / sum + kSmallestNormal);
    }
  }
  return comparison.result(fmt::format("all {} elements", y.rows * y.cols));
}

}  // namespace ascsim::kernels

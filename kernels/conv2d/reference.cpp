#include "kernels/conv2d/reference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "kernels/comparison.hpp"

namespace ascsim::kernels {
namespace {

using conv2d::kGroup;

constexpr double kMultiplicationBudget = 1 << 27;
constexpr int64_t kBandRows = 16;

std::vector<float> floats_of(const sim::Matrix& matrix) {
  std::vector<float> values(static_cast<size_t>(matrix.rows * kGroup));
  for (int64_t index = 0; float& value : values) {
    value = static_cast<float>(element_of(matrix, index / kGroup, index % kGroup));
    ++index;
  }
  return values;
}

struct DirectConvolution {
  const conv2d::Geometry& shape;
  std::vector<float> x;
  std::vector<float> w;
  const sim::Matrix& y;

  int64_t terms() const { return int64_t{shape.in_groups} * kGroup * shape.filter * shape.filter; }

  void compare(int64_t row, int64_t col, Comparison& comparison) const {
    static constexpr std::array<float, kGroup> kPadding = {};
    const int64_t pixels = int64_t{shape.out_height} * shape.out_width, pixel = row % pixels;
    const int64_t plane = row / pixels * kGroup + col, image = plane / shape.out_channels;
    const int64_t top = pixel / shape.out_width * shape.stride - shape.padding;
    const int64_t left = pixel % shape.out_width * shape.stride - shape.padding;
    const int64_t taps = int64_t{shape.filter} * shape.filter;

    double sum = 0, largest = 0;
    for (int64_t group = 0; group < shape.in_groups; ++group) {
      for (int64_t tap = 0; tap < taps; ++tap) {
        const int64_t down = top + tap / shape.filter * shape.dilation,
                      across = left + tap % shape.filter * shape.dilation;
        const bool is_inside = down >= 0 && down < shape.height && across >= 0 && across < shape.width;
        const int64_t x_row = ((image * shape.in_groups + group) * shape.height + down) * shape.width + across;
        const int64_t w_row = (group * taps + tap) * shape.out_channels + plane % shape.out_channels;
        const float* inputs = is_inside ? x.data() + x_row * kGroup : kPadding.data();
        const float* weights = w.data() + w_row * kGroup;
        for (int channel = 0; channel < kGroup; ++channel) {
          sum += double{inputs[channel]} * weights[channel];
          largest = std::max(largest, std::abs(sum));
        }
      }
    }
    comparison.compare_sum(y, row, col, sum, largest, terms());
  }
};

}  // namespace

sim::CheckResult check_convolution(const conv2d::Geometry& geometry, const sim::Matrix& x, const sim::Matrix& w,
                                   const sim::Matrix& y) {
  const DirectConvolution direct{geometry, floats_of(x), floats_of(w), y};
  const bool is_cheap =
      static_cast<double>(y.rows * y.cols) * static_cast<double>(direct.terms()) <= kMultiplicationBudget;
  const int64_t bands = isa::ceil_div(y.rows, kBandRows);

  Comparison comparison;
  const std::vector<int64_t> suspects = comparison.screen(y);
  const auto compare_row = [&](int64_t row, Comparison& part) {
    for (int64_t col = 0; col < kGroup; ++col) direct.compare(row, col, part);
  };
  if (is_cheap) {
    comparison.in_parts(static_cast<size_t>(y.rows),
                        [&](size_t row, Comparison& part) { compare_row(static_cast<int64_t>(row), part); });
    return comparison.result(fmt::format("all {} elements", y.rows * y.cols));
  }

  // The place moves from band to band, and so comes to every row and column.
  comparison.in_parts(static_cast<size_t>(bands), [&](size_t index, Comparison& part) {
    const auto band = static_cast<int64_t>(index);
    direct.compare(std::min(band * kBandRows + band * 7 % kBandRows, y.rows - 1), (band + band / kBandRows) % kGroup,
                   part);
  });
  std::string coverage = fmt::format("{} elements, one from every 16 x 16 block", bands);
  if (!suspects.empty() && !comparison.has_failed()) {
    comparison.in_parts(suspects.size(), [&](size_t i, Comparison& part) { compare_row(suspects[i], part); });
    coverage += ", and every NaN and infinity";
  }
  return comparison.result(coverage);
}

}  // namespace ascsim::kernels

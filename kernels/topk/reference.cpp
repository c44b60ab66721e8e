#include "kernels/topk/reference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>
#include <vector>

#include "kernels/comparison.hpp"

namespace ascsim::kernels {
namespace {

// A NaN lies beyond the infinity of its sign.
std::pair<int, double> rank_of(double value) {
  if (std::isnan(value)) return {std::signbit(value) ? -1 : 1, 0};
  return {0, value};
}

std::optional<sim::CheckResult> wrong_index(const sim::Matrix& x, int64_t cols, const sim::Matrix& values,
                                            const sim::Matrix& indices, int64_t row) {
  std::vector<bool> is_taken(static_cast<size_t>(cols));
  for (int64_t place = 0; place < indices.cols; ++place) {
    uint32_t index = 0;
    std::memcpy(&index, indices.row(row) + place * int64_t{sizeof index}, sizeof index);
    const auto wrong = [&](std::string_view why) {
      const int64_t at = row * indices.cols + place;
      return sim::CheckResult{sim::CheckStatus::Fail,
                              0,
                              fmt::format("{}[{}, {}] is {}, {}", indices.name, row, place, index, why),
                              {{indices.name,
                                reinterpret_cast<intptr_t>(indices.data),
                                sizeof index,
                                indices.rows,
                                indices.cols,
                                {{at, at + 1}},
                                true}}};
    };
    if (index >= cols) return wrong(fmt::format("but a row has {} values", cols));
    if (is_taken[index]) return wrong("which the row has named before");
    is_taken[index] = true;
    const double found = element_of(x, row, index), value = element_of(values, row, place);
    if (rank_of(found) != rank_of(value))
      return wrong(fmt::format("where x holds {:.7g} and not {:.7g}", found, value));
  }
  return std::nullopt;
}

}  // namespace

sim::CheckResult check_top_k(const sim::Matrix& x, int64_t cols, const sim::Matrix& values,
                             const sim::Matrix& indices) {
  Comparison comparison;
  std::vector<double> sorted(static_cast<size_t>(cols));
  for (int64_t row = 0; row < x.rows; ++row) {
    for (int64_t col = 0; double& value : sorted) value = element_of(x, row, col++);
    std::ranges::partial_sort(sorted, sorted.begin() + values.cols, std::ranges::greater(), rank_of);
    for (int64_t place = 0; place < values.cols; ++place)
      comparison.compare(values, row, place, sorted[static_cast<size_t>(place)], 0);
  }
  for (int64_t row = 0; row < x.rows && !comparison.has_failed(); ++row) {
    if (const auto wrong = wrong_index(x, cols, values, indices, row)) return *wrong;
  }
  return comparison.result(fmt::format("all {} values and their indices", values.rows * values.cols));
}

}  // namespace ascsim::kernels

#include "kernels/fa/reference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include "kernels/comparison.hpp"

namespace ascsim::kernels {
namespace {

constexpr double kTolerance = 1e-3, kFactorTolerance = 1e-2;
constexpr double kHalfRounding = 0x1p-11, kFloatRoundings = 0x1p-22;
constexpr int64_t kMultiplicationBudget = int64_t{1} << 28;
constexpr int64_t kFewestRowsPerBlock = 4;

// An element fails when its error exceeds the tolerance's share both of its own size and of `unit`, its data's scale.
double allowance(double expected, double tolerance, double unit) {
  return tolerance * std::max(unit, std::abs(expected));
}

// Infinities and NaN do not count.
double largest_of(std::span<const double> values) {
  double largest = 0;
  for (const double value : values) largest = std::isfinite(value) ? std::max(largest, std::abs(value)) : largest;
  return largest;
}

// Every row while that is cheap. Beyond that, one row from each of a few equal bands of every block, so that both
// vector cores are covered, at an offset that moves from band to band.
std::vector<int64_t> rows_to_check(const AttentionCase& shape) {
  const int64_t blocks = isa::ceil_div(shape.s0, shape.cube_s0);
  const int64_t affordable = kMultiplicationBudget / (2 * shape.s1 * shape.head) / shape.matrices();
  std::vector<int64_t> rows;
  for (int64_t first = 0; first < shape.s0; first += shape.cube_s0) {
    const int64_t height = std::min(shape.cube_s0, shape.s0 - first);
    int64_t bands = height;
    while (bands / 2 >= kFewestRowsPerBlock && bands * blocks > affordable) bands /= 2;
    for (int64_t band = 0; band < bands; ++band) {
      const int64_t top = band * height / bands, size = (band + 1) * height / bands - top;
      rows.push_back(first + top + std::ssize(rows) * 5 % size);
    }
  }
  return rows;
}

// The rows with a NaN, an infinity or an unwritten element among their intermediate results. Tiles that the causal
// mask skips are never written, and the first has no rescale factor.
std::set<int64_t> rows_with_spoilt_tiles(const Workload& run, const AttentionCase& shape,
                                         const AttentionOptions& options) {
  const auto is_spoilt = [&](const Tensor& tensor, int64_t row, int64_t first_col, int64_t cols) {
    for (int64_t col = first_col; col < first_col + cols; ++col) {
      if (!std::isfinite(element_of(tensor, row, col))) return true;
    }
    return false;
  };
  const Tensor &qk = run.tensor("qk"), &p = run.tensor("p"), &pv = run.tensor("pv"), &factor = run.tensor("factor");
  std::set<int64_t> rows;
  for (int64_t row = 0; row < shape.s0; ++row) {
    const int64_t keys = options.causal ? std::min(row + 1, shape.s1) : shape.s1;
    for (int64_t first = 0, tile = 0; first < keys; first += shape.tile_s1, ++tile) {
      if (is_spoilt(qk, row, first, shape.tile_s1) || is_spoilt(p, row, first, shape.tile_s1) ||
          is_spoilt(pv, tile * shape.s0 + row, 0, shape.head) || (tile > 0 && is_spoilt(factor, tile, row, 1)))
        rows.insert(row);
    }
  }
  return rows;
}

// Attention on one of the matrices.
class Reference {
 public:
  Reference(const Workload& run, const AttentionCase& shape, const AttentionOptions& options, int64_t matrix)
      : run_(run),
        shape_(shape),
        options_(options),
        first_row_(matrix * shape.s0),
        scale_(1 / std::sqrt(static_cast<double>(shape.head))) {
    const Tensor &k = run.tensor("k"), &v = run.tensor("v");
    keys_by_dimension_.resize(static_cast<size_t>(shape.head * shape.s1));
    for (int64_t key = 0; key < shape.s1; ++key) {
      for (int64_t d = 0; d < shape.head; ++d) {
        keys_by_dimension_[static_cast<size_t>(d * shape.s1 + key)] =
            static_cast<float>(element_of(k, matrix * shape.s1 + key, d));
        values_.push_back(static_cast<float>(element_of(v, matrix * shape.s1 + key, d)));
        sizes_of_values_.push_back(std::isfinite(values_.back()) ? std::abs(values_.back()) : 0);
      }
    }
  }

  void check_row(int64_t row, Comparison& comparison) const {
    const std::vector<double> scores = scores_of(row);
    const auto visible = std::span(scores).first(static_cast<size_t>(last_key(row) + 1));
    const double top = *std::ranges::max_element(visible);
    std::vector<double> weights;
    double total = 0, magnitude = 0;
    for (const double score : visible) {
      total += weights.emplace_back(std::exp((score - top) * scale_));
      magnitude += weights.back() * std::abs(score) * scale_;
    }
    // Rounding a score changes its weight in proportion to its size.
    const double tolerance = kTolerance + (options_.half_scores ? kHalfRounding : kFloatRoundings) * magnitude / total;

    const std::vector<double> sums = weigh(values_, weights, 0);
    const std::vector<double> units = units_of(weights, total);
    for (int64_t d = 0; d < shape_.head; ++d) {
      const double expected = sums[static_cast<size_t>(d)] / total;
      comparison.compare(run_.tensor("o"), first_row_ + row, d, expected,
                         allowance(expected, tolerance, units[static_cast<size_t>(d)]));
    }
    if (options_.intermediate) check_tiles(row, scores, comparison);
  }

 private:
  int64_t last_key(int64_t row) const { return options_.causal ? std::min(row, shape_.s1 - 1) : shape_.s1 - 1; }

  std::vector<double> scores_of(int64_t row) const {
    std::vector<double> scores(static_cast<size_t>(shape_.s1));
    for (int64_t d = 0; d < shape_.head; ++d) {
      add_multiple(scores, element_of(run_.tensor("q"), first_row_ + row, d),
                   keys_by_dimension_.data() + d * shape_.s1);
    }
    return scores;
  }

  std::vector<double> weigh(const std::vector<float>& by_key, const std::vector<double>& weights,
                            int64_t first_key) const {
    std::vector<double> sums(static_cast<size_t>(shape_.head));
    const float* value = by_key.data() + first_key * shape_.head;
    for (const double weight : weights) {
      add_multiple(sums, weight, value);
      value += shape_.head;
    }
    return sums;
  }

  // Rounding P to fp16 moves each term of an output by a share of its size, so that is the output's scale. A weight
  // below fp16's normal range is rounded as coarsely as the smallest within it.
  std::vector<double> units_of(std::vector<double> weights, double total) const {
    constexpr double kSmallestNormal = 0x1p-14, kMargin = 2;
    for (double& weight : weights) weight = kMargin * std::max(weight, kSmallestNormal) / total;
    return weigh(sizes_of_values_, weights, 0);
  }

  // The streaming form: probabilities are relative to the maximum so far, and a factor corrects for its growth.
  void check_tiles(int64_t row, const std::vector<double>& scores, Comparison& comparison) const {
    const Tensor &qk = run_.tensor("qk"), &p = run_.tensor("p"), &pv = run_.tensor("pv"),
                 &factor = run_.tensor("factor");
    const auto compare = [&](const Tensor& tensor, int64_t r, int64_t c, double expected, double unit = 1,
                             double tolerance = kTolerance) {
      comparison.compare(tensor, r, c, expected, allowance(expected, tolerance, unit));
    };
    const double largest_score = largest_of(scores);
    double top = -std::numeric_limits<double>::infinity();
    for (int64_t first = 0, tile = 0; first <= last_key(row); first += shape_.tile_s1, ++tile) {
      const double previous_top = top;
      const int64_t end = first + shape_.tile_s1;
      top = std::max(top, *std::max_element(scores.begin() + first, scores.begin() + std::min(end, last_key(row) + 1)));
      if (tile > 0) compare(factor, tile, row, std::exp((previous_top - top) * scale_), 1, kFactorTolerance);

      // The partial output is checked against the fp16 probabilities that went into it, once those have passed.
      std::vector<double> rounded;
      for (int64_t key = first; key < end; ++key) {
        const double score = scores[static_cast<size_t>(key)];
        compare(qk, row, key, score, std::min(largest_score, 1.0));
        compare(p, row, key, key <= last_key(row) ? std::exp((score - top) * scale_) : 0);
        rounded.push_back(element_of(p, row, key));
      }
      const std::vector<double> partial = weigh(values_, rounded, first);
      const double unit = std::min(largest_of(partial), 1.0);
      for (int64_t d = 0; d < shape_.head; ++d)
        compare(pv, tile * shape_.s0 + row, d, partial[static_cast<size_t>(d)], unit);
    }
  }

  const Workload& run_;
  AttentionCase shape_;
  AttentionOptions options_;
  int64_t first_row_;  // in q and o
  double scale_;
  std::vector<float> keys_by_dimension_;
  std::vector<float> values_;
  std::vector<float> sizes_of_values_;
};

}  // namespace

sim::CheckResult check_attention(const Workload& run, const AttentionCase& shape, const AttentionOptions& options) {
  Comparison comparison;
  std::vector<std::set<int64_t>> chosen(static_cast<size_t>(shape.matrices()));
  for (const int64_t row : comparison.screen(run.tensor("o")))
    chosen[static_cast<size_t>(row / shape.s0)].insert(row % shape.s0);
  const std::vector<int64_t> sampled = rows_to_check(shape);

  int64_t checked = 0;
  for (int64_t matrix = 0; std::set<int64_t> & own : chosen) {
    own.insert(sampled.begin(), sampled.end());
    if (options.intermediate) own.merge(rows_with_spoilt_tiles(run, shape, options));
    const std::vector rows(own.begin(), own.end());
    const Reference reference(run, shape, options, matrix++);
    comparison.in_parts(rows.size(), [&](size_t i, Comparison& part) { reference.check_row(rows[i], part); });
    checked += std::ssize(rows);
  }

  const int64_t all = shape.s0 * shape.matrices();
  const std::string which =
      checked == all ? fmt::format("all {} rows", all) : fmt::format("{} of {} rows, from every block", checked, all);
  return comparison.result(options.intermediate ? which + ", with each tile's QK, P, PV and rescale factor" : which);
}

}  // namespace ascsim::kernels

#include "kernels/fa/reference.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "kernels/comparison.hpp"

namespace ascsim::kernels {
namespace {

constexpr double kTolerance = 1e-3, kFactorTolerance = 1e-2;
constexpr int64_t kMultiplicationBudget = int64_t{1} << 28;
constexpr int64_t kFewestRowsPerBlock = 4;

// An element fails when both its absolute and its relative error exceed the tolerance.
double allowance(double expected, double tolerance, double unit = 1) {
  return tolerance * std::max(unit, std::abs(expected));
}

// Every row while that is cheap. Beyond that, one row from each of a few equal bands of every block, so that both
// vector cores are covered, at an offset that moves from band to band.
std::vector<int64_t> rows_to_check(const AttentionCase& shape) {
  const int64_t blocks = shape.s0 / shape.cube_s0, row_cost = 2 * shape.s1 * shape.head;
  int64_t per_block = shape.cube_s0;
  while (per_block > kFewestRowsPerBlock && per_block * blocks > kMultiplicationBudget / row_cost) per_block /= 2;
  const int64_t band = shape.cube_s0 / per_block;
  std::vector<int64_t> rows;
  for (int64_t i = 0; i < blocks * per_block; ++i) rows.push_back(i * band + i * 5 % band);
  return rows;
}

class Reference {
 public:
  Reference(const Workload& run, const AttentionCase& shape, bool causal)
      : run_(run), shape_(shape), causal_(causal), scale_(1 / std::sqrt(static_cast<double>(shape.head))) {
    const Tensor &k = run.tensor("k"), &v = run.tensor("v");
    keys_by_dimension_.resize(static_cast<size_t>(shape.head * shape.s1));
    for (int64_t key = 0; key < shape.s1; ++key) {
      for (int64_t d = 0; d < shape.head; ++d) {
        keys_by_dimension_[static_cast<size_t>(d * shape.s1 + key)] = static_cast<float>(element_of(k, key, d));
        values_.push_back(static_cast<float>(element_of(v, key, d)));
        if (std::isfinite(values_.back())) largest_value_ = std::max<double>(largest_value_, std::abs(values_.back()));
      }
    }
  }

  void check_row(int64_t row, bool intermediate, Comparison& comparison) const {
    const std::vector<double> scores = scores_of(row);
    const auto visible = std::span(scores).first(static_cast<size_t>(last_key(row) + 1));
    const double top = *std::ranges::max_element(visible);
    std::vector<double> weights;
    double total = 0;
    for (const double score : visible) total += weights.emplace_back(std::exp((score - top) * scale_));

    const std::vector<double> sums = weigh_values(weights, 0);
    for (int64_t d = 0; d < shape_.head; ++d) {
      const double expected = sums[static_cast<size_t>(d)] / total;
      comparison.compare(run_.tensor("o"), row, d, expected, allowance(expected, kTolerance, largest_value_));
    }
    if (intermediate) check_tiles(row, scores, comparison);
  }

 private:
  int64_t last_key(int64_t row) const { return causal_ ? std::min(row, shape_.s1 - 1) : shape_.s1 - 1; }

  std::vector<double> scores_of(int64_t row) const {
    std::vector<double> scores(static_cast<size_t>(shape_.s1));
    for (int64_t d = 0; d < shape_.head; ++d) {
      const double query = element_of(run_.tensor("q"), row, d);
      const float* keys = keys_by_dimension_.data() + d * shape_.s1;
      for (size_t key = 0; key < scores.size(); ++key) scores[key] += query * keys[key];
    }
    return scores;
  }

  std::vector<double> weigh_values(const std::vector<double>& weights, int64_t first_key) const {
    std::vector<double> sums(static_cast<size_t>(shape_.head));
    const float* value = values_.data() + first_key * shape_.head;
    for (const double weight : weights) {
      for (double& sum : sums) sum += weight * *value++;
    }
    return sums;
  }

  // The streaming form: probabilities are relative to the maximum so far, and a factor corrects for its growth.
  void check_tiles(int64_t row, const std::vector<double>& scores, Comparison& comparison) const {
    const Tensor &qk = run_.tensor("qk"), &p = run_.tensor("p"), &pv = run_.tensor("pv"),
                 &factor = run_.tensor("factor");
    const auto compare = [&](const Tensor& tensor, int64_t r, int64_t c, double expected,
                             double tolerance = kTolerance) {
      comparison.compare(tensor, r, c, expected, allowance(expected, tolerance));
    };
    double top = -std::numeric_limits<double>::infinity();
    for (int64_t first = 0, tile = 0; first <= last_key(row); first += shape_.tile_s1, ++tile) {
      const double previous_top = top;
      const int64_t end = first + shape_.tile_s1;
      top = std::max(top, *std::max_element(scores.begin() + first, scores.begin() + std::min(end, last_key(row) + 1)));
      if (tile > 0) compare(factor, tile, row, std::exp((previous_top - top) * scale_), kFactorTolerance);

      // The partial output is checked against the fp16 probabilities that went into it, once those have passed.
      std::vector<double> rounded;
      for (int64_t key = first; key < end; ++key) {
        const double score = scores[static_cast<size_t>(key)];
        compare(qk, row, key, score);
        compare(p, row, key, key <= last_key(row) ? std::exp((score - top) * scale_) : 0);
        rounded.push_back(element_of(p, row, key));
      }
      const std::vector<double> partial = weigh_values(rounded, first);
      for (int64_t d = 0; d < shape_.head; ++d) compare(pv, tile * shape_.s0 + row, d, partial[static_cast<size_t>(d)]);
    }
  }

  const Workload& run_;
  AttentionCase shape_;
  bool causal_;
  double scale_;
  std::vector<float> keys_by_dimension_;
  std::vector<float> values_;
  double largest_value_ = 1;  // rounding P to fp16 moves the output in proportion to this
};

}  // namespace

sim::CheckResult check_attention(const Workload& run, const AttentionCase& shape, bool causal, bool intermediate) {
  Comparison comparison;
  comparison.require_written(run.tensor("o"));
  const Reference reference(run, shape, causal);
  const std::vector<int64_t> rows = rows_to_check(shape);
  for (const int64_t row : rows) reference.check_row(row, intermediate, comparison);

  const std::string which = std::ssize(rows) == shape.s0
                                ? fmt::format("all {} rows", shape.s0)
                                : fmt::format("{} of {} rows, from every block", rows.size(), shape.s0);
  return comparison.result(intermediate ? which + ", with each tile's QK, P, PV and rescale factor" : which);
}

}  // namespace ascsim::kernels

#include "kernels/matmul/reference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "kernels/comparison.hpp"
#include "sim/host_threads.hpp"

namespace ascsim::kernels {
namespace {

constexpr double kMultiplicationBudget = 1 << 27;

// One index from each band, at an offset that moves from band to band, and the last index for the ragged edge.
std::vector<int64_t> sample(int64_t size, int64_t band) {
  std::vector<int64_t> indices;
  for (int64_t i = 0; i * band < size; ++i) indices.push_back(std::min(i * band + i * 7 % band, size - 1));
  if (indices.back() != size - 1) indices.push_back(size - 1);
  return indices;
}

struct Product {
  const sim::Matrix& a;
  const sim::Matrix& b;
  bool b_is_transposed;
  const sim::Matrix& c;

  void compare(std::span<const int64_t> rows, const std::vector<int64_t>& cols, Comparison& comparison) const {
    const int64_t depth = a.cols;
    std::vector<float> chosen_b(static_cast<size_t>(depth) * cols.size());
    sim::in_parallel(static_cast<size_t>(depth), [&](size_t index) {
      const auto k = static_cast<int64_t>(index);
      std::ranges::transform(cols, &chosen_b[index * cols.size()], [&](int64_t col) {
        return static_cast<float>(b_is_transposed ? element_of(b, col, k) : element_of(b, k, col));
      });
    });
    comparison.in_parts(rows.size(), [&](size_t i, Comparison& part) {
      std::vector<double> sums(cols.size()), largest(cols.size());
      for (int64_t k = 0; k < depth; ++k)
        add_multiple(sums, element_of(a, rows[i], k), chosen_b.data() + k * std::ssize(cols), largest.data());
      for (size_t j = 0; j < cols.size(); ++j) part.compare_sum(c, rows[i], cols[j], sums[j], largest[j], depth);
    });
  }

  std::vector<int64_t> columns_with_nan_or_infinity(const std::vector<int64_t>& rows) const {
    std::vector<bool> has_one(static_cast<size_t>(c.cols));
    for (const int64_t row : rows) {
      for (int64_t col = 0; col < c.cols; ++col) {
        if (!std::isfinite(element_of(c, row, col))) has_one[static_cast<size_t>(col)] = true;
      }
    }
    std::vector<int64_t> cols = sample(c.cols, 1);
    std::erase_if(cols, [&](int64_t col) { return !has_one[static_cast<size_t>(col)]; });
    return cols;
  }
};

// From the formats' definitions, so that the reference shares no table with the simulator.
float value_of_code(isa::DType type, int code) {
  if (type == isa::DType::F8E8M0) return code == 0xff ? NAN : std::ldexp(1.0F, code - 127);
  if (type == isa::DType::F8E4M3 && code % 0x80 == 0x7f) return NAN;
  const auto [exponent_bits, mantissa_bits] = is_nibble(type) ? std::pair(2, 1) : std::pair(4, 3);
  const int exponent = (code >> mantissa_bits) % (1 << exponent_bits), bias = (1 << (exponent_bits - 1)) - 1;
  const int significand = code % (1 << mantissa_bits) + (exponent == 0 ? 0 : 1 << mantissa_bits);
  return std::ldexp(static_cast<float>(code >> (exponent_bits + mantissa_bits) == 0 ? significand : -significand),
                    std::max(exponent, 1) - bias - mantissa_bits);
}

// MX data as plain floats.
class Scaled {
 public:
  Scaled(const sim::Matrix& codes, const sim::Matrix& scales)
      : values_(static_cast<size_t>(codes.rows * scales.cols * kGroup)),
        matrix_{codes.name, isa::DType::F32, codes.rows, scales.cols * kGroup,
                std::as_writable_bytes(std::span(values_)).data()} {
    const int bits = static_cast<int>(isa::element_bits(codes.type));
    std::vector<float> table(size_t{1} << bits);
    for (int code = 0; code < 1 << bits; ++code) table[static_cast<size_t>(code)] = value_of_code(codes.type, code);
    sim::in_parallel(static_cast<size_t>(codes.rows), [&](size_t index) {
      const auto row = static_cast<int64_t>(index);
      float scale = 0;
      for (int64_t k = 0; k < matrix_.cols; ++k) {
        if (k % kGroup == 0) scale = value_of_code(scales.type, static_cast<int>(scales.row(row)[k / kGroup]));
        const size_t code = (static_cast<size_t>(codes.row(row)[k * bits / 8]) >> k * bits % 8) % table.size();
        values_[static_cast<size_t>(row * matrix_.cols + k)] = table[code] * scale;
      }
    });
  }

  const sim::Matrix& matrix() const { return matrix_; }

 private:
  static constexpr int64_t kGroup = 32;

  std::vector<float> values_;
  sim::Matrix matrix_;
};

}  // namespace

sim::CheckResult check_scaled_product(const sim::Matrix& a, const sim::Matrix& a_scales, const sim::Matrix& b,
                                      const sim::Matrix& b_scales, const sim::Matrix& c) {
  return check_product(Scaled(a, a_scales).matrix(), Scaled(b, b_scales).matrix(), true, c);
}

sim::CheckResult check_product(const sim::Matrix& a, const sim::Matrix& b, bool b_is_transposed, const sim::Matrix& c) {
  const Product product{a, b, b_is_transposed, c};
  const bool is_cheap = static_cast<double>(c.rows * c.cols) * static_cast<double>(a.cols) <= kMultiplicationBudget;
  const int64_t band = is_cheap ? 1 : isa::kFractalLines;
  const std::vector<int64_t> rows = sample(c.rows, band), cols = sample(c.cols, band);

  Comparison comparison;
  const std::vector<int64_t> suspects = comparison.screen(c);
  product.compare(rows, cols, comparison);
  if (is_cheap) return comparison.result(fmt::format("all {} elements", c.rows * c.cols));

  std::string coverage = fmt::format("{} elements, one from every 16 x 16 block", rows.size() * cols.size());
  if (!suspects.empty() && !comparison.has_failed()) {
    product.compare(suspects, product.columns_with_nan_or_infinity(suspects), comparison);
    coverage += ", and every NaN and infinity";
  }
  return comparison.result(coverage);
}

}  // namespace ascsim::kernels

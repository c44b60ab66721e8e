#include "kernels/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "ascsim/float16.hpp"
#include "models/host_threads.hpp"

namespace ascsim::kernels {
namespace {

template <typename Stored>
Stored load(const sim::Matrix& matrix, int64_t row, int64_t col) {
  Stored value;
  std::memcpy(&value, matrix.data + (row * matrix.cols + col) * int64_t{sizeof value}, sizeof value);
  return value;
}

template <typename Stored>
int64_t count_unwritten(const sim::Matrix& matrix, int64_t row) {
  int count = 0;
  for (int64_t col = 0; col < matrix.cols; ++col)
    count += load<Stored>(matrix, row, col) == static_cast<Stored>(-1) ? 1 : 0;
  return count;
}

}  // namespace

double element_of(const sim::Matrix& matrix, int64_t row, int64_t col) {
  if (matrix.type == isa::DType::F16) return load<isa::Half>(matrix, row, col);
  if (matrix.type == isa::DType::BF16) return load<isa::BFloat16>(matrix, row, col);
  return load<float>(matrix, row, col);
}

// AVX2 comes without fused multiply-add here, so both versions round alike.
#ifdef __x86_64__
#define ASCSIM_ALSO_FOR_AVX2 __attribute__((target_clones("avx2", "default")))
#else
#define ASCSIM_ALSO_FOR_AVX2
#endif

namespace {

ASCSIM_ALSO_FOR_AVX2 void add_products(double* sums, size_t count, double factor, const float* values,
                                       double* largest) {
  if (largest == nullptr) {
    for (size_t i = 0; i < count; ++i) sums[i] += factor * values[i];
    return;
  }
  for (size_t i = 0; i < count; ++i) {
    const double sum = sums[i] + factor * values[i];
    sums[i] = sum;
    largest[i] = std::max(largest[i], std::abs(sum));
  }
}

}  // namespace

void add_multiple(std::span<double> sums, double factor, const float* values, double* largest) {
  add_products(sums.data(), sums.size(), factor, values, largest);
}

void Comparison::compare(const sim::Matrix& result, int64_t row, int64_t col, double expected, double tolerance) {
  const double got = element_of(result, row, col), error = std::abs(got - expected);
  finite_ += std::isfinite(expected) ? 1 : 0;
  if (got == expected || (std::isnan(got) && std::isnan(expected))) return;
  if (std::isfinite(error)) max_abs_err_ = std::max(max_abs_err_, error);
  if (std::isfinite(error) && error <= tolerance) return;
  if (failures_++ == 0) {
    first_failure_ = fmt::format("{}[{}, {}] is {:.7g}, and should be {:.7g}", result.name, row, col, got, expected);
  }
}

void Comparison::require_written(const sim::Matrix& result) {
  const bool is_wide = result.type == isa::DType::F32;
  const int64_t rows_at_once = isa::ceil_div(1 << 18, std::max<int64_t>(result.cols, 1));
  in_parts(static_cast<size_t>(isa::ceil_div(result.rows, rows_at_once)), [&](size_t index, Comparison& part) {
    const int64_t first = static_cast<int64_t>(index) * rows_at_once;
    for (int64_t row = first; row < std::min(first + rows_at_once, result.rows); ++row) {
      if ((is_wide ? count_unwritten<uint32_t>(result, row) : count_unwritten<uint16_t>(result, row)) == 0) continue;
      for (int64_t col = 0; col < result.cols; ++col) {
        const bool unwritten =
            is_wide ? load<uint32_t>(result, row, col) == UINT32_MAX : load<uint16_t>(result, row, col) == UINT16_MAX;
        if (unwritten && part.failures_++ == 0)
          part.first_failure_ = fmt::format("{}[{}, {}] was never written", result.name, row, col);
      }
    }
  });
}

void Comparison::in_parts(size_t count, const std::function<void(size_t, Comparison&)>& compare_part) {
  std::vector<Comparison> parts(count);
  models::in_parallel(count, [&](size_t part) { compare_part(part, parts[part]); });
  for (const Comparison& part : parts) {
    if (failures_ == 0) first_failure_ = part.first_failure_;
    max_abs_err_ = std::max(max_abs_err_, part.max_abs_err_);
    failures_ += part.failures_;
    finite_ += part.finite_;
  }
}

sim::CheckResult Comparison::result(std::string_view coverage) const {
  if (failures_ == 0 && finite_ == 0) return {.detail = "every expected value is NaN or infinite; look at the inputs"};
  if (failures_ == 0) return {sim::CheckStatus::Pass, max_abs_err_, std::string(coverage)};
  return {sim::CheckStatus::Fail, max_abs_err_,
          fmt::format("{} ({} failures in {})", first_failure_, failures_, coverage)};
}

}  // namespace ascsim::kernels

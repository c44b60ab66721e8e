#include "kernels/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "ascsim/float16.hpp"
#include "sim/host_threads.hpp"

namespace ascsim::kernels {
namespace {

template <typename Stored>
Stored load(const sim::Matrix& matrix, int64_t row, int64_t col) {
  Stored value;
  std::memcpy(&value, matrix.data + (row * matrix.cols + col) * int64_t{sizeof value}, sizeof value);
  return value;
}

template <typename Bits>
bool has_nan_or_infinity(const sim::Matrix& matrix, int64_t row, Bits exponent) {
  int count = 0;
  for (int64_t col = 0; col < matrix.cols; ++col)
    count += (load<Bits>(matrix, row, col) & exponent) == exponent ? 1 : 0;
  return count != 0;
}

bool has_nan_or_infinity(const sim::Matrix& matrix, int64_t row) {
  if (matrix.type == isa::DType::F32) return has_nan_or_infinity<uint32_t>(matrix, row, 0x7f800000);
  return has_nan_or_infinity<uint16_t>(matrix, row, matrix.type == isa::DType::F16 ? 0x7c00 : 0x7f80);
}

std::vector<int64_t> rows_with_nan_or_infinity(const sim::Matrix& matrix) {
  const int64_t rows_at_once = isa::ceil_div(1 << 18, std::max<int64_t>(matrix.cols, 1));
  std::vector<std::vector<int64_t>> parts(static_cast<size_t>(isa::ceil_div(matrix.rows, rows_at_once)));
  sim::in_parallel(parts.size(), [&](size_t part) {
    const int64_t first = static_cast<int64_t>(part) * rows_at_once;
    for (int64_t row = first; row < std::min(first + rows_at_once, matrix.rows); ++row) {
      if (has_nan_or_infinity(matrix, row)) parts[part].push_back(row);
    }
  });
  std::vector<int64_t> rows;
  for (const std::vector<int64_t>& part : parts) rows.insert(rows.end(), part.begin(), part.end());
  return rows;
}

bool is_unwritten(const sim::Matrix& matrix, int64_t row, int64_t col) {
  return matrix.type == isa::DType::F32 ? load<uint32_t>(matrix, row, col) == UINT32_MAX
                                        : load<uint16_t>(matrix, row, col) == UINT16_MAX;
}

// One rounding to the output type, and a wide margin over the random walk of k roundings of an fp32 sum, none of
// which exceeds 2^-24 of the largest partial sum.
double sum_tolerance(isa::DType output, double expected, double largest_partial, int64_t k) {
  const double half_step = output == isa::DType::F32 ? 0x1p-24 : output == isa::DType::F16 ? 0x1p-11 : 0x1p-8;
  const double smallest_step = output == isa::DType::F16 ? 0x1p-24 : 0x1p-126;
  return half_step * std::abs(expected) + smallest_step + 0x1p-21 * std::sqrt(static_cast<double>(k)) * largest_partial;
}

// A sum beyond the range of fp16 is rightly stored as infinity.
double as_stored(isa::DType output, double sum) {
  const double narrowed = isa::Half(sum);
  return output == isa::DType::F16 && std::isinf(narrowed) ? narrowed : sum;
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

sim::WrongElements& Comparison::wrong_like(const sim::WrongElements& tensor) {
  const auto known = std::ranges::find(wrong_, tensor.address, &sim::WrongElements::address);
  if (known != wrong_.end()) return *known;
  return wrong_.emplace_back(
      sim::WrongElements{tensor.tensor, tensor.address, tensor.element_bytes, tensor.rows, tensor.cols});
}

bool Comparison::note_failure(const sim::Matrix& result, int64_t row, int64_t col) {
  const int64_t index = row * result.cols + col;
  wrong_like({result.name, reinterpret_cast<intptr_t>(result.data), size_of(result.type), result.rows, result.cols})
      .add({index, index + 1});
  return failures_++ == 0;
}

void Comparison::compare(const sim::Matrix& result, int64_t row, int64_t col, double expected, double tolerance) {
  const double got = element_of(result, row, col), error = std::abs(got - expected);
  finite_ += std::isfinite(expected) ? 1 : 0;
  if (got == expected || (std::isnan(got) && std::isnan(expected))) return;
  if (std::isfinite(error)) max_abs_err_ = std::max(max_abs_err_, error);
  if (std::isfinite(error) && error <= tolerance) return;
  if (note_failure(result, row, col)) {
    first_failure_ = fmt::format("{}[{}, {}] is {:.7g}, and should be {:.7g}", result.name, row, col, got, expected);
  }
}

void Comparison::compare_sum(const sim::Matrix& result, int64_t row, int64_t col, double sum, double largest_partial,
                             int64_t terms) {
  compare(result, row, col, as_stored(result.type, sum), sum_tolerance(result.type, sum, largest_partial, terms));
}

std::vector<int64_t> Comparison::screen(const sim::Matrix& result) {
  std::vector<int64_t> suspects;
  for (const int64_t row : rows_with_nan_or_infinity(result)) {
    bool is_suspect = false;
    for (int64_t col = 0; col < result.cols; ++col) {
      if (!is_unwritten(result, row, col)) {
        is_suspect = is_suspect || !std::isfinite(element_of(result, row, col));
      } else if (note_failure(result, row, col)) {
        first_failure_ = fmt::format("{}[{}, {}] was never written", result.name, row, col);
      }
    }
    if (is_suspect) suspects.push_back(row);
  }
  return suspects;
}

void Comparison::in_parts(size_t count, const std::function<void(size_t, Comparison&)>& compare_part) {
  std::vector<Comparison> parts(count);
  sim::in_parallel(count, [&](size_t part) { compare_part(part, parts[part]); });
  for (const Comparison& part : parts) {
    if (failures_ == 0) first_failure_ = part.first_failure_;
    max_abs_err_ = std::max(max_abs_err_, part.max_abs_err_);
    failures_ += part.failures_;
    finite_ += part.finite_;
    for (const sim::WrongElements& wrong : part.wrong_) {
      sim::WrongElements& all = wrong_like(wrong);
      for (const sim::WrongElements::Run& run : wrong.runs) all.add(run);
      all.has_more = all.has_more || wrong.has_more;
    }
  }
}

sim::CheckResult Comparison::result(std::string_view coverage) const {
  if (failures_ == 0 && finite_ == 0) return {.detail = "every expected value is NaN or infinite; look at the inputs"};
  if (failures_ == 0) return {sim::CheckStatus::Pass, max_abs_err_, std::string(coverage)};
  return {sim::CheckStatus::Fail, max_abs_err_,
          fmt::format("{} ({} failures in {})", first_failure_, failures_, coverage), wrong_};
}

}  // namespace ascsim::kernels

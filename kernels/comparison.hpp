// Compares a kernel's results with a reference, and keeps what a user needs to know of the differences.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/matrix.hpp"
#include "sim/run/check_result.hpp"

namespace ascsim::kernels {

// Reads an element with plain scalar code, so that the reference shares no loop with the simulator.
double element_of(const sim::Matrix& matrix, int64_t row, int64_t col);

// sums += factor * values. `largest`, if given, keeps the largest magnitude that each sum has had.
void add_multiple(std::span<double> sums, double factor, const float* values, double* largest = nullptr);

// The runner fills outputs with this byte. In every real type that is a NaN which no arithmetic here produces.
inline constexpr std::byte kUnwritten{0xff};

class Comparison {
 public:
  // Equal infinities, and NaN on both sides, agree.
  void compare(const sim::Matrix& result, int64_t row, int64_t col, double expected, double tolerance);

  // For a sum of products that the cube makes in fp32, and that is rounded once to the result's type.
  void compare_sum(const sim::Matrix& result, int64_t row, int64_t col, double sum, double largest_partial,
                   int64_t terms);

  // Looks at every element, and fails for those that the kernel never stored. Returns the rows that hold another NaN
  // or an infinity. A check that samples must compare those too, as only the reference knows if they are right.
  std::vector<int64_t> screen(const sim::Matrix& result);

  // Makes `count` sets of comparisons on the host's threads, and takes them up in their order.
  void in_parts(size_t count, const std::function<void(size_t, Comparison&)>& compare_part);

  bool has_failed() const { return failures_ > 0; }

  // `coverage` says what was compared.
  sim::CheckResult result(std::string_view coverage) const;

 private:
  sim::WrongElements& wrong_like(const sim::WrongElements& tensor);
  // Says whether it is the first.
  bool note_failure(const sim::Matrix& result, int64_t row, int64_t col);

  double max_abs_err_ = 0;
  int64_t failures_ = 0;
  int64_t finite_ = 0;
  std::string first_failure_;
  std::vector<sim::WrongElements> wrong_;
};

}  // namespace ascsim::kernels

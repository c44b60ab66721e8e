// The passes that the advanced calls are made of. Each computes its values and counts its work.
#pragma once

#include "isa/library/routine.hpp"
#include "isa/machine/values/lanes.hpp"

namespace ascsim::ascendc {

template <typename Function>
Matrix2d each(VectorClass work, const Matrix2d& a, Function function) {
  a.routine->charge(work, 1, a.rows * a.cols);
  return a.routine->make(a.rows, a.cols, [&](int64_t row, int64_t col) { return function(a.at(row, col)); });
}

template <typename Function>
Matrix2d each(VectorClass work, const Matrix2d& a, const Matrix2d& b, Function function) {
  const int64_t rows = a.rows == 1 ? b.rows : a.rows, cols = a.cols == 1 ? b.cols : a.cols;
  const int64_t smaller = std::min(a.rows * a.cols, b.rows * b.cols);
  const bool is_joined = smaller == rows * cols || smaller == 1;
  // A column is first spread over blocks.
  if (!is_joined && a.cols != b.cols) a.routine->charge(VectorClass::Broadcast, 1, 8 * rows);
  is_joined ? a.routine->charge(work, 1, rows * cols) : a.routine->charge(work, rows, cols);
  return a.routine->make(rows, cols,
                         [&](int64_t row, int64_t col) { return function(a.at(row, col), b.at(row, col)); });
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ASCSIM_OPERATOR(sign, work)                                                    \
  inline Matrix2d operator sign(const Matrix2d& a, const Matrix2d& b) {                \
    return each(VectorClass::work, a, b, [](double x, double y) { return x sign y; }); \
  }                                                                                    \
  inline Matrix2d operator sign(const Matrix2d& a, double y) {                         \
    return each(VectorClass::Unary, a, [y](double x) { return x sign y; });            \
  }
// NOLINTEND(bugprone-macro-parentheses)
ASCSIM_OPERATOR(+, Binary)
ASCSIM_OPERATOR(-, Binary)
ASCSIM_OPERATOR(*, Binary)
ASCSIM_OPERATOR(/, Divide)
#undef ASCSIM_OPERATOR

// These two keep a NaN.
inline double larger(double x, double y) { return x > y || std::isnan(x) ? x : y; }
inline double smaller(double x, double y) { return x < y || std::isnan(x) ? x : y; }

inline Matrix2d max_of(const Matrix2d& a, const Matrix2d& b) { return each(VectorClass::Binary, a, b, larger); }
inline Matrix2d exp_of(const Matrix2d& a) {
  return each(VectorClass::Exp, a, [](double x) { return std::exp(x); });
}
inline Matrix2d inverse_root_of(const Matrix2d& a) {
  a.routine->charge(VectorClass::Exp, 1, a.rows * a.cols);
  return each(VectorClass::Divide, a, [](double x) { return 1 / std::sqrt(x); });
}

// A row is folded to one repeat, and that to one element.
template <typename Function>
Matrix2d fold_rows(const Matrix2d& a, Function function) {
  constexpr int64_t kRepeat = 64;
  a.routine->charge(VectorClass::Binary, a.rows, std::max<int64_t>(a.cols - kRepeat, 0));
  a.routine->charge(VectorClass::Reduce, a.rows, 1);
  return a.routine->make(a.rows, 1, [&](int64_t row, int64_t) {
    double folded = a.cols == 0 ? 0 : a.at(row, 0);
    for (int64_t col = 1; col < a.cols; ++col) folded = function(folded, a.at(row, col));
    return folded;
  });
}

// Each pass folds the lower half of the rows onto the upper.
template <typename Function>
Matrix2d fold_columns(const Matrix2d& a, Function function) {
  for (int64_t left = a.rows; left > 1; left -= left / 2) a.routine->charge(VectorClass::Binary, 1, left / 2 * a.cols);
  return a.routine->make(1, a.cols, [&](int64_t, int64_t col) {
    double folded = a.rows == 0 ? 0 : a.at(0, col);
    for (int64_t row = 1; row < a.rows; ++row) folded = function(folded, a.at(row, col));
    return folded;
  });
}

inline Matrix2d row_sums(const Matrix2d& a) { return fold_rows(a, std::plus()); }
inline Matrix2d row_means(const Matrix2d& a) { return row_sums(a) / static_cast<double>(a.cols); }
inline Matrix2d column_sums(const Matrix2d& a) { return fold_columns(a, std::plus()); }

// What a pass leaves when its result is of this type.
inline Matrix2d rounded_to(DType type, Matrix2d a) {
  for (double& value : a.values) {
    auto lane = static_cast<float>(value);
    round_lanes(type, std::span(&lane, 1));
    value = lane;
  }
  return a;
}

// The same elements in rows of another length. It costs nothing.
inline Matrix2d reshaped(Matrix2d a, int64_t cols) {
  return {a.routine, cols == 0 ? 0 : a.rows * a.cols / cols, cols, std::move(a.values)};
}

// Each element becomes a block of so many rows and columns.
inline Matrix2d spread(const Matrix2d& a, int64_t rows_each, int64_t cols_each, int64_t rows, int64_t cols) {
  if (cols_each > 1) a.routine->charge(VectorClass::Broadcast, 1, rows * cols);
  return a.routine->make(rows, cols, [&](int64_t row, int64_t col) { return a.at(row / rows_each, col / cols_each); });
}

}  // namespace ascsim::ascendc

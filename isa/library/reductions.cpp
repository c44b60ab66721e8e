#include "ascendc/library/reductions.hpp"

#include "isa/library/passes.hpp"

namespace ascsim::ascendc {
namespace {

using Kind = AxisReduction::Kind;

void reduce_axis(Routine& routine, const AxisReduction& call) {
  routine.forbid_overlap();
  Matrix2d x = routine.load({call.src, call.shape});
  if (call.kind == Kind::XorSum) {
    x = each(VectorClass::Binary, x, routine.load({call.other, call.shape}),
             [](double a, double b) { return static_cast<double>(std::llrint(a) ^ std::llrint(b)); });
  }
  if (call.kind == Kind::Any || call.kind == Kind::All)
    x = each(VectorClass::Unary, x, [](double a) { return a != 0 ? 1 : 0; });
  const auto fold = [&](auto function) {
    return call.is_along_rows ? fold_rows(x, function) : fold_columns(x, function);
  };
  Matrix2d folded = call.kind == Kind::Max || call.kind == Kind::Any   ? fold(larger)
                    : call.kind == Kind::Min || call.kind == Kind::All ? fold(smaller)
                    : call.kind == Kind::Prod                          ? fold(std::multiplies())
                                                                       : fold(std::plus());
  if (call.kind == Kind::Mean) folded = folded / static_cast<double>(call.is_along_rows ? x.cols : x.rows);
  const int64_t count = folded.rows * folded.cols;
  routine.store({call.dst, {1, count}}, reshaped(folded, count));
}

// Each row is added to the next. Along rows, that happens between two transposes.
void sum_cumulatively(Routine& routine, const CumulativeSum& call) {
  Matrix2d x = routine.load({call.src, call.shape});
  routine.charge(VectorClass::Transpose, 1, x.rows * x.cols, call.is_along_rows ? 2 : 0);
  routine.charge(VectorClass::Binary, 1, call.is_along_rows ? x.rows : x.cols,
                 (call.is_along_rows ? x.cols : x.rows) - 1);
  const auto cols = static_cast<size_t>(x.cols), step = call.is_along_rows ? 1 : cols;
  for (size_t i = step; i < x.values.size(); ++i) {
    if (!call.is_along_rows || i % cols != 0) x.values[i] += x.values[i - step];
  }
  if (is_given(call.last_row) && x.rows > 0)
    routine.store({call.last_row, {1, x.cols}},
                  routine.make(1, x.cols, [&](int64_t, int64_t col) { return x.at(x.rows - 1, col); }));
  routine.store({call.dst, call.shape}, x);
}

}  // namespace

namespace ops {
const DefinitionOf<AxisReduction> axis_reduction = define_routine(reduce_axis);
const DefinitionOf<CumulativeSum> cumulative_sum = define_routine(sum_cumulatively);
}  // namespace ops

}  // namespace ascsim::ascendc

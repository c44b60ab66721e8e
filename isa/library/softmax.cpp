#include "ascendc/library/softmax.hpp"

#include <numeric>

#include "isa/library/passes.hpp"

namespace ascsim::ascendc {
namespace {

using Form = Softmax::Form;

class RowsOfCall {
 public:
  RowsOfCall(Routine& routine, const Softmax& call) : routine_(routine), shape_(call.shape) {}

  Matrix2d load(const Tensor& tensor) const { return routine_.load({tensor, shape_.valid, shape_.strip_rows}); }
  void store(const Tensor& tensor, const Matrix2d& matrix) const {
    routine_.store({tensor, shape_.valid, shape_.strip_rows}, matrix);
  }
  Matrix2d load_column(const Tensor& tensor) const {
    return routine_.load({tensor, {shape_.valid.rows, 1, width_of(tensor)}});
  }
  void store_column(const Tensor& tensor, const Matrix2d& column) const {
    if (is_given(tensor)) routine_.store({tensor, {shape_.valid.rows, width_of(tensor)}}, column);
  }

 private:
  int64_t width_of(const Tensor& tensor) const { return shape_.fills_blocks ? kBlockBytes / size_of(tensor.type) : 1; }

  Routine& routine_;
  const SoftmaxShape& shape_;
};

// The third flash form moves each eighth of a row towards the row's mean, so that half precision has less to span.
struct Shifted {
  Matrix2d values, mean, now, before;
};

Shifted shift_to_mean(const RowsOfCall& rows, const Softmax& call, const Matrix2d& x) {
  const int64_t parts = call.shift.splitMeanCnt;
  if (parts < 1 || x.cols % parts != 0)
    refuse("its rows cannot be cut into splitMeanCnt parts", "set splitMeanCnt to 8");
  const double weight = call.shift.alpha / (1 - call.shift.alpha), rounds = call.shift.loopCnt;
  const Matrix2d of_parts = reshaped(row_means(reshaped(x, x.cols / parts)), parts), of_row = row_means(of_parts);
  const Matrix2d values = x - spread((of_row - of_parts) * weight, 1, x.cols / parts, x.rows, x.cols);
  const Matrix2d old_mean = call.updates ? rows.load_column(call.old_mean) : of_row;
  const Matrix2d mean = call.updates ? (of_row + old_mean * (rounds - 1)) / rounds : of_row;
  return {values, mean, (of_row - mean) * weight, (old_mean - mean) * weight};
}

void normalise_rows(const RowsOfCall& rows, const Softmax& call) {
  Matrix2d x = rows.load(call.src);
  std::optional<Shifted> shifted;
  if (call.form == Form::FlashV3) x = (shifted = shift_to_mean(rows, call, x))->values;
  const Matrix2d row_max = fold_rows(x, larger);
  Matrix2d max = shifted ? row_max + shifted->now : row_max, correction;
  if (call.updates) {
    const Matrix2d old = rows.load_column(call.old_max), old_max = shifted ? old + shifted->before : old;
    max = max_of(max, old_max);
    correction = exp_of(old_max - max);
  }
  Matrix2d result = exp_of(x - (shifted ? max - shifted->now : max)), sum = row_sums(result);
  if (call.updates) {
    const Matrix2d earlier = correction * rows.load_column(call.old_sum);
    sum = sum + earlier;
    rows.store_column(call.correction, call.form == Form::Flash ? earlier / sum : correction);
    rows.store_column(call.row_max, row_max);
  }
  if (call.form < Form::FlashV2) result = result / sum;
  // The manual's logarithm is the decimal one.
  if (call.form == Form::Logarithm) result = each(VectorClass::Exp, result, [](double p) { return std::log10(p); });
  if (shifted) rows.store_column(call.mean, shifted->mean);
  rows.store_column(call.max, max);
  rows.store_column(call.sum, sum);
  rows.store(call.dst, result);
}

void apply_softmax(Routine& routine, const Softmax& call) {
  const RowsOfCall rows(routine, call);
  if (call.shape.valid.cols == 0)
    refuse("it has no shape", "pass a SoftMaxShapeInfo, or a tiling that the host has filled");
  routine.take_scratch(call.name, call.scratch, call.shape.valid.rows, call.shape.valid.cols);
  if (call.form == Form::FromGiven) {
    rows.store(call.dst, exp_of(rows.load(call.src) - rows.load_column(call.old_max)) / rows.load_column(call.old_sum));
  } else if (call.form >= Form::Gradient) {
    const Matrix2d gradient = rows.load(call.gradient), y = rows.load(call.src), inner = row_sums(gradient * y);
    call.form == Form::GradientFront ? rows.store_column(call.dst, inner)
                                     : rows.store(call.dst, (gradient - inner) * y);
  } else {
    normalise_rows(rows, call);
  }
}

}  // namespace

SoftmaxShape softmax_shape(const AscendC::SoftMaxShapeInfo& given, const AscendC::ShapeInfo& of_source, Rows of_tiling,
                           bool is_nz, const AscendC::SoftmaxConfig& config) {
  const auto rows_of = [](const uint32_t* extents, int axes) {
    return Rows{std::accumulate(extents, extents + axes - 1, int64_t{1}, std::multiplies()), extents[axes - 1]};
  };
  Rows whole = of_tiling, valid = {0, 0};
  if (given.srcM != 0 && given.srcK != 0) {
    whole = {given.srcM, given.srcK};
    valid = {given.oriSrcM, given.oriSrcK};
  } else if (of_source.shapeDim != 0 && of_source.originalShapeDim != 0) {
    whole = rows_of(of_source.shape, of_source.shapeDim);
    valid = rows_of(of_source.originalShape, of_source.originalShapeDim);
  }
  if (config.oriSrcM != 0 && config.oriSrcK != 0) valid = {config.oriSrcM, config.oriSrcK};
  return {{whole.rows, valid.cols != 0 ? valid.cols : whole.cols, std::max(whole.cols, valid.cols)},
          is_nz ? whole.rows : 0,
          config.mode == AscendC::SoftmaxMode::SOFTMAX_NORMAL};
}

namespace ops {
const DefinitionOf<Softmax> softmax = define_routine(apply_softmax);
}  // namespace ops

}  // namespace ascsim::ascendc

#include "ascendc/library/normalisation.hpp"

#include "isa/library/passes.hpp"

namespace ascsim::ascendc {
namespace {

using Over = Normalisation::Over;

Matrix2d column_at(Routine& routine, const Tensor& tensor, int64_t rows) {
  return reshaped(routine.load({tensor, {1, rows}}), 1);
}

void store_densely(const Tensor& tensor, const Matrix2d& moments) {
  const int64_t count = moments.rows * moments.cols;
  if (is_given(tensor)) moments.routine->store({tensor, {1, count}}, reshaped(moments, count));
}

Matrix2d means_of(const Normalisation& call, const Matrix2d& x) {
  if (call.over == Over::Columns) return column_sums(x) / static_cast<double>(x.rows);
  return call.over == Over::GroupsOfRows ? row_means(reshaped(row_means(x), call.group_rows)) : row_means(x);
}

// Weights go along a row, or else one to each channel, which is a row.
Matrix2d weights_of(Routine& routine, const Normalisation& call, const Tensor& tensor) {
  if (call.channels == 0) return routine.load({tensor, {1, call.shape.cols}});
  const Matrix2d weights = routine.load({tensor, {1, call.channels}});
  return routine.make(call.shape.rows, 1, [&](int64_t row, int64_t) { return weights.at(0, row % call.channels); });
}

void normalise(Routine& routine, const Normalisation& call) {
  const int64_t rows = call.shape.rows;
  const bool has_groups = call.over == Over::GroupsOfRows;
  if (call.shape.cols == 0 || (has_groups && (call.group_rows < 1 || rows % call.group_rows != 0)))
    refuse("its tiling has no shape, or groups that do not divide the channels", "fill the tiling on the host");
  routine.take_scratch(call.name, call.scratch, rows, call.shape.cols);
  const auto for_rows = [&](const Matrix2d& moments) {
    return has_groups ? spread(moments, call.group_rows, 1, rows, 1) : moments;
  };
  Matrix2d x = routine.load({call.src, call.shape});
  if (is_given(call.residual)) x = x * call.alpha + routine.load({call.residual, call.shape});
  if (call.over != Over::RowsWithoutMean) {
    const Matrix2d mean = call.has_moments ? column_at(routine, call.mean, rows) : means_of(call, x);
    if (!call.has_moments) store_densely(call.mean, mean);
    x = x - for_rows(mean);
  }
  const Matrix2d variance = call.has_moments ? column_at(routine, call.variance, rows) : means_of(call, x * x);
  const Matrix2d inverse_deviation = inverse_root_of(variance + call.epsilon);
  x = x * for_rows(inverse_deviation);
  if (is_given(call.gamma)) x = x * weights_of(routine, call, call.gamma);
  if (is_given(call.beta)) x = x + weights_of(routine, call, call.beta);
  if (!call.has_moments) store_densely(call.variance, variance);
  store_densely(call.inverse_deviation, inverse_deviation);
  routine.store({call.dst, call.shape}, x);
}

void differentiate(Routine& routine, const NormGradient& call) {
  const int64_t rows = call.shape.rows;
  routine.take_scratch(call.name, call.scratch, rows, call.shape.cols);
  const Matrix2d inverse_deviation = inverse_root_of(column_at(routine, call.variance, rows) + call.epsilon);
  const Matrix2d normalised =
      (routine.load({call.input, call.shape}) - column_at(routine, call.mean, rows)) * inverse_deviation;
  const Matrix2d scaled = routine.load({call.of_output, call.shape}) * routine.load({call.gamma, {1, call.shape.cols}});
  const Matrix2d along = row_means(scaled * normalised);
  routine.store({call.of_input, call.shape},
                (scaled - row_means(scaled) - (normalised - row_means(normalised)) * along) * inverse_deviation);
  routine.store({call.normalised, call.shape}, normalised);
}

void differentiate_weights(Routine& routine, const WeightGradients& call) {
  const Matrix2d of_output = routine.load({call.of_output, call.shape});
  store_densely(call.of_gamma, column_sums(of_output * routine.load({call.normalised, call.shape})));
  store_densely(call.of_beta, column_sums(of_output));
}

void take_sample(Routine& routine, const WelfordStep& call) {
  const Rows used{call.params.rnLength, call.params.abComputeLength, call.params.abLength};
  const Matrix2d sample = routine.load({call.sample, used}), old_mean = routine.load({call.old_mean, used});
  // The differences cancel, so the rounding of each pass shows.
  const auto kept = [](Matrix2d pass) { return rounded_to(DType::F32, std::move(pass)); };
  const Matrix2d step = kept(sample - old_mean), mean = kept(old_mean + kept(step * call.params.nRec));
  routine.store({call.squares, used}, routine.load({call.old_squares, used}) + kept(step * kept(sample - mean)));
  routine.store({call.mean, used}, mean);
  if (!call.passes_rest_on) return;
  const Rows rest{used.rows, used.pitch - used.cols, used.pitch};
  routine.store({call.mean, rest, 0, used.cols}, routine.load({call.old_mean, rest, 0, used.cols}));
  routine.store({call.squares, rest, 0, used.cols}, routine.load({call.old_squares, rest, 0, used.cols}));
}

void join_samples(Routine& routine, const WelfordEnd& call) {
  const AscendC::WelfordFinalizePara& given = call.params;
  const Rows shape{1, given.abLength};
  const bool has_tail = given.tailCountLength != 0;
  const Matrix2d means = routine.load({call.means, shape});
  const Matrix2d counts =
      is_given(call.counts) ? routine.load({call.counts, shape}) : routine.make(1, shape.cols, [&](int64_t, int64_t i) {
        return !has_tail ? given.rnLength : i < given.headCountLength ? given.headCount : given.tailCount;
      });
  const Matrix2d mean =
      has_tail || is_given(call.counts) ? row_sums(means * counts) * given.rRec : row_sums(means) * given.abRec;
  const Matrix2d apart = means - mean;
  store_densely(call.variance, row_sums(routine.load({call.squares, shape}) + apart * apart * counts) *
                                   (call.corrects ? given.rRecWithCorrection : given.rRec));
  store_densely(call.mean, mean);
}

}  // namespace

namespace ops {
const DefinitionOf<Normalisation> normalisation = define_routine(normalise);
const DefinitionOf<NormGradient> norm_gradient = define_routine(differentiate);
const DefinitionOf<WeightGradients> weight_gradients = define_routine(differentiate_weights);
const DefinitionOf<WelfordStep> welford_step = define_routine(take_sample);
const DefinitionOf<WelfordEnd> welford_end = define_routine(join_samples);
}  // namespace ops

}  // namespace ascsim::ascendc

// The normalisations, their gradients, and Welford's running mean and variance.
#pragma once

#include "ascendc/library/call.hpp"

namespace AscendC {

struct LayerNormConfig {
  bool isNoBeta = false, isNoGamma = false, isOnlyOutput = false, isOutputRstd = true;
};
struct LayerNormPara {
  uint32_t aLength, rLength, rLengthWithPadding;
};
using NormalizePara = LayerNormPara;
struct NormalizeConfig {
  ReducePattern reducePattern = ReducePattern::AR;
  int32_t aLength = -1;
  bool isNoBeta = false, isNoGamma = false, isOnlyOutput = false;
};
struct LayerNormGradShapeInfo {
  DataFormat dataFormat = DataFormat::ND;
};
struct WelfordUpdateConfig {
  bool isInplace = false;
};
struct WelfordUpdateParam {
  uint32_t rnLength, abLength, abComputeLength;
  float nRec;
};
struct WelfordFinalizeConfig {
  bool isCorrection = false;
};
struct WelfordFinalizePara {
  uint32_t rnLength, abLength, headCount, headCountLength, tailCount, tailCountLength;
  float abRec, rRec, rRecWithCorrection;
};
inline constexpr LayerNormConfig LNCFG_NORM;
inline constexpr NormalizeConfig NLCFG_NORM;
inline constexpr WelfordUpdateConfig WFUPDATE_DEFAULT_CFG;
inline constexpr WelfordFinalizeConfig WFFINALIZE_DEFAULT_CFG;

}  // namespace AscendC

namespace ascsim::ascendc {

// A tensor that is left empty takes no part.
struct Normalisation {
  enum class Over : uint8_t { Rows, RowsWithoutMean, Columns, GroupsOfRows };

  const char* name;
  Scratch scratch;
  Over over;
  Rows shape;
  Tensor dst, src, gamma, beta;
  float epsilon;
  Tensor mean = {}, variance = {}, inverse_deviation = {};  // results, unless `has_moments`
  bool has_moments = false;
  Tensor residual = {};  // is added to `alpha` times the source
  float alpha = 1;
  int64_t channels = 0, group_rows = 0;
};

struct NormGradient {
  const char* name;
  Scratch scratch;
  Rows shape;
  Tensor of_input, normalised, of_output, input, variance, mean, gamma;
  float epsilon;
};

struct WeightGradients {
  const char* name;
  Scratch scratch;
  Rows shape;
  Tensor of_gamma, of_beta, normalised, of_output;
};

struct WelfordStep {
  const char* name;
  Scratch scratch;
  Tensor mean, squares, old_mean, old_squares, sample;
  AscendC::WelfordUpdateParam params;
  bool passes_rest_on;
};

struct WelfordEnd {
  const char* name;
  Scratch scratch;
  Tensor mean, variance, means, squares, counts;
  AscendC::WelfordFinalizePara params;
  bool corrects;
};

namespace ops {
extern const DefinitionOf<Normalisation> normalisation;
extern const DefinitionOf<NormGradient> norm_gradient;
extern const DefinitionOf<WeightGradients> weight_gradients;
extern const DefinitionOf<WelfordStep> welford_step;
extern const DefinitionOf<WelfordEnd> welford_end;
}  // namespace ops

Rows rows_in(const auto& tiling) {
  return {int64_t{tiling.bLength} * tiling.sLength, tiling.originalHLength, tiling.hLength};
}
inline Tensor unless(bool is_left_out, const Tensor& tensor) { return is_left_out ? Tensor{} : tensor; }

}  // namespace ascsim::ascendc

namespace AscendC {

// clang-format off
#define ASCSIM_OVER(what) ascsim_c::Normalisation::Over::what
#define ASCSIM_OPTIONS typename T, bool isReuseSource = false, bool isBasicBlock = false
#define ASCSIM_MOMENTS ASCSIM_TENSOR(T, dst), ASCSIM_TENSOR(T, mean), ASCSIM_TENSOR(T, variance), ASCSIM_TENSOR(T, src)
#define ASCSIM_WEIGHTS(T) ASCSIM_TENSOR(T, gamma), ASCSIM_TENSOR(T, beta)
#define ASCSIM_AS_CONFIGURED                                                                                          \
  ASCSIM_OVER(Rows), {shape.aLength, shape.rLength, shape.rLengthWithPadding}, dst, src,                              \
      ascsim_c::unless(config.isNoGamma, gamma), ascsim_c::unless(config.isNoBeta, beta), epsilon

ASCSIM_LIBRARY_CALL(LayerNorm, normalisation, (ASCSIM_OPTIONS), (ASCSIM_MOMENTS, ASCSIM_WEIGHTS(T)),
                    (PrimT<T> epsilon, const LayerNormTiling& tiling), ASCSIM_OVER(Rows), ascsim_c::rows_in(tiling), dst,
                    src, gamma, beta, static_cast<float>(epsilon), mean, variance)
ASCSIM_LIBRARY_CALL(LayerNorm, normalisation,
                    (typename U, typename T, bool isReuseSource = false, const LayerNormConfig& config = LNCFG_NORM),
                    (ASCSIM_TENSOR(T, dst), ASCSIM_TENSOR(float, mean), ASCSIM_TENSOR(float, spread),
                     ASCSIM_TENSOR(T, src), ASCSIM_WEIGHTS(U), float epsilon),
                    (const LayerNormPara& shape, const LayerNormSeparateTiling& /*tiling*/), ASCSIM_AS_CONFIGURED,
                    ascsim_c::unless(config.isOnlyOutput, mean),
                    ascsim_c::unless(config.isOnlyOutput || config.isOutputRstd, spread),
                    ascsim_c::unless(config.isOnlyOutput || !config.isOutputRstd, spread))
ASCSIM_LIBRARY_CALL(Normalize, normalisation,
                    (typename U, typename T, bool isReuseSource = false, const NormalizeConfig& config = NLCFG_NORM),
                    (ASCSIM_TENSOR(T, dst), ASCSIM_TENSOR(float, inverse_deviation), ASCSIM_TENSOR(float, mean),
                     ASCSIM_TENSOR(float, variance), ASCSIM_TENSOR(T, src), ASCSIM_WEIGHTS(U)),
                    (float epsilon, const NormalizePara& shape), ASCSIM_AS_CONFIGURED, mean, variance,
                    ascsim_c::unless(config.isOnlyOutput, inverse_deviation), true)
ASCSIM_LIBRARY_CALL(RmsNorm, normalisation, (typename T, bool isBasicBlock = false),
                    (ASCSIM_TENSOR(T, dst), ASCSIM_TENSOR(T, src), ASCSIM_TENSOR(T, gamma)),
                    (PrimT<T> epsilon, const RmsNormTiling& tiling), ASCSIM_OVER(RowsWithoutMean),
                    ascsim_c::rows_in(tiling), dst, src, gamma, {}, static_cast<float>(epsilon))
ASCSIM_LIBRARY_CALL(DeepNorm, normalisation, (ASCSIM_OPTIONS),
                    (ASCSIM_MOMENTS, ASCSIM_TENSOR(T, residual), ASCSIM_TENSOR(T, beta), ASCSIM_TENSOR(T, gamma)),
                    (PrimT<T> alpha, PrimT<T> epsilon, const DeepNormTiling& tiling), ASCSIM_OVER(Rows),
                    ascsim_c::rows_in(tiling), dst, src, gamma, beta, static_cast<float>(epsilon), mean, variance, {},
                    false, residual, static_cast<float>(alpha))
ASCSIM_LIBRARY_CALL(BatchNorm, normalisation, (ASCSIM_OPTIONS), (ASCSIM_MOMENTS, ASCSIM_WEIGHTS(T)),
                    (PrimT<T> epsilon, const BatchNormTiling& tiling), ASCSIM_OVER(Columns),
                    {tiling.originalBLength, tiling.meanVarSize}, dst, src, gamma, beta, static_cast<float>(epsilon), mean,
                    variance, {}, false, {}, 1, tiling.originalBLength)
ASCSIM_LIBRARY_CALL(GroupNorm, normalisation, (ASCSIM_OPTIONS), (ASCSIM_MOMENTS, ASCSIM_WEIGHTS(T)),
                    (PrimT<T> epsilon, const GroupNormTiling& tiling), ASCSIM_OVER(GroupsOfRows),
                    {int64_t{tiling.n} * tiling.c, tiling.hw, tiling.hwAlignSize}, dst, src, gamma, beta,
                    static_cast<float>(epsilon), mean, variance, {}, false, {}, 1, tiling.c, tiling.d)

ASCSIM_LIBRARY_CALL(LayerNormGrad, norm_gradient, (ASCSIM_OPTIONS),
                    (ASCSIM_TENSOR(T, of_input), ASCSIM_TENSOR(T, normalised), ASCSIM_TENSOR(T, of_output),
                     ASCSIM_TENSOR(T, input), ASCSIM_TENSOR(T, variance), ASCSIM_TENSOR(T, mean), ASCSIM_TENSOR(T, gamma)),
                    (PrimT<T> epsilon, const LayerNormGradTiling& tiling, const LayerNormGradShapeInfo& /*ND*/ = {}),
                    ascsim_c::rows_in(tiling), of_input, normalised, of_output, input, variance, mean, gamma,
                    static_cast<float>(epsilon))
ASCSIM_LIBRARY_CALL(LayerNormGradBeta, weight_gradients, (ASCSIM_OPTIONS),
                    (ASCSIM_TENSOR(T, of_gamma), ASCSIM_TENSOR(T, of_beta), ASCSIM_TENSOR(T, normalised),
                     ASCSIM_TENSOR(T, of_output)),
                    (const LayerNormGradBetaTiling& tiling), ascsim_c::rows_in(tiling), of_gamma, of_beta, normalised, of_output)

#define ASCSIM_RUNNING(U) ASCSIM_TENSOR(U, mean), ASCSIM_TENSOR(U, spread), ASCSIM_TENSOR(U, means), ASCSIM_TENSOR(U, squares)
#define ASCSIM_ENDING bool isReuseSource = false, const WelfordFinalizeConfig& config = WFFINALIZE_DEFAULT_CFG
ASCSIM_LIBRARY_CALL(WelfordUpdate, welford_step,
                    (typename T, typename U, bool isReuseSource = false,
                     const WelfordUpdateConfig& config = WFUPDATE_DEFAULT_CFG),
                    (ASCSIM_RUNNING(U), ASCSIM_TENSOR(T, sample)), (const WelfordUpdateParam& params), mean, spread, means,
                    squares, sample, params, config.isInplace)
ASCSIM_LIBRARY_CALL(WelfordFinalize, welford_end, (ASCSIM_ENDING), (ASCSIM_RUNNING(float)),
                    (const WelfordFinalizePara& params), mean, spread, means, squares, {}, params, config.isCorrection)
ASCSIM_LIBRARY_CALL(WelfordFinalize, welford_end, (ASCSIM_ENDING), (ASCSIM_RUNNING(float), ASCSIM_TENSOR(int32_t, counts)),
                    (const WelfordFinalizePara& params), mean, spread, means, squares, counts, params, config.isCorrection)
#undef ASCSIM_ENDING
#undef ASCSIM_RUNNING
#undef ASCSIM_AS_CONFIGURED
#undef ASCSIM_WEIGHTS
#undef ASCSIM_MOMENTS
#undef ASCSIM_OPTIONS
#undef ASCSIM_OVER
// clang-format on

}  // namespace AscendC

// The advanced reductions of a matrix along one axis, and cumulative sums.
#pragma once

#include "ascendc/library/call.hpp"

namespace ascsim::ascendc {

struct AxisReduction {
  enum class Kind : uint8_t { Sum, Mean, Max, Min, Prod, Any, All, XorSum };

  const char* name;
  Scratch scratch;
  Kind kind;
  Rows shape;
  bool is_along_rows;
  Tensor dst, src, other = {};
};

struct CumulativeSum {
  const char* name;
  Scratch scratch;
  Rows shape;
  bool is_along_rows;
  Tensor dst, src, last_row;
};

namespace ops {
extern const DefinitionOf<AxisReduction> axis_reduction;
extern const DefinitionOf<CumulativeSum> cumulative_sum;
}  // namespace ops

}  // namespace ascsim::ascendc

namespace AscendC {

namespace Pattern::Reduce {
struct AR : std::true_type {};
struct RA : std::false_type {};
}  // namespace Pattern::Reduce

struct SumParams {
  uint32_t outter = 1, inner = 0, n = 0;
};
using MeanParams = SumParams;

enum class CumSumAlgorithm : uint8_t { CUMSUM_ALGORITHM_LINEBYLINE, CUMSUM_ALGORITHM_SKLANSKY };
struct CumSumConfig {
  bool isLastAxis = true, isReuseSource = false, outputLastRow = false;
  CumSumAlgorithm algorithm = {};
};
inline constexpr CumSumConfig defaultCumSumConfig = {true, false, true};
struct CumSumInfo {
  uint32_t outter = 0, inner = 0;
};

// clang-format off
#define ASCSIM_KIND(kind) ascsim_c::AxisReduction::Kind::kind
#define ASCSIM_BOTH ASCSIM_TENSOR(T, dst), ASCSIM_TENSOR(T, src)
#define ASCSIM_ALONG_AXIS(kind)                                                                                       \
  ASCSIM_LIBRARY_CALL(Reduce##kind, axis_reduction, (typename T, typename Axes, bool isReuseSource = false),          \
                      (ASCSIM_BOTH), (const uint32_t* shape, bool is_padded), ASCSIM_KIND(kind),                      \
                      {shape[0], shape[1], is_padded ? ascsim_c::padded_to_block<T>(shape[1]) : shape[1]},            \
                      Axes::value, dst, src)
ASCSIM_ALONG_AXIS(Sum) ASCSIM_ALONG_AXIS(Mean) ASCSIM_ALONG_AXIS(Max) ASCSIM_ALONG_AXIS(Min) ASCSIM_ALONG_AXIS(Prod)
ASCSIM_ALONG_AXIS(Any) ASCSIM_ALONG_AXIS(All)
ASCSIM_LIBRARY_CALL(Sum, axis_reduction,
                    (typename T, int32_t reduceDim = -1, bool isReuseSource = false, bool isBasicBlock = false),
                    (ASCSIM_BOTH), (const SumParams& shape), ASCSIM_KIND(Sum), {shape.outter, shape.n, shape.inner}, true, dst, src)
ASCSIM_LIBRARY_CALL(Mean, axis_reduction,
                    (typename T, typename Wider = T, bool isReuseSource = false, bool isBasicBlock = false, int32_t reduceDim = -1),
                    (ASCSIM_BOTH), (const MeanParams& shape), ASCSIM_KIND(Mean), {shape.outter, shape.n, shape.inner}, true, dst, src)
ASCSIM_LIBRARY_CALL(ReduceXorSum, axis_reduction, (typename T, bool isReuseSource = false),
                    (ASCSIM_BOTH, ASCSIM_TENSOR(T, other)), (uint32_t count), ASCSIM_KIND(XorSum), {1, count}, true, dst, src, other)
ASCSIM_LIBRARY_CALL(CumSum, cumulative_sum, (typename T, const CumSumConfig& config = defaultCumSumConfig),
                    (ASCSIM_TENSOR(T, dst), ASCSIM_TENSOR(T, last_row), ASCSIM_TENSOR(T, src)), (const CumSumInfo& shape),
                    {shape.outter, shape.inner}, config.isLastAxis, dst, src,
                    config.outputLastRow ? ascsim_c::Tensor(last_row) : ascsim_c::Tensor{})
#undef ASCSIM_ALONG_AXIS
#undef ASCSIM_BOTH
#undef ASCSIM_KIND
// clang-format on

}  // namespace AscendC

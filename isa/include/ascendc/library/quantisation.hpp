// The advanced calls that quantise, dequantise and widen quantised weights.
#pragma once

#include "ascendc/library/call.hpp"

namespace AscendC {

// clang-format off
enum class QuantizePolicy : uint8_t {
  PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP, PER_CHANNEL_PER_GROUP, PER_TOKEN_PER_GROUP
};
using DequantizePolicy = QuantizePolicy;
using AntiQuantizePolicy = QuantizePolicy;
using AscendQuantPolicy = QuantizePolicy;
using AscendDeQuantPolicy = QuantizePolicy;
using AscendAntiQuantPolicy = QuantizePolicy;
enum class DeQuantMode : uint8_t { DEQUANT_WITH_SINGLE_ROW, DEQUANT_WITH_MULTI_ROW };

struct QuantizeConfig { QuantizePolicy policy; bool hasOffset; RoundMode roundMode = RoundMode::CAST_RINT; int32_t kDim = 1; };
struct DequantizeConfig { QuantizePolicy policy; bool hasOffset = false; int32_t kDim = 1; };
using AntiQuantizeConfig = DequantizeConfig;
struct QuantizeParams { uint32_t m, n, groupSize = 0; };
using DequantizeParams = QuantizeParams;
using AntiQuantizeParams = QuantizeParams;

struct AscendDeQuantConfig { bool hasOffset; int32_t kDim = 1; };
struct AscendAntiQuantConfig { bool hasOffset, isTranspose; int32_t kDim = 1; };
struct AscendQuantParam { uint32_t m, n, calCount, groupSize = 0; };
using AscendDeQuantParam = AscendQuantParam;
using AscendAntiQuantParam = AscendQuantParam;
struct DequantParams { uint32_t m, n, calCount; };
struct AntiQuantShapeInfo { uint32_t offsetHeight = 0, offsetWidth = 0, scaleHeight = 0, scaleWidth = 0; };
// clang-format on

// The vendor has two sets of fields under this name.
struct AscendQuantConfig {
  constexpr AscendQuantConfig(uint32_t count, uint32_t offsets, uint32_t scales, uint32_t scratch)
      : calcCount(count), offsetCount(offsets), scaleCount(scales), workLocalSize(scratch) {}
  constexpr AscendQuantConfig(bool has_offset, int32_t k_axis = 1, RoundMode rounding = RoundMode::CAST_RINT)
      : hasOffset(has_offset), kDim(k_axis), roundMode(rounding) {}

  uint32_t calcCount = 0, offsetCount = 0, scaleCount = 0, workLocalSize = 0;
  bool hasOffset = false;
  int32_t kDim = 1;
  RoundMode roundMode = RoundMode::CAST_RINT;
};
inline constexpr AscendQuantConfig ASCEND_QUANT_DEFAULT_CFG = {0, 0, 0, 0};

}  // namespace AscendC

namespace ascsim::ascendc {

// So many rows and columns share a scale and an offset. 0 means all.
struct Sharing {
  int64_t rows = 0, cols = 0;
};

constexpr Sharing sharing_of(AscendC::QuantizePolicy policy, int64_t group, int32_t k_axis) {
  using enum AscendC::QuantizePolicy;
  if (policy == PER_TENSOR) return {};
  if (policy != PER_GROUP) return policy == PER_CHANNEL ? Sharing{0, 1} : Sharing{1, 0};
  return k_axis == 0 ? Sharing{group, 1} : Sharing{1, group};
}

struct Rescaling {
  const char* name;
  Scratch scratch;
  Rows shape;
  Sharing sharing;
  Tensor dst, src;
  Term scale, offset = {};
  bool adds_offset_first = false;
  AscendC::RoundMode rounding = AscendC::RoundMode::CAST_RINT;
  int64_t dst_pitch = shape.pitch;
  bool is_on_950 = core_registers.architecture == Architecture::A5;
};

namespace ops {
extern const DefinitionOf<Rescaling> rescaling;
}  // namespace ops

constexpr Rows rows_of_length(int64_t count, int64_t cols) { return {cols == 0 ? 0 : count / cols, cols}; }
inline Term offset_if(bool has_offset, const Term& offset) { return has_offset ? offset : Term(); }

// One long row counts as several, each as long as the scales, if it can be cut so.
template <typename T>
Rows rows_to_dequantise(const AscendC::DequantParams& given, AscendC::DeQuantMode mode) {
  const bool is_cut = mode == AscendC::DeQuantMode::DEQUANT_WITH_SINGLE_ROW && given.m == 1 && given.calCount != 0 &&
                      padded_to_block<T>(given.calCount) == given.calCount && given.n % given.calCount == 0;
  return is_cut ? rows_of_length(given.n, given.calCount) : Rows{given.m, given.calCount, given.n};
}

// Weights of k x n, or n x k if transposed, whose scales serve groups along k.
inline Rows rows_of_weights(int64_t count, int64_t k, bool is_transposed) {
  return rows_of_length(count, is_transposed || k == 0 ? k : count / k);
}
template <typename T>
Sharing groups_of_weights(const AscendC::LocalTensor<T>& scales, const AscendC::AntiQuantShapeInfo& given,
                          int64_t count, int64_t k, bool is_transposed) {
  int64_t groups = is_transposed ? given.scaleWidth : given.scaleHeight;
  if (groups == 0 && scales.GetShapeInfo().shapeDim == 2) groups = scales.GetShapeInfo().shape[is_transposed ? 1 : 0];
  if (groups == 0 && count != 0) groups = scales.GetSize() * k / count;
  const int64_t group = std::is_same_v<T, fp8_e8m0_t> ? 32 : k / (groups < 1 ? 1 : groups);
  return is_transposed ? Sharing{1, group} : Sharing{group, 1};
}

}  // namespace ascsim::ascendc

namespace AscendC {

// clang-format off
#define ASCSIM_BOTH ASCSIM_TENSOR(To, dst), ASCSIM_TENSOR(From, src)
#define ASCSIM_UNIFORM typename To, typename From, typename Scale, typename Offset
#define ASCSIM_FACTORS const Scale& scale, const Offset& offset
#define ASCSIM_BY(policy, rows)                                                                                       \
  rows, ascsim_c::sharing_of(policy, params.groupSize, config.kDim), dst, src, scale,                                 \
      ascsim_c::offset_if(config.hasOffset, offset)
#define ASCSIM_WHOLE ASCSIM_BY(config.policy, (ascsim_c::Rows{params.m, params.n}))
#define ASCSIM_COUNTED ASCSIM_BY(policy, ascsim_c::rows_of_length(params.calCount, params.n))
ASCSIM_LIBRARY_CALL(Quantize, rescaling, (const QuantizeConfig& config, ASCSIM_UNIFORM), (ASCSIM_BOTH),
                    (ASCSIM_FACTORS, const QuantizeParams& params), ASCSIM_WHOLE, false, config.roundMode)
ASCSIM_LIBRARY_CALL(Dequantize, rescaling, (const DequantizeConfig& config, ASCSIM_UNIFORM), (ASCSIM_BOTH, ASCSIM_FACTORS),
                    (const QuantizeParams& params), ASCSIM_WHOLE, false, RoundMode::CAST_RINT,
                    ascsim_c::padded_to_block<To>(params.n))
ASCSIM_LIBRARY_CALL(AntiQuantize, rescaling, (const AntiQuantizeConfig& config, ASCSIM_UNIFORM),
                    (ASCSIM_BOTH, ASCSIM_FACTORS), (const QuantizeParams& params), ASCSIM_WHOLE, true)

#define ASCSIM_SCALES ASCSIM_TENSOR(Scale, scale), const auto& offset
ASCSIM_LIBRARY_CALL(AscendQuant, rescaling,
                    (typename To, typename From, typename Scale, bool isReuseSource, const AscendQuantConfig& config,
                     QuantizePolicy policy),
                    (ASCSIM_BOTH), (ASCSIM_SCALES, const AscendQuantParam& params), ASCSIM_COUNTED, false, config.roundMode)
ASCSIM_LIBRARY_CALL(AscendDequant, rescaling,
                    (typename To, typename From, typename Scale, const AscendDeQuantConfig& config, QuantizePolicy policy),
                    (ASCSIM_BOTH, ASCSIM_SCALES), (const AscendQuantParam& params), ASCSIM_COUNTED)
ASCSIM_LIBRARY_CALL(AscendAntiQuant, rescaling,
                    (typename To, typename From, typename Scale, const AscendAntiQuantConfig& config, QuantizePolicy policy),
                    (ASCSIM_BOTH, ASCSIM_SCALES), (const AscendQuantParam& params), ASCSIM_COUNTED, true)

// The older forms name their source's type alone if the result is int8_t, and else both types.
#define ASCSIM_OLDER_QUANT(...)                                                                                       \
  ASCSIM_LIBRARY_CALL(AscendQuant, rescaling, (__VA_ARGS__), (ASCSIM_BOTH),                                           \
                      (float scale, float offset, ascsim_c::Count count = {}), {1, count.or_all_of(src)}, {}, dst, src, \
                      scale, offset)                                                                                  \
  ASCSIM_LIBRARY_CALL(AscendQuant, rescaling, (__VA_ARGS__), (ASCSIM_BOTH),                                           \
                      (ASCSIM_TENSOR(From, scale), PrimT<From> offset, ascsim_c::Count scales = {},                   \
                       ascsim_c::Count count = {}),                                                                   \
                      ascsim_c::rows_of_length(count.or_all_of(src), scales.or_all_of(scale)), {0, 1}, dst, src, scale, offset) \
  ASCSIM_LIBRARY_CALL(AscendQuant, rescaling, (__VA_ARGS__), (ASCSIM_BOTH),                                           \
                      (ASCSIM_TENSOR(From, scale), ASCSIM_TENSOR(From, offset), ascsim_c::Count scales = {},          \
                       ascsim_c::Count /*as many offsets*/ = {}, ascsim_c::Count count = {}),                         \
                      ascsim_c::rows_of_length(count.or_all_of(src), scales.or_all_of(scale)), {0, 1}, dst, src, scale, offset)
ASCSIM_OLDER_QUANT(typename From, bool isReuseSource = false, const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG,
                   typename To)
ASCSIM_OLDER_QUANT(typename To, typename Named, bool isReuseSource = false, typename From)

#define ASCSIM_DEQUANT typename To, typename Scale, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW, typename From
#define ASCSIM_DEQUANTISED(params, cols)                                                                              \
  ascsim_c::rows_to_dequantise<To>(params, mode), {0, cols}, dst, src, scale, {}, false, RoundMode::CAST_RINT,        \
      ascsim_c::padded_to_block<To>(ascsim_c::rows_to_dequantise<To>(params, mode).pitch)
ASCSIM_LIBRARY_CALL(AscendDequant, rescaling, (ASCSIM_DEQUANT), (ASCSIM_BOTH, ASCSIM_TENSOR(Scale, scale)),
                    (const DequantParams& params), ASCSIM_DEQUANTISED(params, 1))
ASCSIM_LIBRARY_CALL(AscendDequant, rescaling, (ASCSIM_DEQUANT), (ASCSIM_BOTH, Scale scale), (const DequantParams& params),
                    ASCSIM_DEQUANTISED(params, 0))
ASCSIM_LIBRARY_CALL(AscendDequant, rescaling, (ASCSIM_DEQUANT), (ASCSIM_BOTH, ASCSIM_TENSOR(Scale, scale)),
                    (ascsim_c::Count count = {}),
                    ASCSIM_DEQUANTISED((DequantParams{1, src.GetSize(), static_cast<uint32_t>(count.or_all_of(scale))}), 1))

#define ASCSIM_WEIGHTS typename From, typename To, bool isTranspose
#define ASCSIM_ALONG_K uint32_t k, const AntiQuantShapeInfo& shape = {}
#define ASCSIM_GROUPED                                                                                                \
  ascsim_c::rows_of_weights(src.GetSize(), k, isTranspose),                                                           \
      ascsim_c::groups_of_weights(scale, shape, src.GetSize(), k, isTranspose), dst, src, scale
ASCSIM_LIBRARY_CALL(AscendAntiQuant, rescaling, (ASCSIM_WEIGHTS),
                    (ASCSIM_BOTH, ASCSIM_TENSOR(To, offset), ASCSIM_TENSOR(To, scale)), (ASCSIM_ALONG_K), ASCSIM_GROUPED, offset, true)
ASCSIM_LIBRARY_CALL(AscendAntiQuant, rescaling, (ASCSIM_WEIGHTS, typename Scale), (ASCSIM_BOTH, ASCSIM_TENSOR(Scale, scale)),
                    (ASCSIM_ALONG_K), ASCSIM_GROUPED)
ASCSIM_LIBRARY_CALL(AscendAntiQuant, rescaling, (ASCSIM_WEIGHTS), (ASCSIM_BOTH, PrimT<To> offset, PrimT<To> scale),
                    (uint32_t /*k*/, const AntiQuantShapeInfo& = {}), {1, src.GetSize()}, {}, dst, src, scale, offset, true)
template <ASCSIM_WEIGHTS>
void AscendAntiQuant(ASCSIM_BOTH, PrimT<To> scale, ASCSIM_TENSOR(uint8_t, scratch), ASCSIM_ALONG_K, ASCSIM_IN_LIBRARY) {
  AscendAntiQuant<From, To, isTranspose>(dst, src, To(0), scale, scratch, k, shape, site);
}
#undef ASCSIM_GROUPED
#undef ASCSIM_ALONG_K
#undef ASCSIM_WEIGHTS
#undef ASCSIM_DEQUANTISED
#undef ASCSIM_DEQUANT
#undef ASCSIM_OLDER_QUANT
#undef ASCSIM_SCALES
#undef ASCSIM_COUNTED
#undef ASCSIM_WHOLE
#undef ASCSIM_BY
#undef ASCSIM_FACTORS
#undef ASCSIM_UNIFORM
#undef ASCSIM_BOTH
// clang-format on

}  // namespace AscendC

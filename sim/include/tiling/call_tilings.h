// The tiling functions of the advanced calls. A call divides its work by the scratch that it finds, so these only
// pass the shape on.
#pragma once

#include "kernel_tiling/kernel_tiling.h"
#include "tiling/platform/platform_ascendc.h"
#include "tiling/tensor_shape.h"

namespace ascsim {

inline uint32_t dim_of(const ge::Shape& shape, size_t axis) { return static_cast<uint32_t>(shape.GetDim(axis)); }
inline uint32_t padded_to_block(uint32_t count, uint32_t size) { return (count * size + 31) / 32 * 32 / size; }

template <typename Tiling>
void note_rows(const ge::Shape& shape, Tiling& tiling) {
  tiling.splitM = tiling.outMaxM = tiling.srcM = static_cast<uint32_t>(shape.ascsim_rows());
  tiling.splitK = tiling.srcK = static_cast<uint32_t>(shape.ascsim_cols());
  tiling.splitSize = tiling.srcSize = tiling.srcM * tiling.srcK;
  tiling.rangeM = 1;
}

template <typename Tiling>
bool note_axes(const ge::Shape& shape, uint32_t valid, Tiling& tiling) {
  tiling.bLength = dim_of(shape, 0);
  tiling.sLength = dim_of(shape, 1);
  tiling.hLength = dim_of(shape, 2);
  tiling.originalHLength = valid != 0 ? valid : tiling.hLength;
  return shape.GetDimNum() >= 3;
}

}  // namespace ascsim

namespace AscendC {

inline void SoftMaxTilingFunc(const TensorShape& shape, uint32_t /*size*/, uint32_t /*scratch*/, SoftMaxTiling& to) {
  ascsim::note_rows(shape, to);
}
inline void LogSoftMaxTilingFunc(const TensorShape& shape, uint32_t /*size*/, uint32_t /*scratch*/,
                                 LogSoftMaxTiling& to) {
  ascsim::note_rows(shape, to);
}
#define ASCSIM_SOFTMAX_TILING(name, ...)                                                                 \
  inline void name(const TensorShape& shape, __VA_ARGS__, SoftMaxTiling& to, bool = false, bool = false, \
                   bool = false) {                                                                       \
    ascsim::note_rows(shape, to);                                                                        \
  }
ASCSIM_SOFTMAX_TILING(SoftMaxFlashTilingFunc, uint32_t, uint32_t)
ASCSIM_SOFTMAX_TILING(SoftMaxGradTilingFunc, uint32_t, uint32_t)
ASCSIM_SOFTMAX_TILING(SoftMaxFlashV2TilingFunc, uint32_t, uint32_t, uint32_t)
ASCSIM_SOFTMAX_TILING(SoftMaxFlashV3TilingFunc, uint32_t, uint32_t, uint32_t)
#undef ASCSIM_SOFTMAX_TILING

inline bool IsBasicBlockInSoftMax(const SoftMaxTiling& tiling, uint32_t /*size*/ = 2) {
  return tiling.splitM % 8 == 0 && tiling.srcK % 64 == 0 && tiling.srcK < 2048;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
// A fourth axis of these shapes is the valid length of the third.
#define ASCSIM_NORM_TILING(name, Tiling)                                                                             \
  inline void name(const TensorShape& shape, uint32_t /*scratch*/, uint32_t /*size*/, bool /*reuses*/, Tiling& to) { \
    ascsim::note_axes(shape, ascsim::dim_of(shape, 3), to);                                                          \
  }
ASCSIM_NORM_TILING(GetLayerNormNDTilingInfo, LayerNormTiling)
ASCSIM_NORM_TILING(GetLayerNormNDTillingInfo, LayerNormTiling)
ASCSIM_NORM_TILING(GetLayerNormGradNDTilingInfo, LayerNormGradTiling)
ASCSIM_NORM_TILING(GetLayerNormGradBetaNDTilingInfo, LayerNormGradBetaTiling)
// NOLINTEND(bugprone-macro-parentheses)
#undef ASCSIM_NORM_TILING

inline void GetLayerNormNDTilingInfo(const TensorShape& shape, uint32_t /*scratch*/, uint32_t /*size*/, bool /*reuses*/,
                                     bool /*gives_rstd*/, LayerNormSeparateTiling& to) {
  to.aLength = ascsim::dim_of(shape, 0);
  to.rLength = ascsim::dim_of(shape, 1);
}
inline bool GetRmsNormTilingInfo(const TensorShape& shape, const TensorShape& valid, uint32_t /*scratch*/,
                                 uint32_t /*size*/, RmsNormTiling& to, bool /*is_basic*/ = false) {
  return ascsim::note_axes(shape, ascsim::dim_of(valid, 2), to);
}
inline bool GetDeepNormTilingInfo(const TensorShape& shape, const TensorShape& valid, uint32_t /*scratch*/,
                                  uint32_t /*size*/, bool /*reuses*/, bool /*is_basic*/, DeepNormTiling& to) {
  return ascsim::note_axes(shape, ascsim::dim_of(valid, 2), to);
}
inline bool GetBatchNormNDTilingInfo(const TensorShape& shape, const TensorShape& valid, uint32_t /*scratch*/,
                                     uint32_t /*size*/, bool /*reuses*/, BatchNormTiling& to,
                                     bool /*is_basic*/ = false) {
  to.originalBLength = ascsim::dim_of(valid, 0);
  to.meanVarSize = ascsim::dim_of(shape, 1) * ascsim::dim_of(shape, 2);
  return shape.GetDimNum() == 3;
}
inline void GetGroupNormNDTilingInfo(const TensorShape& shape, uint32_t /*scratch*/, uint32_t size, bool /*reuses*/,
                                     uint32_t groups, GroupNormTiling& to) {
  to.n = ascsim::dim_of(shape, 0);
  to.c = ascsim::dim_of(shape, 1);
  to.hw = ascsim::dim_of(shape, 2) * ascsim::dim_of(shape, 3);
  to.g = groups;
  to.d = groups == 0 ? 0 : to.c / groups;
  to.hwAlignSize = ascsim::padded_to_block(to.hw, size);
}

inline bool TopKTilingFunc(const platform_ascendc::PlatformAscendC& /*chip*/, int32_t cols, int32_t rows, int32_t k,
                           uint32_t /*size*/, bool /*has_indices*/, TopKMode /*mode*/, bool /*is_largest*/,
                           TopkTiling& to) {
  to.allDataSize = rows * cols;
  to.innerDataSize = cols;
  return k >= 1 && k <= cols;
}

inline void PadTilingFunc(const TensorShape& shape, const TensorShape& valid, uint32_t /*scratch*/, uint32_t /*size*/,
                          PadTiling& to) {
  to.srcHeight = ascsim::dim_of(shape, 0);
  to.srcWidth = ascsim::dim_of(shape, 1);
  to.srcOriWidth = ascsim::dim_of(valid, 1);
}
inline void UnPadTilingFunc(const TensorShape& shape, uint32_t /*scratch*/, uint32_t /*size*/, UnPadTiling& to) {
  to.srcHeight = ascsim::dim_of(shape, 0);
  to.srcWidth = ascsim::dim_of(shape, 1);
}

// The first four parameters are the shape, with ones in front.
inline void GetConfusionTransposeOnlyTilingInfo(const TensorShape& shape, uint32_t /*scratch*/, uint32_t /*size*/,
                                                ConfusionTransposeTiling& to) {
  size_t axis = shape.GetDimNum();
  for (uint32_t* extent : {&to.param3, &to.param2, &to.param1, &to.param0})
    *extent = axis == 0 ? 1 : ascsim::dim_of(shape, --axis);
}
inline void GetTransposeTilingInfo(const TensorShape& shape, uint32_t scratch, uint32_t size, uint32_t /*type*/,
                                   ConfusionTransposeTiling& to) {
  GetConfusionTransposeOnlyTilingInfo(shape, scratch, size, to);
}
inline void GetConfusionTransposeTilingInfo(const TensorShape& shape, uint32_t scratch, uint32_t size,
                                            uint32_t /*type*/, ConfusionTransposeTiling& to) {
  GetConfusionTransposeOnlyTilingInfo(shape, scratch, size, to);
}

}  // namespace AscendC

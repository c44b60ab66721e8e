// How much scratch each advanced call takes. It depends on the call, the shape and the chip, and on no other argument.
#pragma once

#include <tuple>

#include "kernel_tiling/kernel_tiling.h"
#include "tiling/platform/platform_ascendc.h"
#include "tiling/tensor_shape.h"

namespace ascsim {

inline ScratchSizes scratch_for(const char* call, const ge::Shape& shape) {
  const NpuArch chip = platform_ascendc::PlatformAscendCManager::GetInstance()->GetCurNpuArch();
  return scratch_sizes(call, shape.ascsim_rows(), shape.ascsim_cols(), chip == NpuArch::DAV_3510);
}

// The size functions differ in what else they take.
template <size_t First, typename... Arguments>
bool give_sizes(const ScratchSizes& sizes, Arguments&... arguments) {
  std::get<First>(std::tie(arguments...)) = sizes.most;
  std::get<First + 1>(std::tie(arguments...)) = sizes.least;
  return true;
}

template <typename... Rest>
ge::Shape shape_among(const ge::Shape& shape, const Rest&... /*rest*/) {
  return shape;
}
template <typename... Rest>
ge::Shape shape_among(int64_t cols, const Rest&... /*rest*/) {
  return {cols};
}
template <typename Other, typename... Rest, typename = std::enable_if_t<std::is_class<Other>::value>,
          typename = std::enable_if_t<!std::is_convertible<Other, ge::Shape>::value>>
ge::Shape shape_among(const Other& /*a platform or a configuration*/, const Rest&... rest) {
  return shape_among(rest...);
}

// For the Factor functions: the scratch as a multiple of one input, and what it takes besides.
template <typename... Arguments>
void give_factor(const char* call, Arguments&... arguments) {
  constexpr int64_t kRepeat = 64;
  give_sizes<sizeof...(Arguments) - 2>({0, scratch_for(call, {kRepeat}).most / 256}, arguments...);
}

}  // namespace ascsim

// `first` counts the arguments before the two results.
#define ASCSIM_SIZES(function, call, first)                                                                 \
  template <typename... Arguments>                                                                          \
  bool function(Arguments&&... arguments) {                                                                 \
    return ::ascsim::give_sizes<(first)>(::ascsim::scratch_for(#call, ::ascsim::shape_among(arguments...)), \
                                         arguments...);                                                     \
  }
#define ASCSIM_SIZES_APART(Name, call)                                                \
  template <typename... Rest>                                                         \
  uint32_t Get##Name##MaxTmpSize(const TensorShape& shape, const Rest&... /*rest*/) { \
    return ::ascsim::scratch_for(#call, shape).most;                                  \
  }                                                                                   \
  template <typename... Rest>                                                         \
  uint32_t Get##Name##MinTmpSize(const TensorShape& shape, const Rest&... /*rest*/) { \
    return ::ascsim::scratch_for(#call, shape).least;                                 \
  }
#define ASCSIM_FACTOR(Name)                                       \
  template <typename... Arguments>                                \
  void Get##Name##TmpBufferFactorSize(Arguments&&... arguments) { \
    ::ascsim::give_factor(#Name, arguments...);                   \
  }
#define ASCSIM_LAST (sizeof...(Arguments) - 2)
#define ASCSIM_USUAL(Name) ASCSIM_SIZES(Get##Name##MaxMinTmpSize, Name, ASCSIM_LAST) ASCSIM_FACTOR(Name)

namespace AscendC {

// clang-format off
ASCSIM_USUAL(Acos) ASCSIM_USUAL(Acosh) ASCSIM_USUAL(Asin) ASCSIM_USUAL(Asinh) ASCSIM_USUAL(Atan) ASCSIM_USUAL(Atanh)
ASCSIM_USUAL(Axpy) ASCSIM_USUAL(BitwiseAnd) ASCSIM_USUAL(BitwiseNot) ASCSIM_USUAL(BitwiseOr) ASCSIM_USUAL(BitwiseXor)
ASCSIM_USUAL(Ceil) ASCSIM_USUAL(Clamp) ASCSIM_USUAL(Cos) ASCSIM_USUAL(Cosh) ASCSIM_USUAL(CumSum) ASCSIM_USUAL(Digamma)
ASCSIM_USUAL(Erf) ASCSIM_USUAL(Erfc) ASCSIM_USUAL(Exp) ASCSIM_USUAL(Floor) ASCSIM_USUAL(Fma) ASCSIM_USUAL(Fmod)
ASCSIM_USUAL(Frac) ASCSIM_USUAL(Hypot) ASCSIM_USUAL(IsInf) ASCSIM_USUAL(IsNan) ASCSIM_USUAL(Lgamma) ASCSIM_USUAL(Log)
ASCSIM_USUAL(Log2) ASCSIM_USUAL(Log10) ASCSIM_USUAL(LogicalAnd) ASCSIM_USUAL(LogicalAnds) ASCSIM_USUAL(LogicalNot)
ASCSIM_USUAL(LogicalOr) ASCSIM_USUAL(LogicalOrs) ASCSIM_USUAL(LogicalXor) ASCSIM_USUAL(Power) ASCSIM_USUAL(Rint)
ASCSIM_USUAL(Round) ASCSIM_USUAL(Sign) ASCSIM_USUAL(Sin) ASCSIM_USUAL(SinCos) ASCSIM_USUAL(Sinh) ASCSIM_USUAL(Tan)
ASCSIM_USUAL(Tanh) ASCSIM_USUAL(Trunc) ASCSIM_USUAL(Where) ASCSIM_USUAL(Xor)
ASCSIM_USUAL(Gelu) ASCSIM_USUAL(GeGLU) ASCSIM_USUAL(ReGlu) ASCSIM_USUAL(Sigmoid)
ASCSIM_USUAL(LayerNorm) ASCSIM_USUAL(LayerNormGrad) ASCSIM_USUAL(LayerNormGradBeta) ASCSIM_USUAL(DeepNorm)
ASCSIM_USUAL(GroupNorm) ASCSIM_USUAL(Normalize) ASCSIM_USUAL(WelfordUpdate) ASCSIM_USUAL(WelfordFinalize)
ASCSIM_USUAL(Sum) ASCSIM_USUAL(Mean) ASCSIM_USUAL(ReduceSum) ASCSIM_USUAL(ReduceMean) ASCSIM_USUAL(ReduceMax)
ASCSIM_USUAL(ReduceMin) ASCSIM_USUAL(ReduceProd) ASCSIM_USUAL(ReduceAny) ASCSIM_USUAL(ReduceAll)
ASCSIM_USUAL(ReduceXorSum) ASCSIM_USUAL(Sort) ASCSIM_USUAL(TopK) ASCSIM_USUAL(DropOut) ASCSIM_USUAL(Select)
ASCSIM_USUAL(SelectWithBytesMask) ASCSIM_USUAL(AscendQuant) ASCSIM_USUAL(AscendDequant) ASCSIM_USUAL(AscendAntiQuant)
ASCSIM_USUAL(Quantize) ASCSIM_USUAL(Dequantize) ASCSIM_USUAL(AntiQuantize) ASCSIM_USUAL(BroadCast) ASCSIM_USUAL(Pad)
ASCSIM_USUAL(UnPad) ASCSIM_USUAL(Transpose) ASCSIM_USUAL(ConfusionTranspose) ASCSIM_USUAL(TransData)
ASCSIM_USUAL(Arange) ASCSIM_USUAL(ArithProgression)

ASCSIM_SIZES(GetSiluTmpSize, Silu, 3) ASCSIM_SIZES(GetSwishTmpSize, Swish, 3)
ASCSIM_SIZES(GetSwiGLUMaxMinTmpSize, SwiGLU, 2) ASCSIM_FACTOR(SwiGLU)
ASCSIM_SIZES(GetRmsNormMaxMinTmpSize, RmsNorm, 2) ASCSIM_SIZES(GetBatchNormMaxMinTmpSize, BatchNorm, 4)
ASCSIM_SIZES(GetSoftMaxFlashV3MaxMinTmpSize, SoftmaxFlashV3, 3)

ASCSIM_SIZES_APART(Gelu, Gelu) ASCSIM_SIZES_APART(SoftMax, SoftMax) ASCSIM_SIZES_APART(LogSoftMax, LogSoftMax)
ASCSIM_SIZES_APART(SoftMaxFlash, SoftmaxFlash) ASCSIM_SIZES_APART(SoftMaxFlashV2, SoftmaxFlashV2)
ASCSIM_SIZES_APART(SoftMaxGrad, SoftmaxGrad) ASCSIM_SIZES_APART(DropOut, DropOut) ASCSIM_SIZES_APART(Select, Select)
ASCSIM_SIZES_APART(SelectWithBytesMask, Select) ASCSIM_SIZES_APART(AscendAntiQuant, AscendAntiQuant)

// The basic Sort merges between its result and as many pairs of a value and an index.
inline uint32_t GetSortTmpSize(const platform_ascendc::PlatformAscendC& /*chip*/, uint32_t count, uint32_t /*size*/) {
  return 8 * count;
}
// clang-format on
inline uint32_t GetConcatTmpSize(const platform_ascendc::PlatformAscendC& /*chip*/, uint32_t /*count*/,
                                 uint32_t /*size*/) {
  return 0;
}

}  // namespace AscendC

#undef ASCSIM_USUAL
#undef ASCSIM_LAST
#undef ASCSIM_FACTOR
#undef ASCSIM_SIZES_APART
#undef ASCSIM_SIZES

// Softmax over rows, its flash forms and its gradient. A row's sum or maximum fills a block of 32 bytes.
#pragma once

#include "ascendc/lanewise.hpp"
#include "ascendc/library/call.hpp"

namespace AscendC {

struct SoftMaxShapeInfo {
  uint32_t srcM = 0, srcK = 0, oriSrcM = 0, oriSrcK = 0;
};
struct SoftMaxParams {
  uint32_t srcM = 0, srcK = 0, oriSrcM = 0, oriSrcK = 0, loopCnt = 1, splitMeanCnt = 8;
  float alpha = 0.9375F;
};
enum class SoftmaxMode : uint8_t { SOFTMAX_NORMAL, SOFTMAX_OUTPUT_WITHOUT_BRC };
struct SoftmaxConfig {
  bool isCheckTiling = true;
  uint32_t oriSrcM = 0, oriSrcK = 0;
  SoftmaxMode mode = SoftmaxMode::SOFTMAX_NORMAL;
};
inline constexpr SoftmaxConfig SOFTMAX_DEFAULT_CFG;

}  // namespace AscendC

namespace ascsim::ascendc {

struct SoftmaxShape {
  Rows valid;
  int64_t strip_rows = 0;  // of a matrix in NZ
  bool fills_blocks = true;
};

// The shape comes from the first that has one: the argument, the source's ShapeInfo, or the tiling.
SoftmaxShape softmax_shape(const AscendC::SoftMaxShapeInfo& given, const AscendC::ShapeInfo& of_source, Rows of_tiling,
                           bool is_nz, const AscendC::SoftmaxConfig& config);

struct Softmax {
  enum class Form : uint8_t { Plain, Logarithm, FromGiven, Flash, FlashV2, FlashV3, Gradient, GradientFront };

  const char* name;
  Scratch scratch;
  Form form;
  SoftmaxShape shape;
  Tensor dst, src;
  Tensor sum = {}, max = {};
  Tensor old_sum = {}, old_max = {};
  Tensor correction = {};  // what earlier results must be multiplied by
  bool updates = false;
  Tensor row_max = {}, mean = {}, old_mean = {}, gradient = {};
  AscendC::SoftMaxParams shift = {};
};

namespace ops {
extern const DefinitionOf<Softmax> softmax;
}  // namespace ops

}  // namespace ascsim::ascendc

namespace AscendC {

// A kernel may make its tiling by itself.
constexpr SoftMaxTiling SoftMaxFlashV2TilingFunc(const SoftMaxShapeInfo& shape, uint32_t /*size*/,
                                                 uint32_t /*sum_size*/, uint32_t /*scratch*/, bool = false,
                                                 bool = false, bool = false, bool = false) {
  return {shape.srcM, shape.srcK, shape.srcM * shape.srcK};
}

// clang-format off
#define ASCSIM_FORM(form, is_nz, config)                                                                              \
  ascsim_c::Softmax::Form::form,                                                                                      \
      ascsim_c::softmax_shape(shape, src.GetShapeInfo(), {tiling.srcM, tiling.srcK}, is_nz, config), dst, src
#define ASCSIM_OPTIONS bool isReuseSource = false, bool isBasicBlock = false, bool isDataFormatNZ = false,            \
                       const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG
#define ASCSIM_SHAPED const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {}
// Sums and maxima may be floats where the rest is half. Kernels then name either type.
#define ASCSIM_TYPES typename T, typename S
#define ASCSIM_FLASH ASCSIM_TENSOR(S, sum), ASCSIM_TENSOR(S, max), ASCSIM_TENSOR(T, src), ASCSIM_TENSOR(T, correction), \
                     ASCSIM_TENSOR(S, old_sum), ASCSIM_TENSOR(S, old_max)

ASCSIM_LIBRARY_CALL(SoftMax, softmax, (typename = void, ASCSIM_OPTIONS, ASCSIM_TYPES),
                    (ASCSIM_TENSOR(T, dst), ASCSIM_TENSOR(S, sum), ASCSIM_TENSOR(S, max), ASCSIM_TENSOR(T, src)),
                    (ASCSIM_SHAPED), ASCSIM_FORM(Plain, isDataFormatNZ, config), sum, max)
ASCSIM_LIBRARY_CALL(SoftMax, softmax,
                    (typename T, bool isReuseSource = false, bool isBasicBlock = false,
                     const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG),
                    (ASCSIM_TENSOR(T, dst), ASCSIM_TENSOR(T, src)), (ASCSIM_SHAPED), ASCSIM_FORM(Plain, false, config))
ASCSIM_LIBRARY_CALL(SimpleSoftMax, softmax, (typename = void, ASCSIM_OPTIONS, ASCSIM_TYPES),
                    (ASCSIM_TENSOR(T, dst), ASCSIM_TENSOR(S, sum), ASCSIM_TENSOR(S, max), ASCSIM_TENSOR(T, src)),
                    (ASCSIM_SHAPED), ASCSIM_FORM(FromGiven, isDataFormatNZ, config), {}, {}, sum, max)
ASCSIM_LIBRARY_CALL(LogSoftMax, softmax, (typename T, bool isReuseSource = false, bool isDataFormatNZ = false),
                    (ASCSIM_TENSOR(T, dst), ASCSIM_TENSOR(T, sum), ASCSIM_TENSOR(T, max), ASCSIM_TENSOR(T, src)),
                    (const LogSoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {}),
                    ASCSIM_FORM(Logarithm, isDataFormatNZ, {}), sum, max)
ASCSIM_LIBRARY_CALL(SoftmaxFlash, softmax,
                    (typename = void, bool isReuseSource = false, bool isBasicBlock = false, ASCSIM_TYPES),
                    (ASCSIM_TENSOR(T, dst), ASCSIM_FLASH),
                    (const SoftMaxTiling& tiling, bool isUpdate = false, const SoftMaxShapeInfo& shape = {}),
                    ASCSIM_FORM(Flash, false, {}), sum, max, old_sum, old_max, correction, isUpdate)
ASCSIM_LIBRARY_CALL(SoftmaxFlashV2, softmax, (typename = void, bool isUpdate = false, ASCSIM_OPTIONS, ASCSIM_TYPES),
                    (ASCSIM_TENSOR(T, dst), ASCSIM_FLASH), (ASCSIM_SHAPED),
                    ASCSIM_FORM(FlashV2, isDataFormatNZ, config), sum, max, old_sum, old_max, correction, isUpdate)
ASCSIM_LIBRARY_CALL(SoftmaxFlashV2, softmax, (typename = void, bool isUpdate = false, ASCSIM_OPTIONS, ASCSIM_TYPES),
                    (ASCSIM_TENSOR(T, dst), ASCSIM_TENSOR(S, row_max), ASCSIM_FLASH), (ASCSIM_SHAPED),
                    ASCSIM_FORM(FlashV2, isDataFormatNZ, config), sum, max, old_sum, old_max, correction, isUpdate, row_max)
ASCSIM_LIBRARY_CALL(SoftmaxFlashV3, softmax, (ASCSIM_TYPES, bool isUpdate = false, ASCSIM_OPTIONS),
                    (ASCSIM_TENSOR(T, dst), ASCSIM_TENSOR(S, mean), ASCSIM_TENSOR(S, sum), ASCSIM_TENSOR(S, max),
                     ASCSIM_TENSOR(T, src), ASCSIM_TENSOR(T, correction), ASCSIM_TENSOR(S, old_mean),
                     ASCSIM_TENSOR(S, old_sum), ASCSIM_TENSOR(S, old_max)),
                    (const SoftMaxTiling& /*tiling*/, const SoftMaxParams& params), ascsim_c::Softmax::Form::FlashV3,
                    {{params.srcM, params.srcK}}, dst, src, sum, max, old_sum, old_max, correction, isUpdate, {}, mean,
                    old_mean, {}, params)
ASCSIM_LIBRARY_CALL(SoftmaxGrad, softmax, (typename T, bool isReuseSource = false, bool isDataFormatNZ = false),
                    (ASCSIM_TENSOR(T, dst), ASCSIM_TENSOR(T, gradient), ASCSIM_TENSOR(T, src)),
                    (const SoftMaxTiling& tiling, bool isFront = false, const SoftMaxShapeInfo& shape = {}),
                    isFront ? ascsim_c::Softmax::Form::GradientFront : ASCSIM_FORM(Gradient, isDataFormatNZ, {}),
                    {}, {}, {}, {}, {}, false, {}, {}, {}, gradient)
ASCSIM_LIBRARY_CALL(SoftmaxGradFront, softmax, (typename T, bool isBasicBlock = false, bool isDataFormatNZ = false),
                    (ASCSIM_TENSOR(T, dst), ASCSIM_TENSOR(T, gradient), ASCSIM_TENSOR(T, src)), (ASCSIM_SHAPED),
                    ASCSIM_FORM(GradientFront, isDataFormatNZ, {}), {}, {}, {}, {}, {}, false, {}, {}, {}, gradient)
#undef ASCSIM_FLASH
#undef ASCSIM_TYPES
#undef ASCSIM_SHAPED
#undef ASCSIM_OPTIONS
#undef ASCSIM_FORM
// clang-format on

// The scalar unit looks at each row's maximum, whose bits `from` gives. Returns whether it has replaced a row.
template <typename T, typename S, bool isDataFormatNZ = false, uint8_t stepSizeMode = 0>
bool AdjustSoftMaxRes(ASCSIM_TENSOR(T, results), ASCSIM_TENSOR(S, max), uint32_t from, PrimT<T> to,
                      const SoftMaxShapeInfo& shape, ASCSIM_IN_LIBRARY) {
  static_assert(!isDataFormatNZ, "ascsim does not support AdjustSoftMaxRes in NZ");
  bool has_replaced = false;
  for (uint32_t row = 0; row < shape.srcM; ++row) {
    const S found = max.GetValue(row * (stepSizeMode == 0 ? ONE_BLK_SIZE / sizeof(S) : 1), site);
    if (ascsim_c::scalar_of(found).bits != from) continue;
    Duplicate(results[row * shape.srcK], to, shape.srcK, site);
    has_replaced = true;
  }
  return has_replaced;
}

}  // namespace AscendC

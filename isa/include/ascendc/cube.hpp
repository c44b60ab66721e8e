// LoadData and Mmad, and the cube core's modes.
#pragma once

#include "ascendc/copy.hpp"
#include "ascendc/cube_params.hpp"
#include "ascsim/machine/cube_loads.hpp"
#include "ascsim/machine/product.hpp"

namespace ascsim::ascendc {

template <typename Params>
struct CubeLoad {
  const char* name;
  GlobalPointer global;
  CopyEnds ends;
  Params params;
};

struct ImageWindow {
  ImageLoad load;  // but for its addresses and type
  bool sets_map = false;
  uint64_t map = 0;
  ScalarOperand padding = {};
  bool has_own_stride = false;  // on the 950: SetLoadDataRepeatWithStride has given the destination's stride
};

struct CubeFill {
  const char* name;
  Tensor dst;
  int64_t repeats, length, gap;
  ScalarOperand scalar;
};

struct Multiplication {
  const char* name;
  Tensor c, a, b;
  Tensor bias;  // in global memory if there is none
  AscendC::MmadParams params;
  bool is_scaled = false;
};

template <typename T>
inline constexpr bool kHasScales = OneOf<T, mx_fp8_e4m3_t, mx_fp8_e5m2_t, fp4x2_e2m1_t, fp4x2_e1m2_t>;

namespace ops {
extern const DefinitionOf<CubeLoad<AscendC::LoadData2DParams>> load_series;
extern const DefinitionOf<CubeLoad<AscendC::LoadData2DParamsV2>> load_strips;
extern const DefinitionOf<CubeLoad<AscendC::LoadData2dTransposeParamsV2>> load_squares;
extern const DefinitionOf<CubeLoad<ImageWindow>> load_image;
extern const DefinitionOf<CubeLoad<AscendC::LoadData2DMxParams>> load_scales;
extern const DefinitionOf<CubeFill> cube_fill;
extern const DefinitionOf<Multiplication> multiplication;
}  // namespace ops

inline uint64_t feature_map_of(int64_t height, int64_t width, const uint8_t* pads) {
  using namespace feature_map;
  return kWidth.holding(static_cast<uint64_t>(width)) | kHeight.holding(static_cast<uint64_t>(height)) |
         kLeft.holding(pads[0]) | kRight.holding(pads[1]) | kTop.holding(pads[2]) | kBottom.holding(pads[3]);
}

template <typename T>
ImageWindow window_of(const AscendC::LoadData3DParamsV2<T>& params, AscendC::IsResetLoad3dConfig config,
                      bool has_own_stride) {
  const Extent2d filter{params.filterW + (params.filterSizeW ? 256 : 0),
                        params.filterH + (params.filterSizeH ? 256 : 0)};
  return {{{},
           {},
           params.kExtension,
           params.mExtension,
           params.kStartPt,
           params.mStartPt,
           {params.strideW, params.strideH},
           filter,
           {params.dilationFilterW, params.dilationFilterH},
           params.channelSize,
           {},
           params.enTranspose,
           params.fMatrixCtrl},
          config.isSetFMatrix,
          feature_map_of(params.l1H, params.l1W, params.padList),
          config.isSetPadding ? scalar_of(params.padValue) : ScalarOperand{},
          has_own_stride};
}

ImageWindow window_of(const AscendC::LoadData3DParamsV2Pro& params);

}  // namespace ascsim::ascendc

namespace AscendC {

// The elements of a block.
template <typename T>
constexpr int32_t AuxGetC0Size() {
  return static_cast<int32_t>(2 * ONE_BLK_SIZE / ascsim_c::bytes_of<T>(2));
}

using ::mx_fp8_e4m3_t, ::mx_fp8_e5m2_t;

template <typename T, bool IsScaled>
struct GetL0DataType {
  using Type = std::conditional_t<IsScaled && std::is_same_v<T, fp8_e4m3fn_t>, mx_fp8_e4m3_t,
                                  std::conditional_t<IsScaled && std::is_same_v<T, fp8_e5m2_t>, mx_fp8_e5m2_t, T>>;
};

template <typename T>
struct GetMmDstType {
  using Type = std::conditional_t<ascsim_c::OneOf<T, int8_t, int4b_t>, int32_t, float>;
};

template <typename T, template <typename> class From>
void LoadData(const LocalTensor<T>& dst, const From<T>& src, const LoadData2DParams& params, ASCSIM_HERE) {
  issue(ascsim_c::ops::load_series, {ASCSIM_ENDS(LoadData), params}, site);
}

template <typename T, template <typename> class From, typename Params = LoadData2DParamsV2>
  requires std::is_same_v<Params, LoadData2DParamsV2>
void LoadData(const LocalTensor<T>& dst, const From<T>& src, const Params& params, ASCSIM_HERE) {
  ASCSIM_CALL_OF_950(LoadData);
  issue(ascsim_c::ops::load_strips, {ASCSIM_ENDS(LoadData), params}, site);
}

template <typename T, typename U = T>
void LoadData(const LocalTensor<U>& dst, const LocalTensor<T>& src, const LocalTensor<fp8_e8m0_t>& scales,
              const LoadData2DParamsV2& params, const LoadData2DMxParams& scale_params, ASCSIM_HERE) {
  ASCSIM_CALL_OF_950(LoadData);
  issue(ascsim_c::ops::load_strips, {"LoadData", {}, {dst, src}, params}, site);
  issue(ascsim_c::ops::load_scales, {"LoadData", {}, {dst, scales}, scale_params}, site);
}

template <typename T, const IsResetLoad3dConfig& Config = IS_RESER_LOAD3D_DEFAULT_CONFIG, typename U = PrimT<T>>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2<U>& params, ASCSIM_HERE) {
  issue(ascsim_c::ops::load_image, {ASCSIM_ENDS(LoadData), ascsim_c::window_of(params, Config, false)}, site);
}

template <typename T, typename Params>
  requires std::is_same_v<Params, LoadData3DParamsV2Pro>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Params& params, ASCSIM_HERE) {
  issue(ascsim_c::ops::load_image, {ASCSIM_ENDS(LoadData), ascsim_c::window_of(params)}, site);
}

template <typename T, const IsResetLoad3dConfig& Config = IS_RESER_LOAD3D_DEFAULT_CONFIG, typename U = PrimT<T>>
void LoadDataWithStride(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2<U>& params,
                        ASCSIM_HERE) {
  ASCSIM_CALL_OF_950(LoadDataWithStride);
  issue(ascsim_c::ops::load_image, {ASCSIM_ENDS(LoadDataWithStride), ascsim_c::window_of(params, Config, true)}, site);
}

// The 950's instruction counts its source in fractals, where this form counts squares.
template <typename T>
void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                           const LoadData2dTransposeParams& params, ASCSIM_HERE) {
  constexpr int kUnit = ascsim_c::kOn950 && sizeof(T) != 2 ? 2 : 1;
  issue(ascsim_c::ops::load_squares,
        {ASCSIM_ENDS(LoadDataWithTranspose),
         {kUnit * params.startIndex, params.repeatTimes, kUnit * params.srcStride, params.dstGap, params.dstFracGap, 0,
          params.addrMode}},
        site);
}

template <typename T, typename Params>
  requires std::is_same_v<Params, LoadData2dTransposeParamsV2>
void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Params& params, ASCSIM_HERE) {
  ASCSIM_CALL_OF_950(LoadDataWithTranspose);
  issue(ascsim_c::ops::load_squares, {ASCSIM_ENDS(LoadDataWithTranspose), params}, site);
}

#define ASCSIM_FILL(name)                                                                                          \
  template <typename T, typename U = PrimT<T>>                                                                     \
  void name(const LocalTensor<T>& dst, const InitConstValueParams<U>& params, ASCSIM_HERE) {                       \
    issue(ascsim_c::ops::cube_fill,                                                                                \
          {#name, dst, params.repeatTimes, params.blockNum, params.dstGap, ascsim_c::scalar_of(params.initValue)}, \
          site);                                                                                                   \
  }
ASCSIM_FILL(Fill)
ASCSIM_FILL(InitConstValue)
#undef ASCSIM_FILL

template <typename T, typename U, typename V, typename Bias>
void Mmad(const LocalTensor<T>& c, const LocalTensor<U>& a, const LocalTensor<V>& b, const LocalTensor<Bias>& bias,
          const MmadParams& params, ASCSIM_HERE) {
  issue(ascsim_c::ops::multiplication, {"Mmad", c, a, b, bias, params, ascsim_c::kHasScales<U>}, site);
}

template <typename T, typename U, typename V>
void Mmad(const LocalTensor<T>& c, const LocalTensor<U>& a, const LocalTensor<V>& b, const MmadParams& params,
          ASCSIM_HERE) {
  issue(ascsim_c::ops::multiplication, {"Mmad", c, a, b, {}, params, ascsim_c::kHasScales<U>}, site);
}

template <typename T, typename U, typename V, typename Bias>
void MmadMx(const LocalTensor<T>& c, const LocalTensor<U>& a, const LocalTensor<V>& b, const LocalTensor<Bias>& bias,
            const MmadParams& params, ASCSIM_HERE) {
  issue(ascsim_c::ops::multiplication, {"MmadMx", c, a, b, bias, params, true}, site);
}

template <typename T, typename U, typename V>
void MmadMx(const LocalTensor<T>& c, const LocalTensor<U>& a, const LocalTensor<V>& b, const MmadParams& params,
            ASCSIM_HERE) {
  issue(ascsim_c::ops::multiplication, {"MmadMx", c, a, b, {}, params, true}, site);
}

inline void SetFmatrix(uint16_t height, uint16_t width, const uint8_t* pads, FmatrixMode mode, ASCSIM_HERE) {
  write_register(mode == FmatrixMode::FMATRIX_LEFT ? ascsim_c::Register::FeatureMap : ascsim_c::Register::FeatureMapB,
                 ascsim_c::feature_map_of(height, width, pads), site);
}

template <typename T>
void SetLoadDataPaddingValue(T value, ASCSIM_HERE) {
  write_register(ascsim_c::Register::Padding, ascsim_c::word_pattern(ascsim_c::scalar_of(value).bits, sizeof(T)), site);
}

template <int = 0>
void SetLoadDataBoundary(uint32_t bytes, ASCSIM_HERE) {
  ASCSIM_CALL_OF_A2A3(SetLoadDataBoundary);
  write_register(ascsim_c::Register::ImageSize, bytes, site);
}

inline void SetLoadDataRepeatWithStride(const LoadDataRepeatParamWithStride& params, ASCSIM_HERE) {
  using namespace ascsim_c::image_repeat;
  const auto holding = [](ascsim_c::BitField field, int64_t value) {
    return field.holding(static_cast<uint64_t>(value));
  };
  write_register(ascsim_c::Register::ImageRepeat,
                 holding(kStride, params.repeatStride) | holding(kCount, params.repeatTime) |
                     holding(kGoesAcross, params.repeatMode) | holding(kTargetStride, params.dstStride),
                 site);
}

inline void SetLoadDataRepeat(const LoadDataRepeatParam& params, ASCSIM_HERE) {
  SetLoadDataRepeatWithStride({params.repeatStride, params.repeatTime, params.repeatMode, 0}, site);
}

inline void SetHF32Mode(bool is_on, ASCSIM_HERE) { write_control(ascsim_c::control::kHf32, is_on ? 1 : 0, site); }
inline void SetHF32Mode(HF32Mode mode, ASCSIM_HERE) { SetHF32Mode(mode == HF32Mode::ENABLE, site); }
inline void SetHF32TransMode(bool is_set, ASCSIM_HERE) {
  write_control(ascsim_c::control::kHf32RoundsAway, is_set ? 1 : 0, site);
}
inline void SetHF32TransMode(HF32TransMode mode, ASCSIM_HERE) {
  SetHF32TransMode(mode == HF32TransMode::NEAREST_ZERO, site);
}
inline void SetMMLayoutTransform(bool is_by_rows, ASCSIM_HERE) {
  write_control(ascsim_c::control::kColumnsFirst, is_by_rows ? 1 : 0, site);
}
inline void SetMMRowMajor(ASCSIM_HERE) { SetMMLayoutTransform(true, site); }
inline void SetMMColumnMajor(ASCSIM_HERE) { SetMMLayoutTransform(false, site); }

}  // namespace AscendC

// The parameters of the cube core's calls. Their names and the order in their constructors are the vendor's.
#pragma once

#include "ascendc/tensor.hpp"
#include "ascsim/machine/fixpipe.hpp"

namespace AscendC {

enum class FmatrixMode : uint8_t { FMATRIX_LEFT, FMATRIX_RIGHT };
enum class HF32Mode : uint8_t { ENABLE, DISABLE };
enum class HF32TransMode : uint8_t { NEAREST_ZERO, NEAREST_EVEN };
enum class CO2Layout : uint8_t { NZ, ROW_MAJOR, COLUMN_MAJOR };

struct IsResetLoad3dConfig {
  bool isSetFMatrix = true;
  bool isSetPadding = true;
};
inline constexpr IsResetLoad3dConfig IS_RESER_LOAD3D_DEFAULT_CONFIG;

struct FixpipeConfig {
  CO2Layout format;
  bool isToUB = false;
};
inline constexpr FixpipeConfig CFG_NZ{CO2Layout::NZ}, CFG_ROW_MAJOR{CO2Layout::ROW_MAJOR},
    CFG_COLUMN_MAJOR{CO2Layout::COLUMN_MAJOR};

struct LoadData2DParams {
  LoadData2DParams() = default;
  constexpr LoadData2DParams(ascsim_c::Field start_index, ascsim_c::Field repeat_times, ascsim_c::Field src_stride,
                             ascsim_c::Field sid_in, ascsim_c::Field dst_gap, bool if_transpose,
                             ascsim_c::Field addr_mode)
      : startIndex(start_index),
        repeatTimes(repeat_times),
        srcStride(src_stride),
        sid(sid_in),
        dstGap(dst_gap),
        ifTranspose(if_transpose),
        addrMode(addr_mode) {}

  int64_t startIndex = 0;
  int64_t repeatTimes = 0;
  int64_t srcStride = 0;
  int64_t sid = 0;
  int64_t dstGap = 0;
  bool ifTranspose = false;
  int64_t addrMode = 0;
};
using LoadData2dParams = LoadData2DParams;

// x counts bands of 16 lines, and y pairs of groups.
struct LoadData2DMxParams {
  LoadData2DMxParams() = default;
  constexpr LoadData2DMxParams(ascsim_c::Field first_band, ascsim_c::Field first_pair, ascsim_c::Field bands,
                               ascsim_c::Field pairs, ascsim_c::Field src_stride, ascsim_c::Field dst_stride)
      : xStartPosition(first_band),
        yStartPosition(first_pair),
        xStep(bands),
        yStep(pairs),
        srcStride(src_stride),
        dstStride(dst_stride) {}

  int64_t xStartPosition = 0, yStartPosition = 0, xStep = 0, yStep = 0, srcStride = 0, dstStride = 0;
};

struct LoadData2DParamsV2 {
  LoadData2DParamsV2() = default;
  constexpr LoadData2DParamsV2(ascsim_c::Field m_start_position, ascsim_c::Field k_start_position,
                               ascsim_c::Field m_step, ascsim_c::Field k_step, ascsim_c::Field src_stride,
                               ascsim_c::Field dst_stride, bool if_transpose, ascsim_c::Field sid_in)
      : mStartPosition(m_start_position),
        kStartPosition(k_start_position),
        mStep(m_step),
        kStep(k_step),
        srcStride(src_stride),
        dstStride(dst_stride),
        ifTranspose(if_transpose),
        sid(sid_in) {}

  int64_t mStartPosition = 0;
  int64_t kStartPosition = 0;
  int64_t mStep = 0;
  int64_t kStep = 0;
  int64_t srcStride = 0;
  int64_t dstStride = 0;
  bool ifTranspose = false;
  int64_t sid = 0;
};

struct LoadData2dTransposeParams {
  LoadData2dTransposeParams() = default;
  constexpr LoadData2dTransposeParams(ascsim_c::Field start_index, ascsim_c::Field repeat_times,
                                      ascsim_c::Field src_stride, ascsim_c::Field dst_gap, ascsim_c::Field dst_frac_gap)
      : startIndex(start_index),
        repeatTimes(repeat_times),
        srcStride(src_stride),
        dstGap(dst_gap),
        dstFracGap(dst_frac_gap) {}
  constexpr LoadData2dTransposeParams(ascsim_c::Field start_index, ascsim_c::Field repeat_times,
                                      ascsim_c::Field src_stride, ascsim_c::Field dst_gap, ascsim_c::Field dst_frac_gap,
                                      ascsim_c::Field addr_mode)
      : startIndex(start_index),
        repeatTimes(repeat_times),
        srcStride(src_stride),
        dstGap(dst_gap),
        dstFracGap(dst_frac_gap),
        addrMode(addr_mode) {}

  int64_t startIndex = 0;
  int64_t repeatTimes = 0;
  int64_t srcStride = 0;
  int64_t dstGap = 0;
  int64_t dstFracGap = 0;
  int64_t addrMode = 0;
};

struct LoadData2dTransposeParamsV2 {
  LoadData2dTransposeParamsV2() = default;
  constexpr LoadData2dTransposeParamsV2(ascsim_c::Field start_index, ascsim_c::Field repeat_times,
                                        ascsim_c::Field src_stride, ascsim_c::Field dst_gap,
                                        ascsim_c::Field dst_frac_gap, ascsim_c::Field src_frac_gap)
      : startIndex(start_index),
        repeatTimes(repeat_times),
        srcStride(src_stride),
        dstGap(dst_gap),
        dstFracGap(dst_frac_gap),
        srcFracGap(src_frac_gap) {}
  constexpr LoadData2dTransposeParamsV2(ascsim_c::Field start_index, ascsim_c::Field repeat_times,
                                        ascsim_c::Field src_stride, ascsim_c::Field dst_gap,
                                        ascsim_c::Field dst_frac_gap, ascsim_c::Field src_frac_gap,
                                        ascsim_c::Field addr_mode)
      : startIndex(start_index),
        repeatTimes(repeat_times),
        srcStride(src_stride),
        dstGap(dst_gap),
        dstFracGap(dst_frac_gap),
        srcFracGap(src_frac_gap),
        addrMode(addr_mode) {}

  int64_t startIndex = 0;
  int64_t repeatTimes = 0;
  int64_t srcStride = 0;
  int64_t dstGap = 0;
  int64_t dstFracGap = 0;
  int64_t srcFracGap = 0;
  int64_t addrMode = 0;
};

template <typename T>
struct LoadData3DParamsV2 {
  using Field = ascsim_c::Field;

  LoadData3DParamsV2() = default;
  LoadData3DParamsV2(const uint8_t* pads, Field height, Field width, Field channels, Field k_extent, Field m_extent,
                     Field k_start, Field m_start, Field stride_w, Field stride_h, Field filter_w, Field filter_h,
                     Field dilation_w, Field dilation_h, bool transposes, bool has_small_k, T pad_value,
                     bool is_wide = false, bool is_tall = false, bool uses_right_map = false)
      : padList{pads[0], pads[1], pads[2], pads[3]},
        l1H(height),
        l1W(width),
        channelSize(channels),
        kExtension(k_extent),
        mExtension(m_extent),
        kStartPt(k_start),
        mStartPt(m_start),
        strideW(stride_w),
        strideH(stride_h),
        filterW(filter_w),
        filterH(filter_h),
        dilationFilterW(dilation_w),
        dilationFilterH(dilation_h),
        enTranspose(transposes),
        enSmallK(has_small_k),
        padValue(pad_value),
        filterSizeW(is_wide),
        filterSizeH(is_tall),
        fMatrixCtrl(uses_right_map) {}

  uint8_t padList[PAD_SIZE] = {};
  int64_t l1H = 0, l1W = 0, channelSize = 0, kExtension = 0, mExtension = 0, kStartPt = 0, mStartPt = 0;
  int64_t strideW = 1, strideH = 1, filterW = 1, filterH = 1, dilationFilterW = 1, dilationFilterH = 1;
  bool enTranspose = false, enSmallK = false;
  T padValue = {};
  bool filterSizeW = false, filterSizeH = false, fMatrixCtrl = false;
};

struct LoadData3DParamsV2Pro {
  LoadData3DParamsV2Pro() = default;
  constexpr LoadData3DParamsV2Pro(ascsim_c::Field channel_size, bool en_transpose, bool en_small_k, bool filter_size_w,
                                  bool filter_size_h, bool f_matrix_ctrl, uint64_t ext_config, uint64_t filter_config)
      : channelSize(channel_size),
        enTranspose(en_transpose),
        enSmallK(en_small_k),
        filterSizeW(filter_size_w),
        filterSizeH(filter_size_h),
        fMatrixCtrl(f_matrix_ctrl),
        extConfig(ext_config),
        filterConfig(filter_config) {}

  int64_t channelSize = 0;
  bool enTranspose = false;
  bool enSmallK = false;
  bool filterSizeW = false;
  bool filterSizeH = false;
  bool fMatrixCtrl = false;
  uint64_t extConfig = 0;
  uint64_t filterConfig = 0x10101010101;
};

struct LoadDataRepeatParam {
  LoadDataRepeatParam() = default;
  constexpr LoadDataRepeatParam(ascsim_c::Field repeat_stride, ascsim_c::Field repeat_time, ascsim_c::Field repeat_mode)
      : repeatStride(repeat_stride), repeatTime(repeat_time), repeatMode(repeat_mode) {}

  int64_t repeatStride = 0;
  int64_t repeatTime = 1;
  int64_t repeatMode = 0;
};

struct LoadDataRepeatParamWithStride {
  LoadDataRepeatParamWithStride() = default;
  constexpr LoadDataRepeatParamWithStride(ascsim_c::Field repeat_stride, ascsim_c::Field repeat_time,
                                          ascsim_c::Field repeat_mode, ascsim_c::Field dst_stride)
      : repeatStride(repeat_stride), repeatTime(repeat_time), repeatMode(repeat_mode), dstStride(dst_stride) {}

  int64_t repeatStride = 0;
  int64_t repeatTime = 1;
  int64_t repeatMode = 0;
  int64_t dstStride = 0;
};

template <typename T>
struct InitConstValueParams {
  InitConstValueParams() = default;
  constexpr InitConstValueParams(ascsim_c::Field repeat_times, T init_value)
      : repeatTimes(repeat_times), initValue(init_value) {}
  constexpr InitConstValueParams(ascsim_c::Field repeat_times, ascsim_c::Field block_num, ascsim_c::Field dst_gap,
                                 T init_value)
      : repeatTimes(repeat_times), blockNum(block_num), dstGap(dst_gap), initValue(init_value) {}

  int64_t repeatTimes = 0;
  int64_t blockNum = 0;
  int64_t dstGap = 0;
  T initValue = {};
};

struct MmadParams {
  MmadParams() = default;
  constexpr MmadParams(ascsim_c::Field m_in, ascsim_c::Field n_in, ascsim_c::Field k_in, ascsim_c::Field unit_flag,
                       bool cmatrix_source, bool cmatrix_init_val)
      : m(m_in),
        n(n_in),
        k(k_in),
        unitFlag(unit_flag),
        cmatrixSource(cmatrix_source),
        cmatrixInitVal(cmatrix_init_val) {}
  constexpr MmadParams(ascsim_c::Field m_in, ascsim_c::Field n_in, ascsim_c::Field k_in, bool is_bias,
                       ascsim_c::Field fm_offset, bool en_ssparse, bool en_winograd_a, bool en_winograd_b)
      : m(m_in),
        n(n_in),
        k(k_in),
        isBias(is_bias),
        fmOffset(fm_offset),
        enSsparse(en_ssparse),
        enWinogradA(en_winograd_a),
        enWinogradB(en_winograd_b) {}

  int64_t m = 0;
  int64_t n = 0;
  int64_t k = 0;
  bool isBias = false;
  int64_t fmOffset = 0;
  bool enSsparse = false;
  bool enWinogradA = false;
  bool enWinogradB = false;
  int64_t unitFlag = 0;
  bool kDirectionAlign = false;
  bool cmatrixSource = false;
  bool cmatrixInitVal = true;
  bool disableGemv = false;
};

struct FixpipeParamsV220 {
  FixpipeParamsV220() = default;
  constexpr FixpipeParamsV220(ascsim_c::Field n_size, ascsim_c::Field m_size, ascsim_c::Field src_stride,
                              ascsim_c::Field dst_stride, bool relu_en)
      : nSize(n_size), mSize(m_size), srcStride(src_stride), dstStride(dst_stride), reluEn(relu_en) {}
  constexpr FixpipeParamsV220(ascsim_c::Field n_size, ascsim_c::Field m_size, ascsim_c::Field src_stride,
                              ascsim_c::Field dst_stride, bool relu_en, QuantMode_t quant_pre,
                              ascsim_c::Field deq_scalar, ascsim_c::Field nd_num, ascsim_c::Field src_nd_stride,
                              ascsim_c::Field dst_nd_stride, ascsim_c::Field unit_flag)
      : nSize(n_size),
        mSize(m_size),
        srcStride(src_stride),
        dstStride(dst_stride),
        reluEn(relu_en),
        quantPre(quant_pre),
        deqScalar(deq_scalar),
        ndNum(nd_num),
        srcNdStride(src_nd_stride),
        dstNdStride(dst_nd_stride),
        unitFlag(unit_flag) {}
  constexpr FixpipeParamsV220(ascsim_c::Field n_size, ascsim_c::Field m_size, ascsim_c::Field src_stride,
                              ascsim_c::Field dst_stride, bool relu_en, QuantMode_t quant_pre,
                              ascsim_c::Field deq_scalar, ascsim_c::Field nd_num, ascsim_c::Field src_nd_stride,
                              ascsim_c::Field dst_nd_stride, ascsim_c::Field unit_flag, bool is_channel_split)
      : nSize(n_size),
        mSize(m_size),
        srcStride(src_stride),
        dstStride(dst_stride),
        reluEn(relu_en),
        quantPre(quant_pre),
        deqScalar(deq_scalar),
        ndNum(nd_num),
        srcNdStride(src_nd_stride),
        dstNdStride(dst_nd_stride),
        unitFlag(unit_flag),
        isChannelSplit(is_channel_split) {}

  int64_t nSize = 0;
  int64_t mSize = 0;
  int64_t srcStride = 0;
  int64_t dstStride = 0;
  bool reluEn = false;
  QuantMode_t quantPre = NoQuant;
  int64_t deqScalar = 0;
  int64_t ndNum = 1;
  int64_t srcNdStride = 0;
  int64_t dstNdStride = 0;
  int64_t unitFlag = 0;
  bool isChannelSplit = false;
};

struct Nz2NdParams {
  Nz2NdParams() = default;
  constexpr Nz2NdParams(ascsim_c::Field nd_num, ascsim_c::Field src_nd_stride, ascsim_c::Field dst_nd_stride)
      : ndNum(nd_num), srcNdStride(src_nd_stride), dstNdStride(dst_nd_stride) {}

  int64_t ndNum = 1;
  int64_t srcNdStride = 0;
  int64_t dstNdStride = 0;
};

struct Nz2DnParams {
  Nz2DnParams() = default;
  constexpr Nz2DnParams(ascsim_c::Field dn_num, ascsim_c::Field src_nz_matrix_stride,
                        ascsim_c::Field dst_dn_matrix_stride, ascsim_c::Field src_nz_c0_stride)
      : dnNum(dn_num),
        srcNzMatrixStride(src_nz_matrix_stride),
        dstDnMatrixStride(dst_dn_matrix_stride),
        srcNzC0Stride(src_nz_c0_stride) {}

  int64_t dnNum = 1;
  int64_t srcNzMatrixStride = 0;
  int64_t dstDnMatrixStride = 0;
  int64_t srcNzC0Stride = 0;
};

template <CO2Layout Format = CO2Layout::ROW_MAJOR>
struct FixpipeParamsArch3510 {
  FixpipeParamsArch3510() = default;
  constexpr FixpipeParamsArch3510(ascsim_c::Field n_size, ascsim_c::Field m_size, ascsim_c::Field src_stride,
                                  ascsim_c::Field dst_stride)
      : nSize(n_size), mSize(m_size), srcStride(src_stride), dstStride(dst_stride) {}

  using Matrices = std::conditional_t<Format == CO2Layout::COLUMN_MAJOR, Nz2DnParams, Nz2NdParams>;

  int64_t nSize = 0;
  int64_t mSize = 0;
  int64_t srcStride = 0;
  int64_t dstStride = 0;
  QuantMode_t quantPre = NoQuant;
  int64_t deqScalar = 0;
  bool reluEn = false;
  int64_t unitFlag = 0;
  int64_t dualDstCtl = 0;
  bool subBlockId = false;
  Matrices params = {};
  bool isChannelSplit = false;
};

template <CO2Layout Format = CO2Layout::ROW_MAJOR>
using FixpipeParamsC310 = FixpipeParamsArch3510<Format>;

struct DataCopyCO12DstParams {
  DataCopyCO12DstParams() = default;
  constexpr DataCopyCO12DstParams(ascsim_c::Field n_size, ascsim_c::Field m_size, ascsim_c::Field dst_stride,
                                  ascsim_c::Field src_stride, QuantMode_t quant_pre, ascsim_c::Field relu_pre,
                                  bool channel_split, bool nz2nd_en)
      : nSize(n_size),
        mSize(m_size),
        dstStride(dst_stride),
        srcStride(src_stride),
        quantPre(quant_pre),
        reluPre(relu_pre),
        channelSplit(channel_split),
        nz2ndEn(nz2nd_en) {}

  int64_t nSize = 0;
  int64_t mSize = 0;
  int64_t dstStride = 0;
  int64_t srcStride = 0;
  QuantMode_t quantPre = NoQuant;
  int64_t reluPre = 0;
  bool channelSplit = false;
  bool nz2ndEn = false;
  int64_t sid = 0;
  int64_t unitFlag = 0;
  int64_t clipReluPre = 0;
  int64_t eltWiseOp = 0;
};

}  // namespace AscendC

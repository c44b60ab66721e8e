// The parameters of the copies. Their names and the order in their constructors are the vendor's.
#pragma once

#include "ascendc/tensor.hpp"
#include "cce/copy.hpp"

namespace AscendC {

enum class PaddingMode : uint8_t { Normal, Compact };
enum class DataCopyMVType : uint8_t { UB_TO_OUT, OUT_TO_UB };
enum class BlockMode : uint8_t {
  BLOCK_MODE_NORMAL,
  BLOCK_MODE_MATRIX,
  BLOCK_MODE_VECTOR,
  BLOCK_MODE_SMALL_CHANNEL,
  BLOCK_MODE_DEPTHWISE
};
enum class DeqScale : uint8_t { DEQ_NONE, DEQ, VDEQ, DEQ8, VDEQ8, DEQ16, VDEQ16 };

// The strides are gaps, and have both names.
struct DataCopyParams {
  constexpr DataCopyParams() : srcStride(0), dstStride(0) {}
  constexpr DataCopyParams(ascsim_c::Field count, ascsim_c::Field length, ascsim_c::Field src_gap,
                           ascsim_c::Field dst_gap)
      : blockCount(count), blockLen(length), srcStride(src_gap), dstStride(dst_gap) {}

  int64_t blockCount = 1;
  int64_t blockLen = 0;
  union {
    int64_t srcStride;
    int64_t srcGap;
  };
  union {
    int64_t dstStride;
    int64_t dstGap;
  };
};

struct DataCopyExtParams {
  DataCopyExtParams() = default;
  constexpr DataCopyExtParams(ascsim_c::Field block_count, ascsim_c::Field block_len, ascsim_c::Field src_stride,
                              ascsim_c::Field dst_stride, ascsim_c::Field rsv_in)
      : blockCount(block_count), blockLen(block_len), srcStride(src_stride), dstStride(dst_stride), rsv(rsv_in) {}

  int64_t blockCount = 1;
  int64_t blockLen = 0;
  int64_t srcStride = 0;
  int64_t dstStride = 0;
  int64_t rsv = 0;
};

struct DataCopyPadParams {
  DataCopyPadParams() = default;
  constexpr DataCopyPadParams(bool is_pad, ascsim_c::Field left_padding, ascsim_c::Field right_padding,
                              ascsim_c::Field padding_value)
      : isPad(is_pad), leftPadding(left_padding), rightPadding(right_padding), paddingValue(padding_value) {}

  bool isPad = false;
  int64_t leftPadding = 0;
  int64_t rightPadding = 0;
  int64_t paddingValue = 0;
};

template <typename T>
struct DataCopyPadExtParams {
  DataCopyPadExtParams() = default;
  constexpr DataCopyPadExtParams(bool is_pad, ascsim_c::Field left_padding, ascsim_c::Field right_padding,
                                 T padding_value)
      : isPad(is_pad), leftPadding(left_padding), rightPadding(right_padding), paddingValue(padding_value) {}

  bool isPad = false;
  int64_t leftPadding = 0;
  int64_t rightPadding = 0;
  T paddingValue = {};
};

struct DataCopyEnhancedParams {
  DataCopyEnhancedParams() = default;
  constexpr DataCopyEnhancedParams(BlockMode block_mode, DeqScale deq_scale, uint64_t deq_value,
                                   ascsim_c::Field sid_store_mode, bool is_relu, pad_t pad_mode, uint64_t pad_value)
      : blockMode(block_mode),
        deqScale(deq_scale),
        deqValue(deq_value),
        sidStoreMode(sid_store_mode),
        isRelu(is_relu),
        padMode(pad_mode),
        padValue(pad_value) {}

  BlockMode blockMode = {};
  DeqScale deqScale = {};
  uint64_t deqValue = 0;
  int64_t sidStoreMode = 0;
  bool isRelu = false;
  pad_t padMode = {};
  uint64_t padValue = 0;
  uint64_t deqTensorAddr = 0;
};

struct Nd2NzParams {
  Nd2NzParams() = default;
  constexpr Nd2NzParams(ascsim_c::Field nd_num, ascsim_c::Field n_value, ascsim_c::Field d_value,
                        ascsim_c::Field src_nd_matrix_stride, ascsim_c::Field src_dvalue,
                        ascsim_c::Field dst_nz_c0_stride, ascsim_c::Field dst_nz_nstride,
                        ascsim_c::Field dst_nz_matrix_stride)
      : ndNum(nd_num),
        nValue(n_value),
        dValue(d_value),
        srcNdMatrixStride(src_nd_matrix_stride),
        srcDValue(src_dvalue),
        dstNzC0Stride(dst_nz_c0_stride),
        dstNzNStride(dst_nz_nstride),
        dstNzMatrixStride(dst_nz_matrix_stride) {}

  int64_t ndNum = 0;
  int64_t nValue = 0;
  int64_t dValue = 0;
  int64_t srcNdMatrixStride = 0;
  int64_t srcDValue = 0;
  int64_t dstNzC0Stride = 0;
  int64_t dstNzNStride = 0;
  int64_t dstNzMatrixStride = 0;
};

struct Dn2NzParams {
  Dn2NzParams() = default;
  constexpr Dn2NzParams(ascsim_c::Field dn_num, ascsim_c::Field n_value, ascsim_c::Field d_value,
                        ascsim_c::Field src_dn_matrix_stride, ascsim_c::Field src_dvalue,
                        ascsim_c::Field dst_nz_c0_stride, ascsim_c::Field dst_nz_nstride,
                        ascsim_c::Field dst_nz_matrix_stride)
      : dnNum(dn_num),
        nValue(n_value),
        dValue(d_value),
        srcDnMatrixStride(src_dn_matrix_stride),
        srcDValue(src_dvalue),
        dstNzC0Stride(dst_nz_c0_stride),
        dstNzNStride(dst_nz_nstride),
        dstNzMatrixStride(dst_nz_matrix_stride) {}

  int64_t dnNum = 0;
  int64_t nValue = 0;
  int64_t dValue = 0;
  int64_t srcDnMatrixStride = 0;
  int64_t srcDValue = 0;
  int64_t dstNzC0Stride = 0;
  int64_t dstNzNStride = 0;
  int64_t dstNzMatrixStride = 0;
};

struct Nz2NdParamsFull {
  Nz2NdParamsFull() = default;
  constexpr Nz2NdParamsFull(ascsim_c::Field nd_num, ascsim_c::Field n_value, ascsim_c::Field d_value,
                            ascsim_c::Field src_nd_matrix_stride, ascsim_c::Field src_nstride,
                            ascsim_c::Field dst_dstride, ascsim_c::Field dst_nd_matrix_stride)
      : ndNum(nd_num),
        nValue(n_value),
        dValue(d_value),
        srcNdMatrixStride(src_nd_matrix_stride),
        srcNStride(src_nstride),
        dstDStride(dst_dstride),
        dstNdMatrixStride(dst_nd_matrix_stride) {}

  int64_t ndNum = 1;
  int64_t nValue = 0;
  int64_t dValue = 0;
  int64_t srcNdMatrixStride = 1;
  int64_t srcNStride = 0;
  int64_t dstDStride = 0;
  int64_t dstNdMatrixStride = 1;
};

struct LoopModeParams {
  LoopModeParams() = default;
  constexpr LoopModeParams(ascsim_c::Field loop1_size, ascsim_c::Field loop2_size, ascsim_c::Field loop1_src_stride,
                           ascsim_c::Field loop1_dst_stride, ascsim_c::Field loop2_src_stride,
                           ascsim_c::Field loop2_dst_stride)
      : loop1Size(loop1_size),
        loop2Size(loop2_size),
        loop1SrcStride(loop1_src_stride),
        loop1DstStride(loop1_dst_stride),
        loop2SrcStride(loop2_src_stride),
        loop2DstStride(loop2_dst_stride) {}

  int64_t loop1Size = 0;
  int64_t loop2Size = 0;
  int64_t loop1SrcStride = 0;
  int64_t loop1DstStride = 0;
  int64_t loop2SrcStride = 0;
  int64_t loop2DstStride = 0;
};

struct SliceInfo {
  SliceInfo() = default;
  constexpr SliceInfo(ascsim_c::Field start_index, ascsim_c::Field end_index, ascsim_c::Field stride_in,
                      ascsim_c::Field burst_len)
      : startIndex(start_index), endIndex(end_index), stride(stride_in), burstLen(burst_len) {}
  constexpr SliceInfo(ascsim_c::Field start_index, ascsim_c::Field end_index, ascsim_c::Field stride_in,
                      ascsim_c::Field burst_len, ascsim_c::Field shape_value)
      : startIndex(start_index), endIndex(end_index), stride(stride_in), burstLen(burst_len), shapeValue(shape_value) {}

  int64_t startIndex = 0;
  int64_t endIndex = 31;
  int64_t stride = 0;
  int64_t burstLen = 32;
  int64_t shapeValue = 0;
};

struct NdDmaConfig {
  static constexpr uint16_t unsetPad = 0xffff;

  bool isNearestValueMode = false;
  uint16_t loopLpSize = unsetPad;
  uint16_t loopRpSize = unsetPad;
  bool ascOptimize = false;
};
inline constexpr NdDmaConfig kDefaultNdDmaConfig, kDefaultMultiCopyConfig;

template <uint8_t Dimensions>
struct NdDmaLoopInfo {
  uint64_t loopSrcStride[Dimensions] = {};
  uint32_t loopDstStride[Dimensions] = {};
  uint32_t loopSize[Dimensions] = {};
  uint8_t loopLpSize[Dimensions] = {};
  uint8_t loopRpSize[Dimensions] = {};
};

template <typename T, uint8_t Dimensions>
struct NdDmaParams {
  NdDmaLoopInfo<Dimensions> loopInfo;
  T constantValue;
};

using MultiCopyConfig = NdDmaConfig;
template <uint8_t Dimensions>
using MultiCopyLoopInfo = NdDmaLoopInfo<Dimensions>;
template <typename T, uint8_t Dimensions>
using MultiCopyParams = NdDmaParams<T, Dimensions>;

}  // namespace AscendC

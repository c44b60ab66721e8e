// The parameters of the vector calls. Their names and the order in their constructors are the vendor's.
#pragma once

#include "ascendc/tensor.hpp"

namespace AscendC {

enum class RoundMode : uint8_t {
  CAST_NONE,
  CAST_RINT,
  CAST_FLOOR,
  CAST_CEIL,
  CAST_ROUND,
  CAST_TRUNC,
  CAST_ODD,
  CAST_HYBRID,
  UNKNOWN
};
enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };
enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };
enum class ReduceType : uint8_t { SUM, MAX, MIN };
enum class ReduceOrder : uint8_t { ORDER_VALUE_INDEX, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE, ORDER_ONLY_INDEX };
enum class GatherMaskMode : uint8_t { VERSION_V1, VERSION_V2 };
enum class TransposeType : uint8_t {
  TRANSPOSE_TYPE_NONE,
  TRANSPOSE_NZ2ND_0213,
  TRANSPOSE_NZ2NZ_0213,
  TRANSPOSE_NZ2NZ_012_WITH_N,
  TRANSPOSE_NZ2ND_012_WITH_N,
  TRANSPOSE_NZ2ND_012_WITHOUT_N,
  TRANSPOSE_NZ2NZ_012_WITHOUT_N,
  TRANSPOSE_ND2ND_ONLY,
  TRANSPOSE_ND2ND_B16 = 10,
  TRANSPOSE_NCHW2NHWC,
  TRANSPOSE_NHWC2NCHW,
  TRANSPOSE_ND2ND_021,
  TRANSPOSE_ND2ND_102,
  TRANSPOSE_ND2ND_210,
  TRANSPOSE_ND2NZ_WITH_INTLV
};

// On the 950 a tensor may stand for its first element. This says which of two sources does.
struct BinaryConfig {
  int8_t scalarTensorIndex = 1;
};
inline constexpr BinaryConfig DEFAULT_BINARY_CONFIG;
struct BinaryDefaultType {};

// The 950 offers several algorithms for these. All give the correctly rounded result here, in the time of the default.
#define ASCSIM_ALGORITHMS(Name, NAME)                        \
  enum class Name##Algo : uint8_t{INTRINSIC,                 \
                                  DIFF_COMPENSATION,         \
                                  FAST_INVERSE,              \
                                  PRECISION_1ULP_FTZ_TRUE,   \
                                  PRECISION_0ULP_FTZ_TRUE,   \
                                  PRECISION_0ULP_FTZ_FALSE,  \
                                  PRECISION_1ULP_FTZ_FALSE}; \
  struct Name##Config {                                      \
    Name##Algo algo = Name##Algo::INTRINSIC;                 \
  };                                                         \
  inline constexpr Name##Config DEFAULT_##NAME##_CONFIG;
ASCSIM_ALGORITHMS(Div, DIV)
ASCSIM_ALGORITHMS(Exp, EXP)
ASCSIM_ALGORITHMS(Ln, LN)
ASCSIM_ALGORITHMS(Reciprocal, RECIPROCAL)
ASCSIM_ALGORITHMS(Rsqrt, RSQRT)
ASCSIM_ALGORITHMS(Sqrt, SQRT)
#undef ASCSIM_ALGORITHMS

struct UnaryRepeatParams {
  UnaryRepeatParams() = default;
  constexpr UnaryRepeatParams(ascsim_c::Field dst_blk_stride, ascsim_c::Field src_blk_stride,
                              ascsim_c::Field dst_rep_stride, ascsim_c::Field src_rep_stride)
      : dstBlkStride(dst_blk_stride),
        srcBlkStride(src_blk_stride),
        dstRepStride(dst_rep_stride),
        srcRepStride(src_rep_stride) {}
  constexpr UnaryRepeatParams(ascsim_c::Field dst_blk_stride, ascsim_c::Field src_blk_stride,
                              ascsim_c::Field dst_rep_stride, ascsim_c::Field src_rep_stride, bool half_block)
      : dstBlkStride(dst_blk_stride),
        srcBlkStride(src_blk_stride),
        dstRepStride(dst_rep_stride),
        srcRepStride(src_rep_stride),
        halfBlock(half_block) {}

  int64_t dstBlkStride = 1;
  int64_t srcBlkStride = 1;
  int64_t dstRepStride = 8;
  int64_t srcRepStride = 8;
  bool halfBlock = false;
  int64_t blockNumber = 8;
};

struct BinaryRepeatParams {
  BinaryRepeatParams() = default;
  constexpr BinaryRepeatParams(ascsim_c::Field dst_blk_stride, ascsim_c::Field src0_blk_stride,
                               ascsim_c::Field src1_blk_stride, ascsim_c::Field dst_rep_stride,
                               ascsim_c::Field src0_rep_stride, ascsim_c::Field src1_rep_stride)
      : dstBlkStride(dst_blk_stride),
        src0BlkStride(src0_blk_stride),
        src1BlkStride(src1_blk_stride),
        dstRepStride(dst_rep_stride),
        src0RepStride(src0_rep_stride),
        src1RepStride(src1_rep_stride) {}

  int64_t dstBlkStride = 1;
  int64_t src0BlkStride = 1;
  int64_t src1BlkStride = 1;
  int64_t dstRepStride = 8;
  int64_t src0RepStride = 8;
  int64_t src1RepStride = 8;
  int64_t blockNumber = 8;
};

struct CopyRepeatParams {
  CopyRepeatParams() = default;
  constexpr CopyRepeatParams(ascsim_c::Field dst_stride, ascsim_c::Field src_stride, ascsim_c::Field dst_repeat_size,
                             ascsim_c::Field src_repeat_size)
      : dstStride(dst_stride), srcStride(src_stride), dstRepeatSize(dst_repeat_size), srcRepeatSize(src_repeat_size) {}

  int64_t dstStride = 0;
  int64_t srcStride = 0;
  int64_t dstRepeatSize = 8;
  int64_t srcRepeatSize = 8;
};

struct BrcbRepeatParams {
  BrcbRepeatParams() = default;
  constexpr BrcbRepeatParams(ascsim_c::Field dst_blk_stride, ascsim_c::Field dst_rep_stride)
      : dstBlkStride(dst_blk_stride), dstRepStride(dst_rep_stride) {}

  int64_t dstBlkStride = 1;
  int64_t dstRepStride = 8;
};

struct GatherRepeatParams {
  GatherRepeatParams() = default;
  constexpr GatherRepeatParams(ascsim_c::Field dst_blk_stride, ascsim_c::Field dst_rep_stride)
      : dstBlkStride(dst_blk_stride), dstRepStride(dst_rep_stride) {}

  int64_t dstBlkStride = 1;
  int64_t dstRepStride = 8;
};

struct GatherMaskParams {
  GatherMaskParams() = default;
  constexpr GatherMaskParams(ascsim_c::Field src0_block_stride, ascsim_c::Field repeat_times,
                             ascsim_c::Field src0_repeat_stride, ascsim_c::Field src1_repeat_stride)
      : src0BlockStride(src0_block_stride),
        repeatTimes(repeat_times),
        src0RepeatStride(src0_repeat_stride),
        src1RepeatStride(src1_repeat_stride) {}

  int64_t src0BlockStride = 1;
  int64_t repeatTimes = 0;
  int64_t src0RepeatStride = 8;
  int64_t src1RepeatStride = 8;
};

struct TransDataTo5HDParams {
  TransDataTo5HDParams() = default;
  constexpr TransDataTo5HDParams(bool dst_high_half, bool src_high_half, ascsim_c::Field repeat_times,
                                 ascsim_c::Field dst_rep_stride, ascsim_c::Field src_rep_stride)
      : dstHighHalf(dst_high_half),
        srcHighHalf(src_high_half),
        repeatTimes(repeat_times),
        dstRepStride(dst_rep_stride),
        srcRepStride(src_rep_stride) {}

  bool dstHighHalf = false;
  bool srcHighHalf = false;
  int64_t repeatTimes = 1;
  int64_t dstRepStride = 0;
  int64_t srcRepStride = 0;
};

struct TransposeParamsExt {
  TransposeParamsExt() = default;
  constexpr TransposeParamsExt(ascsim_c::Field n_size, ascsim_c::Field c_size, ascsim_c::Field h_size,
                               ascsim_c::Field w_size, TransposeType transpose_type)
      : nSize(n_size), cSize(c_size), hSize(h_size), wSize(w_size), transposeType(transpose_type) {}

  int64_t nSize = 0;
  int64_t cSize = 0;
  int64_t hSize = 0;
  int64_t wSize = 0;
  TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;
};

}  // namespace AscendC

// The structs that a host fills for Matmul<> and the advanced calls. Programs copy them by bytes, so each has all the
// vendor's fields in their order. Of an advanced call's tiling, ascsim fills and reads only the shape.
#pragma once

#include <cstdint>

// In these lists F takes a field of the struct's usual type, and G one of the type that is given.
// clang-format off
#define ASCSIM_CUBE_FIELDS(F, G) \
  F(usedCoreNum) F(M) F(N) F(Ka) F(Kb) F(singleCoreM) F(singleCoreN) F(singleCoreK) F(baseM) F(baseN) F(baseK) \
  F(depthA1) F(depthB1) F(stepM) F(stepN) F(isBias) F(transLength) F(iterateOrder) F(shareMode) F(shareL1Size) \
  F(shareL0CSize) F(shareUbSize) F(batchM) F(batchN) F(singleBatchM) F(singleBatchN) F(stepKa) F(stepKb) \
  F(depthAL1CacheUB) F(depthBL1CacheUB) F(dbL0A) F(dbL0B) F(dbL0C) F(ALayoutInfoB) F(ALayoutInfoS) \
  F(ALayoutInfoN) F(ALayoutInfoG) F(ALayoutInfoD) F(BLayoutInfoB) F(BLayoutInfoS) F(BLayoutInfoN) \
  F(BLayoutInfoG) F(BLayoutInfoD) F(CLayoutInfoB) F(CLayoutInfoS1) F(CLayoutInfoN) F(CLayoutInfoG) \
  F(CLayoutInfoS2) F(BatchNum) F(mxTypePara)
#define ASCSIM_SOFTMAX_FIELDS(F, G) \
  F(srcM) F(srcK) F(srcSize) F(outMaxM) F(outMaxK) F(outMaxSize) F(splitM) F(splitK) F(splitSize) F(reduceM) \
  F(reduceK) F(reduceSize) F(rangeM) F(tailM) F(tailSplitSize) F(tailReduceSize)
#define ASCSIM_UNPAD_FIELDS(F, G) \
  F(srcHeight) F(srcWidth) F(tmpBuffer1BlockNum) F(tmpBuffer1RowNum) F(tmpBuffer2Offset) F(widthTiling) \
  F(widthFractal) F(widthFractalTail)
#define ASCSIM_PAD_FIELDS(F, G) \
  F(srcHeight) F(srcWidth) F(srcOriWidth) F(widthWithoutLastBlock) F(blocksPerRow) F(heightTiling) \
  F(heightFractal) F(heightFractalTail) F(mainLoopOffset) F(tailBlockOffset) F(tmpBuffer1BlockNum) \
  F(tmpBuffer1RowNum) F(tmpBuffer2Offset) F(widthTiling) F(widthFractal) F(widthFractalTail) \
  F(widthFractalTailAlingned) F(brcbTiling) F(brcbFractal) F(brcbFractalTail) F(maxRepeatTimes) \
  F(brcbTilingRepeatTimes) F(brcbTilingRepeatTimesTail) F(brcbFractalTailRepeatTimes) \
  F(brcbFractalTailRepeatTimesTail) F(reserved)
#define ASCSIM_TOPK_FIELDS(F, G) \
  F(tmpLocalSize) F(allDataSize) F(innerDataSize) F(sortRepeat) F(mrgSortRepeat) F(kAlignFourBytes) \
  F(kAlignTwoBytes) F(maskOffset) F(maskVreducev2FourBytes) F(maskVreducev2TwoBytes) F(mrgSortSrc1offset) \
  F(mrgSortSrc2offset) F(mrgSortSrc3offset) F(mrgSortTwoQueueSrc1Offset) F(mrgFourQueueTailPara1) \
  F(mrgFourQueueTailPara2) F(srcIndexOffset) F(copyUbToUbBlockCount) F(topkMrgSrc1MaskSizeOffset) \
  F(topkNSmallSrcIndexOffset) F(vreduceValMask0) F(vreduceValMask1) F(vreduceIdxMask0) F(vreduceIdxMask1) \
  G(uint16_t, vreducehalfValMask0) G(uint16_t, vreducehalfValMask1) G(uint16_t, vreducehalfValMask2) \
  G(uint16_t, vreducehalfValMask3) G(uint16_t, vreducehalfValMask4) G(uint16_t, vreducehalfValMask5) \
  G(uint16_t, vreducehalfValMask6) G(uint16_t, vreducehalfValMask7)
#define ASCSIM_LAYER_NORM_FIELDS(F, G) \
  F(bLength) F(sLength) F(hLength) F(originalHLength) F(inputXSize) F(meanVarSize) F(numberOfTmpBuf) \
  F(meanTmpTensorPos) F(meanTmpTensorSize) F(varianceTmpTensorPos) F(varianceTmpTensorSize) F(tmpBufSize) \
  F(oneTmpSize) F(firstTmpStartPos) F(secondTmpStartPos) F(thirdTmpStartPos) F(loopRound) F(inputRoundSize) \
  F(inputTailSize) F(inputTailPos) F(meanVarRoundSize) F(meanVarTailSize) F(meanVarTailPos) F(bshCurLength) \
  F(bsCurLength) G(float, lastDimValueBack)
#define ASCSIM_SEPARATE_NORM_FIELDS(F, G) \
  F(aLength) F(rLength) F(halfAddRepeatTimes) F(rHeadLength) G(float, k2Rec) G(float, k2RRec) F(inputXSize) \
  F(meanVarSize) F(numberOfTmpBuf) F(varianceTmpTensorPos) F(varianceTmpTensorSize) F(tmpBufSize) F(oneTmpSize) \
  F(firstTmpStartPos) F(secondTmpStartPos) F(thirdTmpStartPos) F(loopRound) F(inputRoundSize) F(inputTailSize) \
  F(inputTailPos) F(meanVarRoundSize) F(meanVarTailSize) F(meanVarTailPos) F(arCurLength) F(aCurLength) \
  G(float, rValueBack)
#define ASCSIM_GRAD_BETA_FIELDS(F, G) \
  F(stackBufferSize) F(bLength) F(sLength) F(hLength) F(originalHLength) F(bshLength) F(bsLength) F(oneCalSize) \
  F(numberOfTmpBuf) F(loopRound) F(inputTailSize) F(inputTailPos) F(bsTailSize) F(bshCurLength) F(bsCurLength) \
  F(gammaTempTensorPos) F(betaTempTensorPos) F(inputDyTmpTensorPos) F(resForGammaTmpTensorPos) F(reserved)
#define ASCSIM_RMS_NORM_FIELDS(F, G) \
  F(bLength) F(sLength) F(hLength) F(originalHLength) G(float, reciprocalOfHLength) F(mainBshLength) \
  F(mainBsLength) F(mainBsLengthAlign) F(loopRound) F(inputTailPos) F(tailBshLength) F(tailBsLength)
#define ASCSIM_BATCH_NORM_FIELDS(F, G) \
  F(originalBLength) F(meanVarSize) F(meanTmpTensorPos) F(varianceTmpTensorPos) F(tmpBufSize) F(oneTmpSize) \
  F(firstTmpStartPos) F(secondTmpStartPos) F(thirdTmpStartPos) F(loopRound) F(inputTailSize) F(inputTailPos) \
  F(meanVarTailSize) F(meanVarTailPos) F(bshCurLength) F(shCurLength) G(float, firstDimValueBack) \
  F(castHalfRepStride) F(shCurLengthBlockNum) F(castHalfOutRepStride)
#define ASCSIM_GROUP_NORM_FIELDS(F, G) \
  F(n) F(c) F(hw) F(g) F(d) F(hwAlignSize) F(dhwAlignSize) F(inputXSize) F(meanVarSize) F(numberOfTmpBuf) \
  F(meanTmpTensorPos) F(meanTmpTensorSize) F(varianceTmpTensorPos) F(varianceTmpTensorSize) F(tmpBufSize) \
  F(oneTmpSize) F(firstTmpStartPos) F(secondTmpStartPos) F(thirdTmpStartPos) F(loopRound) F(inputRoundSize) \
  F(inputTailSize) F(inputTailPos) F(meanVarRoundSize) F(meanVarTailSize) F(meanVarTailPos) F(bshCurLength) \
  F(bsCurLength) G(float, factor) G(bool, smallShape)
#define ASCSIM_NORM_GRAD_FIELDS(F, G) \
  F(stackBufferSize) F(bLength) F(sLength) F(hLength) F(originalHLength) F(oneCalSize) F(nohCalSize) F(loopNum) \
  F(tailSize) F(nohTailSize) F(tmpTensorBSHPos) F(tmpTensorBSHSize) F(pdVarTensorPos) F(pdVarTensorSize) \
  F(pdMeanTensorPos) F(pdMeanTensorSize) F(x1TensorPos) F(x1TensorSize) F(x2TensorPos) F(x2TensorSize) \
  F(x3TensorPos) F(x3TensorSize) F(tmpTensorPos) F(tmpTensorSize) F(tmpTensor1Pos) F(tmpTensor1Size) \
  F(tmpTensor2Pos) F(tmpTensor2Size) F(lastDimValueBack) F(lastDimValueBackMulTwo)
#define ASCSIM_TRANSPOSE_FIELDS(F, G) \
  F(param0) F(param1) F(param2) F(param3) F(param4) F(param5) F(param6) F(param7) F(param8) F(param9) F(param10) \
  F(param11) F(param12) F(param13) F(param14) F(param15) F(param16) F(param17)

// Each struct, its list, and whether its usual type is signed.
#define ASCSIM_TILINGS(X) \
  X(TCubeTiling, CUBE, I) X(SoftMaxTiling, SOFTMAX, U) X(UnPadTiling, UNPAD, U) X(PadTiling, PAD, U) \
  X(TopkTiling, TOPK, I) X(LayerNormTiling, LAYER_NORM, U) X(LayerNormSeparateTiling, SEPARATE_NORM, U) \
  X(LayerNormGradBetaTiling, GRAD_BETA, U) X(RmsNormTiling, RMS_NORM, U) X(BatchNormTiling, BATCH_NORM, U) \
  X(GroupNormTiling, GROUP_NORM, U) X(LayerNormGradTiling, NORM_GRAD, U) X(ConfusionTransposeTiling, TRANSPOSE, U) \
  X(LogSoftMaxTiling, SOFTMAX, U) X(DeepNormTiling, LAYER_NORM, U)
// clang-format on

#define ASCSIM_FIELD(type, name) type name = 0;
#define ASCSIM_FIELD_I(name) ASCSIM_FIELD(int32_t, name)
#define ASCSIM_FIELD_U(name) ASCSIM_FIELD(uint32_t, name)
#define ASCSIM_TILING(Name, LIST, SIGN)                       \
  namespace AscendC {                                         \
  namespace tiling {                                          \
  struct Name {                                               \
    ASCSIM_##LIST##_FIELDS(ASCSIM_FIELD_##SIGN, ASCSIM_FIELD) \
  };                                                          \
  }                                                           \
  }                                                           \
  using AscendC::tiling::Name;
ASCSIM_TILINGS(ASCSIM_TILING)
#undef ASCSIM_TILING
#undef ASCSIM_FIELD_U
#undef ASCSIM_FIELD_I
#undef ASCSIM_FIELD

namespace ascsim {

// With less scratch than `most`, an advanced call works in several rounds.
struct ScratchSizes {
  uint32_t least;
  uint32_t most;
};

ScratchSizes scratch_sizes(const char* call, int64_t rows, int64_t cols, bool is_on_950);

}  // namespace ascsim

// The choices that a host's size functions and a kernel's calls share.
namespace AscendC {

enum class ReducePattern : uint8_t { AR, RA, R, ARA, ARAR, RAR, RARA };
enum class SortType : uint8_t { RADIX_SORT, MERGE_SORT };
struct SortConfig {
  SortType type = SortType::RADIX_SORT;
  bool isDescend = false;
  bool hasSrcIndex = false;
  bool hasDstIndex = false;
};
enum class TopKMode : uint8_t { TOPK_NORMAL, TOPK_NSMALL };
enum class TopKAlgo : uint8_t { RADIX_SELECT, MERGE_SORT };
enum class TopKOrder : uint8_t { UNSET, LARGEST, SMALLEST };
struct TopKConfig {
  TopKAlgo algo = TopKAlgo::MERGE_SORT;
  TopKOrder order = TopKOrder::UNSET;
  bool sorted = true;
};
enum class SinAlgo : uint8_t { POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION };
struct SinConfig {
  SinAlgo algo = SinAlgo::POLYNOMIAL_APPROXIMATION;
};
enum class CosAlgo : uint8_t { POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION };
struct CosConfig {
  CosAlgo algo = CosAlgo::POLYNOMIAL_APPROXIMATION;
};
enum class DataFormat : uint8_t { ND, NZ, NCHW, NC1HWC0, NHWC, NCDHW, NDC1HWC0, FRACTAL_Z_3D };
struct TransDataConfig {
  DataFormat srcFormat;
  DataFormat dstFormat;
};

}  // namespace AscendC

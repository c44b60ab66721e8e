// The classes that choose a TCubeTiling. Their setters only note what is asked; sim/host/matmul_tiling.cpp chooses.
#pragma once

#include "kernel_tiling/kernel_tiling.h"
#include "tiling/platform/platform_ascendc.h"
#include "tiling/tensor_shape.h"

namespace matmul_tiling {

// clang-format off
using DataType = ge::DataType;
enum class TPosition : uint8_t {
  GM, A1, A2, B1, B2, C1, C2, CO1, CO2, VECIN, VECOUT, VECCALC, LCM = VECCALC, SPM, SHM = SPM, TSCM, MAX
};
enum class CubeFormat : uint8_t { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, COLUMN_MAJOR, ROW_MAJOR = ND };
// clang-format on
enum class MatrixTraverse : uint8_t { NOSET, FIRSTM, FIRSTN };
enum class MatrixMadType : uint8_t { NORMAL, HF32, MXMODE };
enum class DequantType : uint8_t { SCALAR, TENSOR };
enum class ScheduleType : uint8_t { INNER_PRODUCT, OUTER_PRODUCT, N_BUFFER_33 };

struct PlatformInfo {
  platform_ascendc::SocVersion socVersion = {};
  uint64_t l1Size = 0, l0CSize = 0, ubSize = 0, l0ASize = 0, l0BSize = 0;
};

struct MatmulConfigParams {
  MatmulConfigParams(int32_t type = 1, bool caches_ub = false, ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                     MatrixTraverse order = MatrixTraverse::NOSET, bool by_vector = false)
      : mmConfigType(type),
        enableL1CacheUB(caches_ub),
        scheduleType(schedule),
        traverse(order),
        enVecND2NZ(by_vector) {}

  int32_t mmConfigType;
  bool enableL1CacheUB;
  ScheduleType scheduleType;
  MatrixTraverse traverse;
  bool enVecND2NZ;
};

struct SysTilingTempBufSize {
  int32_t ubSize = 0, l1Size = 0, l0cSize = 0;
};

// What the setters have been told. A number below 1 leaves the choice open.
struct TilingWishes {
  struct Matrix {
    TPosition position = TPosition::GM;
    CubeFormat format = CubeFormat::ND;
    DataType type = ge::DT_FLOAT16;
    bool is_transposed = false;
  };
  struct Sides {
    int64_t m = -1, n = -1, k = -1;
  };

  PlatformInfo room;
  Matrix a, b, c;
  Sides shape, base, single, least_single, most_single, single_unit;
  TCubeTiling given;  // the original shape, the bias and the layouts of batches
  int64_t cores = 1;
  bool splits_k = false, is_scaled = false, has_scales = false;
  MatrixTraverse order = MatrixTraverse::NOSET;
  ScheduleType schedule = ScheduleType::INNER_PRODUCT;
};

class MatmulApiTilingBase {
 public:
  MatmulApiTilingBase() : MatmulApiTilingBase(*platform_ascendc::PlatformAscendCManager::GetInstance()) {}
  explicit MatmulApiTilingBase(const platform_ascendc::PlatformAscendC& platform);
  explicit MatmulApiTilingBase(const PlatformInfo& platform) { wishes_.room = platform; }

  // Returns -1 if there is no legal tiling, and prints why.
  int64_t GetTiling(TCubeTiling& tiling);
  int32_t GetBaseM() const { return chosen_.baseM; }
  int32_t GetBaseN() const { return chosen_.baseN; }
  int32_t GetBaseK() const { return chosen_.baseK; }
  bool EnableL1BankConflictOptimise() const {
    return chosen_.depthA1 == 2 * chosen_.stepKa && chosen_.depthB1 == 2 * chosen_.stepKb;
  }

  int32_t SetAType(TPosition position, CubeFormat format, DataType type, bool is_transposed = false) {
    return wishes_.a = {position, format, type, is_transposed}, 0;
  }
  int32_t SetBType(TPosition position, CubeFormat format, DataType type, bool is_transposed = false) {
    return wishes_.b = {position, format, type, is_transposed}, 0;
  }
  int32_t SetCType(TPosition position, CubeFormat format, DataType type) {
    return wishes_.c = {position, format, type}, 0;
  }
  // L1 always gets room for the widest bias, and for scales wherever they come from.
  int32_t SetBiasType(TPosition /*position*/, CubeFormat /*format*/, DataType /*type*/) { return 0; }
  int32_t SetScaleAType(TPosition /*position*/, CubeFormat /*format*/, bool /*is_transposed*/ = false) { return 0; }
  int32_t SetScaleBType(TPosition /*position*/, CubeFormat /*format*/, bool /*is_transposed*/ = true) { return 0; }
  int32_t EnableBias(bool has_bias = false) { return wishes_.given.isBias = has_bias ? 1 : 0, 0; }
  int32_t SetBias(bool has_bias = false) { return EnableBias(has_bias); }
  int32_t SetDequantType(DequantType type) { return wishes_.has_scales = type == DequantType::TENSOR, 0; }
  int32_t SetMadType(MatrixMadType type) { return wishes_.is_scaled = type == MatrixMadType::MXMODE, 0; }

  int32_t SetShape(int32_t m, int32_t n, int32_t k) { return wishes_.shape = {m, n, k}, 0; }
  int32_t SetOrgShape(int32_t m, int32_t n, int32_t k) { return SetOrgShape(m, n, k, k); }
  int32_t SetOrgShape(int32_t m, int32_t n, int32_t a_k, int32_t b_k);
  int32_t SetFixSplit(int32_t m = -1, int32_t n = -1, int32_t k = -1) { return wishes_.base = {m, n, k}, 0; }
  int32_t SetBufferSpace(int32_t l1 = -1, int32_t l0c = -1, int32_t ub = -1, int32_t /*bias_table*/ = -1);
  int32_t SetTraverse(MatrixTraverse order) { return wishes_.order = order, 0; }
  void SetMatmulConfigParams(const MatmulConfigParams& params) {
    wishes_.schedule = params.scheduleType;
    if (params.traverse != MatrixTraverse::NOSET) wishes_.order = params.traverse;
  }
  template <typename... Params>
  void SetMatmulConfigParams(Params... params) {
    SetMatmulConfigParams(MatmulConfigParams(params...));
  }

  int32_t SetALayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d);
  int32_t SetBLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d);
  int32_t SetCLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d);
  int32_t SetBatchInfoForNormal(int32_t a_count, int32_t b_count, int32_t m, int32_t n, int32_t k);
  int32_t SetBatchNum(int32_t count) { return wishes_.given.BatchNum = count, 0; }

  // The vendor's library ignores these two as well.
  int32_t SetDoubleBuffer(bool, bool, bool, bool, bool = true, bool = true) { return 0; }
  int32_t SetSplitRange(int32_t = -1, int32_t = -1, int32_t = -1, int32_t = -1, int32_t = -1, int32_t = -1) {
    return 0;
  }

 protected:
  TilingWishes wishes_;
  TCubeTiling chosen_;
  TilingWishes::Sides cuts_;
};

class MatmulApiTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::MatmulApiTilingBase;
};

class MultiCoreMatmulTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::MatmulApiTilingBase;

  int32_t SetDim(int32_t cores) { return wishes_.cores = cores, 0; }
  int32_t SetSingleShape(int32_t m = -1, int32_t n = -1, int32_t k = -1) { return wishes_.single = {m, n, k}, 0; }
  int32_t SetAlignSplit(int32_t m, int32_t n, int32_t k) { return wishes_.single_unit = {m, n, k}, 0; }
  int32_t SetSingleRange(int32_t most_m = -1, int32_t most_n = -1, int32_t most_k = -1, int32_t least_m = -1,
                         int32_t least_n = -1, int32_t least_k = -1) {
    wishes_.most_single = {most_m, most_n, most_k};
    return wishes_.least_single = {least_m, least_n, least_k}, 0;
  }
  void EnableMultiCoreSplitK(bool splits) { wishes_.splits_k = splits; }
  void SetSplitK(bool splits) { EnableMultiCoreSplitK(splits); }

  int32_t GetSingleShape(int32_t& m, int32_t& n, int32_t& k) const {
    return m = chosen_.singleCoreM, n = chosen_.singleCoreN, k = chosen_.singleCoreK, 0;
  }
  int32_t GetCoreNum(int32_t& cores, int32_t& along_m, int32_t& along_n) const {
    return cores = chosen_.usedCoreNum, along_m = static_cast<int32_t>(cuts_.m),
           along_n = static_cast<int32_t>(cuts_.n), 0;
  }
};

class BatchMatmulTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::MatmulApiTilingBase;

  int32_t GetCoreNum(int32_t& cores, int32_t& along_m, int32_t& along_n, int32_t& batch_m, int32_t& batch_n) const {
    return cores = along_m = along_n = batch_m = batch_n = 1, 0;
  }
};

}  // namespace matmul_tiling

#define ASCSIM_BUFFER_SIZES(name)                                                              \
  inline int32_t name(const TCubeTiling& tiling, matmul_tiling::SysTilingTempBufSize& sizes) { \
    return sizes = {tiling.shareUbSize, tiling.shareL1Size, tiling.shareL0CSize}, 0;           \
  }
ASCSIM_BUFFER_SIZES(MatmulGetTmpBufSize)
ASCSIM_BUFFER_SIZES(MatmulGetTmpBufSizeV2)
ASCSIM_BUFFER_SIZES(MultiCoreMatmulGetTmpBufSize)
ASCSIM_BUFFER_SIZES(MultiCoreMatmulGetTmpBufSizeV2)
ASCSIM_BUFFER_SIZES(BatchMatmulGetTmpBufSize)
ASCSIM_BUFFER_SIZES(BatchMatmulGetTmpBufSizeV2)
#undef ASCSIM_BUFFER_SIZES

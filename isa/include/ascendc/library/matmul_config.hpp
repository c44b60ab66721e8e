// The types and the configuration that a Matmul<> is declared with.
#pragma once

#include "ascendc/library/l1_plan.hpp"
#include "ascendc/tensor.hpp"

// clang-format off
enum class CubeFormat : uint8_t { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, COLUMN_MAJOR, ROW_MAJOR = ND };
enum class LayoutMode : uint8_t { NONE, BSNGD, SBNGD, BNGS1S2, NORMAL };
enum class BatchMode : uint8_t { NONE, BATCH_LESS_THAN_L1, BATCH_LARGE_THAN_L1, SINGLE_LARGE_THAN_L1 };
enum BatchOutMode : uint8_t { SINGLE_BATCH, MULTI_BATCH, DYNAMIC };
enum class IterateOrder : uint8_t { ORDER_M, ORDER_N, UNDEF };
enum class ScheduleType : uint8_t { INNER_PRODUCT, OUTER_PRODUCT };
enum class MatmulConfigMode : uint8_t { CONFIG_NORM, CONFIG_MDL, CONFIG_SPECIALMDL, CONFIG_IBSHARE };
enum IterateMode : uint8_t {
  ITERATE_MODE_NORMAL = 1, ITERATE_MODE_ALL = 2, ITERATE_MODE_BATCH = 4, ITERATE_MODE_N_BATCH = 8,
  ITERATE_MODE_DEFAULT = 0xff,
};
// clang-format on

// Most of these only spare the vendor's library some scalar work. docs/library.md lists those that act here.
struct MatmulConfig {  // NOLINT(clang-analyzer-optin.performance.Padding): kernels name the fields in this order
  bool doNorm = false, doBasicBlock = false, doMultiDataLoad = false;
  uint32_t basicM = 0, basicN = 0, basicK = 0;
  bool intrinsicsCheck = false, isNBatch = false, enVecND2NZ = false, doSpecialBasicBlock = false;
  uint32_t doMTE2Preload = 0, singleCoreM = 0, singleCoreN = 0, singleCoreK = 0, stepM = 0, stepN = 0, baseMN = 0,
           singleCoreMN = 0;
  bool enUnitFlag = true, isPerTensor = false, hasAntiQuantOffset = false, doIBShareNorm = false, doSpecialMDL = false,
       enableInit = true;
  BatchMode batchMode = BatchMode::NONE;
  bool enableEnd = true, enableGetTensorC = true, enableSetOrgShape = true, enableSetBias = true, enableSetTail = true,
       enableQuantVector = true, enableSetDefineData = true;
  uint8_t iterateMode = ITERATE_MODE_DEFAULT;
  bool enableReuse = true, enableUBReuse = true, enableL1CacheUB = false, intraBlockPartSum = false;
  IterateOrder iterateOrder = IterateOrder::UNDEF;
  ScheduleType scheduleType = ScheduleType::INNER_PRODUCT;
  bool enableDoubleCache = false, isBiasBatch = true, enableStaticPadZeros = false, isPartialOutput = false,
       enableMixDualMaster = false, isA2B2Shared = false, isEnableChannelSplit = false, enableKdimReorderLoad = false,
       isCO1Shared = false;
  uint32_t sharedCO1BufferSize = 64 << 10;
  BatchOutMode bmmOutMode = SINGLE_BATCH;
  bool enableL1BankConflictOptimise = false, enableRelu = false;
};

constexpr MatmulConfig GetNormalConfig(bool long_rows = false, bool n_batch = false, bool by_vector = false,
                                       BatchMode batch = BatchMode::BATCH_LESS_THAN_L1, bool reuse = true,
                                       IterateOrder order = IterateOrder::UNDEF,
                                       ScheduleType schedule = ScheduleType::INNER_PRODUCT, bool unit_flag = true,
                                       bool dual_master = false, BatchOutMode batch_out = SINGLE_BATCH) {
  return {.doNorm = true,
          .intrinsicsCheck = long_rows,
          .isNBatch = n_batch,
          .enVecND2NZ = by_vector,
          .enUnitFlag = unit_flag,
          .batchMode = batch,
          .enableReuse = reuse,
          .iterateOrder = order,
          .scheduleType = schedule,
          .enableMixDualMaster = dual_master,
          .bmmOutMode = batch_out};
}

constexpr MatmulConfig GetMDLConfig(bool long_rows = false, bool n_batch = false, uint32_t preload = 0,
                                    bool by_vector = false, bool per_tensor = false, bool has_offset = false,
                                    bool unit_flag = false, bool reuse = true, bool reuse_ub = true,
                                    bool cache_ub = false, bool dual_master = false, bool staggers_k = false) {
  return {.doMultiDataLoad = true,
          .intrinsicsCheck = long_rows,
          .isNBatch = n_batch,
          .enVecND2NZ = by_vector,
          .doMTE2Preload = preload,
          .enUnitFlag = unit_flag,
          .isPerTensor = per_tensor,
          .hasAntiQuantOffset = has_offset,
          .enableReuse = reuse,
          .enableUBReuse = reuse_ub,
          .enableL1CacheUB = cache_ub,
          .enableMixDualMaster = dual_master,
          .enableKdimReorderLoad = staggers_k};
}

constexpr MatmulConfig GetSpecialMDLConfig(bool long_rows = false, bool n_batch = false, uint32_t preload = 0,
                                           bool by_vector = false, bool per_tensor = false, bool has_offset = false) {
  MatmulConfig config = GetMDLConfig(long_rows, n_batch, preload, by_vector, per_tensor, has_offset);
  config.doSpecialMDL = std::exchange(config.doMultiDataLoad, false);
  return config;
}

constexpr MatmulConfig GetBasicConfig(uint32_t m, uint32_t n, uint32_t k, bool long_rows = false, bool n_batch = false,
                                      BatchMode batch = BatchMode::BATCH_LESS_THAN_L1) {
  return {.doBasicBlock = true,
          .basicM = m,
          .basicN = n,
          .basicK = k,
          .intrinsicsCheck = long_rows,
          .isNBatch = n_batch,
          .enUnitFlag = false,
          .batchMode = batch};
}

constexpr MatmulConfig GetIBShareNormConfig(bool long_rows = false, bool n_batch = false, bool by_vector = false,
                                            BatchMode batch = BatchMode::BATCH_LESS_THAN_L1, bool caches_two = false,
                                            bool unit_flag = true) {
  return {.intrinsicsCheck = long_rows,
          .isNBatch = n_batch,
          .enVecND2NZ = by_vector,
          .enUnitFlag = unit_flag,
          .doIBShareNorm = true,
          .batchMode = batch,
          .enableDoubleCache = caches_two};
}

inline constexpr MatmulConfig CFG_NORM = GetNormalConfig(), CFG_MDL = GetMDLConfig(),
                              CFG_IBSHARE_NORM = GetIBShareNormConfig(), MM_CFG_BB = GetBasicConfig(128, 128, 128);

struct MatmulShapeParams {
  uint32_t singleCoreM, singleCoreN, singleCoreK, basicM, basicN, basicK;

  constexpr void set_in(MatmulConfig& to) const {
    std::tie(to.singleCoreM, to.singleCoreN, to.singleCoreK, to.basicM, to.basicN, to.basicK) =
        std::tie(singleCoreM, singleCoreN, singleCoreK, basicM, basicN, basicK);
  }
};

struct MatmulQuantParams {
  bool isPerTensor, hasAntiQuantOffset;

  constexpr void set_in(MatmulConfig& to) const {
    std::tie(to.isPerTensor, to.hasAntiQuantOffset) = std::tie(isPerTensor, hasAntiQuantOffset);
  }
};

struct MatmulBatchParams {
  bool isNBatch = false;
  BatchMode batchMode = BatchMode::BATCH_LESS_THAN_L1;
  bool isBiasBatch = true;
  BatchOutMode bmmOutMode = SINGLE_BATCH;

  constexpr void set_in(MatmulConfig& to) const {
    std::tie(to.isNBatch, to.batchMode, to.isBiasBatch, to.bmmOutMode) =
        std::tie(isNBatch, batchMode, isBiasBatch, bmmOutMode);
  }
};

struct MatmulFuncParams {
  bool intrinsicsLimit = false, enVecND2NZ = false, enableDoubleCache = false, enableL1CacheUB = false;
  uint32_t doMTE2Preload = 0;
  IterateOrder iterateOrder = IterateOrder::UNDEF;
  ScheduleType scheduleType = ScheduleType::INNER_PRODUCT;
  bool enableReuse = true, enableUBReuse = true, isPartialOutput = false, isA2B2Shared = false,
       isEnableChannelSplit = false, enableKdimReorderLoad = false, enableL1BankConflictOptimise = false;

  constexpr void set_in(MatmulConfig& to) const {
    std::tie(to.intrinsicsCheck, to.enVecND2NZ, to.enableDoubleCache, to.enableL1CacheUB, to.doMTE2Preload,
             to.iterateOrder, to.scheduleType, to.enableReuse, to.enableUBReuse, to.isPartialOutput, to.isA2B2Shared,
             to.isEnableChannelSplit, to.enableKdimReorderLoad, to.enableL1BankConflictOptimise) =
        std::tie(intrinsicsLimit, enVecND2NZ, enableDoubleCache, enableL1CacheUB, doMTE2Preload, iterateOrder,
                 scheduleType, enableReuse, enableUBReuse, isPartialOutput, isA2B2Shared, isEnableChannelSplit,
                 enableKdimReorderLoad, enableL1BankConflictOptimise);
  }
};

template <MatmulConfigMode Mode, typename... Parts>
constexpr MatmulConfig GetMMConfig(const Parts&... parts) {
  constexpr MatmulConfig kStarts[] = {CFG_NORM, CFG_MDL, GetSpecialMDLConfig(), CFG_IBSHARE_NORM};
  MatmulConfig config = kStarts[static_cast<int>(Mode)];
  (parts.set_in(config), ...);
  return config;
}

// A field of 0 or less is left to the tiling that Init is given.
struct MatmulApiStaticTiling : TCubeTiling {
  MatmulConfig cfg = CFG_NORM;
};

namespace AscendC {

// clang-format off
using ::BatchMode, ::BatchOutMode, ::CubeFormat, ::IterateMode, ::IterateOrder, ::LayoutMode, ::ScheduleType,
    ::MatmulConfig, ::MatmulConfigMode, ::MatmulApiStaticTiling, ::MatmulShapeParams, ::MatmulQuantParams,
    ::MatmulBatchParams, ::MatmulFuncParams, ::GetNormalConfig, ::GetMDLConfig, ::GetSpecialMDLConfig, ::GetBasicConfig,
    ::fp8_e8m0_t, ::GetIBShareNormConfig, ::GetMMConfig, ::CFG_NORM, ::CFG_MDL, ::CFG_IBSHARE_NORM, ::MM_CFG_BB;
// clang-format on

template <TPosition Position, CubeFormat Format, typename Element, bool IsTransposed = false,
          LayoutMode Batches = LayoutMode::NONE, bool IsShared = false, TPosition Origin = TPosition::GM>
struct MatmulType {
  using T = Element;
  static constexpr TPosition pos = Position, srcPos = Origin;
  static constexpr CubeFormat format = Format;
  static constexpr LayoutMode layout = Batches;
  static constexpr bool isTrans = IsTransposed, ibShare = IsShared;
};

template <TPosition Position, TPosition ScalePosition, CubeFormat Format, typename Element, bool IsTransposed = false,
          TPosition Origin = TPosition::GM, CubeFormat ScaleFormat = Format, bool AreScalesTransposed = IsTransposed,
          TPosition ScaleOrigin = Origin>
struct MatmulTypeWithScale : MatmulType<Position, Format, Element, IsTransposed, LayoutMode::NONE, false, Origin> {
  static constexpr TPosition scalePosition = ScalePosition, srcScalePos = ScaleOrigin;
  static constexpr CubeFormat scaleFormat = ScaleFormat;
  static constexpr bool isScaleTrans = AreScalesTransposed;
};

namespace Impl {
inline constexpr int32_t QUEUE_DEPTH = 1, L1_SIZE = TOTAL_L1_SIZE;
}  // namespace Impl

template <typename A, typename B, typename C, typename Bias>
constexpr MatmulApiStaticTiling GetMatmulApiTiling(const MatmulConfig& config, int32_t l1_bytes = Impl::L1_SIZE) {
  MatmulApiStaticTiling tiling;
  tiling.cfg = config;
  std::tie(tiling.singleCoreM, tiling.singleCoreN, tiling.singleCoreK, tiling.baseM, tiling.baseN, tiling.baseK) =
      std::tie(config.singleCoreM, config.singleCoreN, config.singleCoreK, config.basicM, config.basicN, config.basicK);
  if (config.basicM * config.basicN * config.basicK == 0) return tiling;
  const auto bits = static_cast<int64_t>(ascsim_c::bytes_of<typename A::T>(8));
  const int64_t a_bytes = bits * tiling.baseM * tiling.baseK / 8, b_bytes = bits * tiling.baseN * tiling.baseK / 8;
  tiling.isBias = config.enableSetBias ? 1 : 0;
  tiling.dbL0A = 2 * a_bytes <= TOTAL_L0A_SIZE ? 2 : 1;
  tiling.dbL0B = 2 * b_bytes <= TOTAL_L0B_SIZE ? 2 : 1;
  tiling.dbL0C = int64_t{8} * tiling.baseM * tiling.baseN <= TOTAL_L0C_SIZE ? 2 : 1;
  const int64_t share = requires { A::scalePosition; } ? 17 : 16;  // sixteenths, with the MX scales
  ascsim_c::plan_l1(tiling, A::pos == TPosition::TSCM ? 0 : a_bytes * share / 16,
                    B::pos == TPosition::TSCM ? 0 : b_bytes * share / 16, bits, l1_bytes - 12 * tiling.baseN);
  return tiling;
}

// What a callback that stores C is told.
struct DataCopyOutParams {
  uint8_t quantMode = 0;
  uint16_t cBurstNum = 0, burstLen = 0, srcStride = 0;
  uint32_t dstStride = 0;
  uint16_t oriNSize = 0;
  bool enUnitFlag = false;
  uint64_t quantScalar = 0, cbufWorkspaceAddr = 0;
  int32_t curM = 0, curN = 0;
};

}  // namespace AscendC

namespace ascsim::ascendc {
using StoreCallback = void (*)(const void*, const AscendC::LocalTensor<int8_t>&, const void*, uint64_t, uint64_t);
using LoadCallback = void (*)(const AscendC::LocalTensor<int8_t>&, const void*, int, int, int, int, uint64_t, uint64_t);
enum class MatmulPolicyKind : uint8_t { Plain, UpperTriangle, LowerTriangle, SplitRows, SplitColumns };
}  // namespace ascsim::ascendc

namespace AscendC {

template <ascsim_c::StoreCallback Store = nullptr, ascsim_c::LoadCallback LoadA = nullptr,
          ascsim_c::LoadCallback LoadB = nullptr>
struct MatmulCallBackFunc {
  static constexpr ascsim_c::StoreCallback DataCopyOutPtr = Store;
  static constexpr ascsim_c::LoadCallback CopyA1Ptr = LoadA, CopyB1Ptr = LoadB;
};

namespace Impl::Detail {
#define ASCSIM_POLICY(Name, kind)                                                         \
  template <const auto& Config, typename... Parts>                                        \
  struct Name {                                                                           \
    static constexpr ascsim_c::MatmulPolicyKind kKind = ascsim_c::MatmulPolicyKind::kind; \
  };
ASCSIM_POLICY(MatmulPolicy, Plain)
ASCSIM_POLICY(MatmulWithScalePolicy, Plain)
ASCSIM_POLICY(NBuffer33MatmulPolicy, Plain)
ASCSIM_POLICY(TrianUpperMatmulPolicy, UpperTriangle)
ASCSIM_POLICY(TrianLowerMatmulPolicy, LowerTriangle)
ASCSIM_POLICY(SplitMMatmulPolicy, SplitRows)
ASCSIM_POLICY(SplitNMatmulPolicy, SplitColumns)
#undef ASCSIM_POLICY
}  // namespace Impl::Detail

}  // namespace AscendC

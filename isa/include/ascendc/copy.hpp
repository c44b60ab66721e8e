// DataCopy and DataCopyPad, but for the copies out of L0C. The tensors' positions choose the path when the call runs.
#pragma once

#include "ascendc/copy_params.hpp"
#include "ascsim/machine/copy.hpp"

namespace ascsim::ascendc {

struct CopyEnds {
  Tensor dst;
  Tensor source;
  Owner partner = Owner::Vector0;  // whose UB a cube core writes
};

struct BurstCopy {
  enum class Unit : uint8_t { Elements, Blocks, Bytes };

  const char* name;
  GlobalPointer global;
  CopyEnds ends;
  Unit unit;  // of the length, and of a gap in global memory
  int64_t bursts;
  int64_t length;
  int64_t source_gap = 0;
  int64_t dst_gap = 0;
  bool is_compact = false;  // the bursts follow each other in the buffer, whatever their length
  int64_t left_padding = 0;
  int64_t right_padding = 0;
  ScalarOperand scalar = {};  // the value to pad with
};

struct CopyToFractals {
  const char* name;
  GlobalPointer global;
  CopyEnds ends;
  AscendC::Nd2NzParams shape;
  bool is_by_columns = false;
  bool packs_channels = false;
};

struct CopyFromFractals {
  const char* name;
  GlobalPointer global;
  CopyEnds ends;
  AscendC::Nz2NdParamsFull shape;
};

struct CopyOfElements {
  const char* name;
  GlobalPointer global;
  CopyEnds ends;
  AscendC::NdDmaLoopInfo<kTensorDimensions> loops;
  bool pads_with_nearest;
  ScalarOperand scalar;
};

namespace ops {
extern const DefinitionOf<BurstCopy> burst_copy;
extern const DefinitionOf<CopyToFractals> copy_to_fractals;
extern const DefinitionOf<CopyFromFractals> copy_from_fractals;
extern const DefinitionOf<CopyOfElements> copy_of_elements;
}  // namespace ops

struct Slices {
  const AscendC::SliceInfo* dimensions;
  AscendC::ShapeInfo shape;
};

void copy_slices(BurstCopy copy, const Slices& dst, const Slices& source, uint32_t dimensions, Site site);
void fill_global(GlobalPointer global, DType type, uint64_t count, ScalarOperand value, Site site);

// A vector core that uses Matmul<> has its cube make these copies for it.
void ask_cube_for(const BurstCopy& copy, Site site);
void ask_cube_for(const CopyToFractals& copy, Site site);

template <typename Copy>
void issue_copy(DefinitionOf<Copy> definition, const std::type_identity_t<Copy>& copy, Site site) {
  if (copy.ends.dst.space == Space::L1 && core_registers.globals.has_matmul_server) return ask_cube_for(copy, site);
  issue(definition, copy, site);
}

template <typename T>
concept IsGlobal = requires(T tensor) { tensor.bufferSize_; };
template <typename T>
concept IsLocal = requires(T tensor) { tensor.address_.logicPos; };

template <typename Dst, typename Source>
GlobalPointer global_of(const Dst& dst, const Source& source) {
  static_assert(IsLocal<Dst> || IsLocal<Source>, "no copy leads from global memory to global memory");
  if constexpr (IsGlobal<Dst>) return dst.ascsim_pointer(AscendC::CacheRwMode::WRITE);
  if constexpr (IsGlobal<Source>) return source.ascsim_pointer(AscendC::CacheRwMode::READ);
  return {};
}

}  // namespace ascsim::ascendc

// NOLINTBEGIN(bugprone-macro-parentheses)
// Declares a call for a load, a store and a move between buffers. The rest are its further template parameters.
#define ASCSIM_COPY(name, ...)                                                                                   \
  template <typename T, __VA_ARGS__ __VA_OPT__(, ) template <typename> class To, template <typename> class From> \
  void name
#define ASCSIM_ENDS(name) \
  #name, ascsim_c::global_of(dst, src), { dst, src }
// NOLINTEND(bugprone-macro-parentheses)

namespace AscendC {

ASCSIM_COPY(DataCopy)(const To<T>& dst, const From<T>& src, ascsim_c::Field count, ASCSIM_HERE) {
  issue_copy(ascsim_c::ops::burst_copy, {ASCSIM_ENDS(DataCopy), ascsim_c::BurstCopy::Unit::Elements, 1, count}, site);
}

// The types differ only where half becomes float on its way into the bias table.
ASCSIM_COPY(DataCopy, typename U = T)(const To<T>& dst, const From<U>& src, const DataCopyParams& params, ASCSIM_HERE) {
  static_assert(std::is_same_v<T, U> || (ascsim_c::IsLocal<To<T>> && ascsim_c::IsLocal<From<U>>),
                "DataCopy does not convert elements");
  issue_copy(ascsim_c::ops::burst_copy,
             {ASCSIM_ENDS(DataCopy), ascsim_c::BurstCopy::Unit::Blocks, params.blockCount, params.blockLen,
              params.srcStride, params.dstStride},
             site);
}

// These chips ignore the enhanced parameters on every path that they have.
ASCSIM_COPY(DataCopy)
(const To<T>& dst, const From<T>& src, const DataCopyParams& params, const DataCopyEnhancedParams& /*enhanced*/,
 ASCSIM_HERE) {
  DataCopy(dst, src, params, site);
}

template <typename T, bool enableSmallC0 = false, template <typename> class From>
void DataCopy(const LocalTensor<T>& dst, const From<T>& src, const Nd2NzParams& params, ASCSIM_HERE) {
  issue_copy(ascsim_c::ops::copy_to_fractals, {ASCSIM_ENDS(DataCopy), params, false, enableSmallC0}, site);
}

template <typename T, bool enableSmallC0 = false, typename Params>
  requires std::is_same_v<Params, Dn2NzParams>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Params& params, ASCSIM_HERE) {
  ASCSIM_CALL_OF_950(DataCopy);
  const Nd2NzParams shape(params.dnNum, params.nValue, params.dValue, params.srcDnMatrixStride, params.srcDValue,
                          params.dstNzC0Stride, params.dstNzNStride, params.dstNzMatrixStride);
  issue(ascsim_c::ops::copy_to_fractals, {ASCSIM_ENDS(DataCopy), shape, true, enableSmallC0}, site);
}

template <typename T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Nz2NdParamsFull& params, ASCSIM_HERE) {
  issue(ascsim_c::ops::copy_from_fractals, {ASCSIM_ENDS(DataCopy), params}, site);
}

ASCSIM_COPY(DataCopy)
(const To<T>& dst, const From<T>& src, const SliceInfo* dst_slices, const SliceInfo* src_slices,
 uint32_t dimensions = 1, ASCSIM_HERE) {
  ascsim_c::copy_slices({ASCSIM_ENDS(DataCopy), ascsim_c::BurstCopy::Unit::Bytes, 0, 0},
                        {dst_slices, dst.GetShapeInfo()}, {src_slices, src.GetShapeInfo()}, dimensions, site);
}

template <typename T, uint8_t Dimensions, const NdDmaConfig& Config = kDefaultNdDmaConfig>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const NdDmaParams<T, Dimensions>& params,
              ASCSIM_HERE) {
  ASCSIM_CALL_OF_950(DataCopy);
  static_assert(Dimensions <= ascsim_c::kTensorDimensions && sizeof(T) <= 4,
                "ascsim supports up to 5 dimensions, and elements of up to 32 bits");
  NdDmaLoopInfo<ascsim_c::kTensorDimensions> loops{.loopSize = {1, 1, 1, 1, 1}};
  const auto padding = [](uint16_t of_all, uint8_t own) {
    return of_all == NdDmaConfig::unsetPad ? own : static_cast<uint8_t>(of_all);
  };
  for (int dim = 0; dim < Dimensions; ++dim) {
    loops.loopSrcStride[dim] = params.loopInfo.loopSrcStride[dim];
    loops.loopDstStride[dim] = params.loopInfo.loopDstStride[dim];
    loops.loopSize[dim] = params.loopInfo.loopSize[dim];
    loops.loopLpSize[dim] = padding(Config.loopLpSize, params.loopInfo.loopLpSize[dim]);
    loops.loopRpSize[dim] = padding(Config.loopRpSize, params.loopInfo.loopRpSize[dim]);
  }
  issue(ascsim_c::ops::copy_of_elements,
        {ASCSIM_ENDS(DataCopy), loops, Config.isNearestValueMode, ascsim_c::scalar_of(params.constantValue)}, site);
}

template <typename T, uint8_t VectorCore = 0>
void DataCopyL1ToUB(const LocalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params, ASCSIM_HERE) {
  const ascsim_c::CopyEnds ends{dst, src, VectorCore == 0 ? ascsim_c::Owner::Vector0 : ascsim_c::Owner::Vector1};
  issue(ascsim_c::ops::burst_copy,
        {"DataCopyL1ToUB",
         {},
         ends,
         ascsim_c::BurstCopy::Unit::Blocks,
         params.blockCount,
         params.blockLen,
         params.srcStride,
         params.dstStride},
        site);
}

template <typename T, uint8_t VectorCore = 0>
void DataCopyL1ToUB(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, ASCSIM_HERE) {
  const ascsim_c::CopyEnds ends{dst, src, VectorCore == 0 ? ascsim_c::Owner::Vector0 : ascsim_c::Owner::Vector1};
  issue(ascsim_c::ops::burst_copy, {"DataCopyL1ToUB", {}, ends, ascsim_c::BurstCopy::Unit::Elements, 1, count}, site);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ASCSIM_PADDED_COPIES(Params, Padding)                                                                         \
  template <typename T, PaddingMode Mode = PaddingMode::Normal>                                                       \
  void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Params& params,                       \
                   const Padding& padding, ASCSIM_HERE) {                                                             \
    issue(                                                                                                            \
        ascsim_c::ops::burst_copy,                                                                                    \
        {ASCSIM_ENDS(DataCopyPad), ascsim_c::BurstCopy::Unit::Bytes, params.blockCount, params.blockLen,              \
         params.srcStride, params.dstStride, Mode == PaddingMode::Compact, padding.leftPadding, padding.rightPadding, \
         padding.isPad ? ascsim_c::scalar_of(padding.paddingValue) : ascsim_c::ScalarOperand{}},                      \
        site);                                                                                                        \
  }                                                                                                                   \
  template <typename T, PaddingMode Mode = PaddingMode::Normal>                                                       \
  void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Params& params, ASCSIM_HERE) {        \
    issue(ascsim_c::ops::burst_copy,                                                                                  \
          {ASCSIM_ENDS(DataCopyPad), ascsim_c::BurstCopy::Unit::Bytes, params.blockCount, params.blockLen,            \
           params.srcStride, params.dstStride, Mode == PaddingMode::Compact},                                         \
          site);                                                                                                      \
  }
// NOLINTEND(bugprone-macro-parentheses)
ASCSIM_PADDED_COPIES(DataCopyParams, DataCopyPadParams)
ASCSIM_PADDED_COPIES(DataCopyExtParams, DataCopyPadExtParams<PrimT<T>>)
#undef ASCSIM_PADDED_COPIES

template <typename T, TPosition Position = TPosition::MAX>
void SetPadValue(T value, ASCSIM_HERE) {
  const bool is_for_l1 = ascsim_c::core_registers.core_kind == ascsim_c::CoreKind::Cube;
  write_register(is_for_l1 ? ascsim_c::Register::PadToL1 : ascsim_c::Register::PadToUb, ascsim_c::scalar_of(value).bits,
                 site);
}

template <int = 0>
void SetLoopModePara(const LoopModeParams& loops, DataCopyMVType direction, ASCSIM_HERE) {
  ASCSIM_CALL_OF_950(SetLoopModePara);
  using namespace ascsim_c::copy_loops;
  using enum ascsim_c::Register;
  const bool loads = direction == DataCopyMVType::OUT_TO_UB;
  const auto steps = [&](uint64_t source, uint64_t dst) {
    return kGlobalStep.holding(loads ? source : dst) | kLocalStep.holding(loads ? dst : source);
  };
  write_register(loads ? LoopsToUb : LoopsFromUb,
                 kInnerCount.holding(loops.loop1Size) | kOuterCount.holding(loops.loop2Size), site);
  write_register(loads ? Loop1ToUb : Loop1FromUb, steps(loops.loop1SrcStride, loops.loop1DstStride), site);
  write_register(loads ? Loop2ToUb : Loop2FromUb, steps(loops.loop2SrcStride, loops.loop2DstStride), site);
}

template <int Deferred = 0>
void ResetLoopModePara(DataCopyMVType direction, ASCSIM_HERE) {
  SetLoopModePara<Deferred>({1, 1, 0, 0, 0, 0}, direction, site);
}

// Those loads have no cache of their own in this model, so there is none to clear.
inline void NdDmaDci() {}

// It fills what InitBuffer has left of UB, and stores that as often as it takes.
template <typename T>
void InitOutput(GlobalTensor<T> dst, uint32_t count, std::type_identity_t<T> value = {}, ASCSIM_HERE) {
  ascsim_c::fill_global(dst.ascsim_pointer(CacheRwMode::WRITE), ascsim_c::stored_type<T>(), count,
                        ascsim_c::scalar_of(value), site);
}

}  // namespace AscendC

#undef ASCSIM_COPY

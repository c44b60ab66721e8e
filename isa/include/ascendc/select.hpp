// Compare, which makes a bit of each element, and Select, which goes by such bits.
#pragma once

#include "ascendc/lanes.hpp"

namespace ascsim::ascendc {

struct Comparison {
  const char* name;
  AscendC::CMPMODE mode;
  Lanes lanes;
  Tensor bits;  // in Space::Results, the compare mask
  Source a;
  Source b;
  ScalarOperand scalar = {};
};

struct Selection {
  const char* name;
  AscendC::SELMODE mode;
  Lanes lanes;
  Strided dst;
  Tensor bits;
  Source a;
  Source b;
  ScalarOperand scalar = {};
  bool is_prepared = false;  // the kernel has set the compare mask by itself
};

struct MaskMove {
  const char* name;
  Tensor tensor;
  bool is_into_register;
};

namespace ops {
extern const DefinitionOf<Comparison> comparison;
extern const DefinitionOf<Selection> selection;
extern const DefinitionOf<MaskMove> mask_move;
}  // namespace ops

}  // namespace ascsim::ascendc

namespace AscendC {

#define ASCSIM_TWO_SOURCES                                               \
  ascsim_c::source_of(src0, params.src0BlkStride, params.src0RepStride), \
      ascsim_c::source_of(src1, params.src1BlkStride, params.src1RepStride)

template <typename T, typename U, bool isSetMask = true>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode,
             ASCSIM_MASK_AND_REPEATS, const BinaryRepeatParams& params, ASCSIM_HERE) {
  issue(ascsim_c::ops::comparison, {"Compare", mode, ASCSIM_MASKED, dst, ASCSIM_TWO_SOURCES}, site);
}

template <typename T, bool isSetMask = true>
void Compare(const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode, const ascsim_c::Mask& mask,
             const BinaryRepeatParams& params, ASCSIM_HERE) {
  issue(ascsim_c::ops::comparison,
        {"Compare", mode, mask.times(1, isSetMask), {ascsim_c::Space::Results}, ASCSIM_TWO_SOURCES}, site);
}

template <typename T, typename U>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode,
             ascsim_c::Field count, ASCSIM_HERE) {
  issue(ascsim_c::ops::comparison,
        {"Compare", mode, ascsim_c::counted(count), dst, ascsim_c::source_of(src0), ascsim_c::source_of(src1)}, site);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ASCSIM_MIXED_TEMPLATE                                                                                  \
  template <typename Named = BinaryDefaultType, typename NamedBits = BinaryDefaultType, bool isSetMask = true, \
            const BinaryConfig& Config = DEFAULT_BINARY_CONFIG, typename U, typename Left, typename Right>
#define ASCSIM_COMPARISON_WITH_SCALAR(name)                                                                        \
  ASCSIM_MIXED_TEMPLATE                                                                                            \
  void name(const LocalTensor<U>& dst, const Left& src0, const Right& src1, CMPMODE mode, ASCSIM_MASK_AND_REPEATS, \
            const UnaryRepeatParams& params, ASCSIM_HERE) {                                                        \
    const auto [a, b, scalar] =                                                                                    \
        ascsim_c::mixed_sources(src0, src1, Config.scalarTensorIndex, params.srcBlkStride, params.srcRepStride);   \
    issue(ascsim_c::ops::comparison, {#name, mode, ASCSIM_MASKED, dst, a, b, scalar}, site);                       \
  }                                                                                                                \
  ASCSIM_MIXED_TEMPLATE                                                                                            \
  void name(const LocalTensor<U>& dst, const Left& src0, const Right& src1, CMPMODE mode, ascsim_c::Field count,   \
            ASCSIM_HERE) {                                                                                         \
    const auto [a, b, scalar] = ascsim_c::mixed_sources(src0, src1, Config.scalarTensorIndex);                     \
    issue(ascsim_c::ops::comparison, {#name, mode, ascsim_c::counted(count), dst, a, b, scalar}, site);            \
  }
// NOLINTEND(bugprone-macro-parentheses)
ASCSIM_COMPARISON_WITH_SCALAR(Compares)
ASCSIM_COMPARISON_WITH_SCALAR(CompareScalar)
#undef ASCSIM_COMPARISON_WITH_SCALAR
#undef ASCSIM_MIXED_TEMPLATE

template <typename T>
void GetCmpMask(const LocalTensor<T>& dst, ASCSIM_HERE) {
  issue(ascsim_c::ops::mask_move, {"GetCmpMask", dst, false}, site);
}

template <typename T>
void SetCmpMask(const LocalTensor<T>& src, ASCSIM_HERE) {
  issue(ascsim_c::ops::mask_move, {"SetCmpMask", src, true}, site);
}

template <typename T, typename U, bool isSetMask = true>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0,
            const LocalTensor<T>& src1, SELMODE mode, ASCSIM_MASK_AND_REPEATS, const BinaryRepeatParams& params,
            ASCSIM_HERE) {
  ASCSIM_TAKES_ELEMENTS(Select, Bits, T);
  issue(ascsim_c::ops::selection,
        {"Select", mode, ASCSIM_MASKED, {dst, params.dstBlkStride, params.dstRepStride}, bits, ASCSIM_TWO_SOURCES},
        site);
}

template <typename T, typename U, bool isSetMask = true>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0, PrimT<T> src1,
            SELMODE mode, ASCSIM_MASK_AND_REPEATS, const BinaryRepeatParams& params, ASCSIM_HERE) {
  ASCSIM_TAKES_ELEMENTS(Select, Bits, T);
  const auto [a, b, scalar] = ascsim_c::mixed_sources(src0, src1, 1, params.src0BlkStride, params.src0RepStride);
  issue(ascsim_c::ops::selection,
        {"Select", mode, ASCSIM_MASKED, {dst, params.dstBlkStride, params.dstRepStride}, bits, a, b, scalar}, site);
}

template <typename T, typename U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0,
            const LocalTensor<T>& src1, SELMODE mode, ascsim_c::Field count, ASCSIM_HERE) {
  ASCSIM_TAKES_ELEMENTS(Select, Bits, T);
  issue(ascsim_c::ops::selection,
        {"Select", mode, ascsim_c::counted(count), {dst}, bits, ascsim_c::source_of(src0), ascsim_c::source_of(src1)},
        site);
}

template <typename T, typename U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0, PrimT<T> src1,
            SELMODE mode, ascsim_c::Field count, ASCSIM_HERE) {
  ASCSIM_TAKES_ELEMENTS(Select, Bits, T);
  const auto [a, b, scalar] = ascsim_c::mixed_sources(src0, src1, 1);
  issue(ascsim_c::ops::selection, {"Select", mode, ascsim_c::counted(count), {dst}, bits, a, b, scalar}, site);
}

// On the 950 the scalar may come first, or be a tensor's first element. `Config` says which of two tensors that is.
template <typename Named, typename NamedBits, bool isSetMask, const BinaryConfig& Config, typename T, typename U,
          typename Left, typename Right>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const Left& src0, const Right& src1, SELMODE mode,
            ASCSIM_MASK_AND_REPEATS, const BinaryRepeatParams& params, ASCSIM_HERE) {
  const auto [a, b, scalar] =
      ascsim_c::mixed_sources(src0, src1, Config.scalarTensorIndex, params.src0BlkStride, params.src0RepStride);
  issue(ascsim_c::ops::selection,
        {"Select", mode, ASCSIM_MASKED, {dst, params.dstBlkStride, params.dstRepStride}, bits, a, b, scalar}, site);
}

template <typename Named, typename NamedBits, const BinaryConfig& Config, typename T, typename U, typename Left,
          typename Right>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const Left& src0, const Right& src1, SELMODE mode,
            ascsim_c::Field count, ASCSIM_HERE) {
  const auto [a, b, scalar] = ascsim_c::mixed_sources(src0, src1, Config.scalarTensorIndex);
  issue(ascsim_c::ops::selection, {"Select", mode, ascsim_c::counted(count), {dst}, bits, a, b, scalar}, site);
}

template <typename T, typename U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, PrimT<T> src0, const LocalTensor<T>& src1,
            SELMODE mode, ascsim_c::Field count, ASCSIM_HERE) {
  Select<T, U, DEFAULT_BINARY_CONFIG>(dst, bits, src0, src1, mode, count, site);
}

// These two are the bare instruction, under the core's mask and compare mask.
template <typename T, SELMODE Mode>
void Select(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, ascsim_c::Field repeats,
            const BinaryRepeatParams& params, ASCSIM_HERE) {
  issue(ascsim_c::ops::selection,
        {"Select",
         Mode,
         ascsim_c::Mask(0).times(repeats, false),
         {dst, params.dstBlkStride, params.dstRepStride},
         {},
         ASCSIM_TWO_SOURCES,
         {},
         true},
        site);
}

template <typename T, typename U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0, ascsim_c::Field repeats,
            const BinaryRepeatParams& params, ASCSIM_HERE) {
  issue(ascsim_c::ops::selection,
        {"Select",
         SELMODE::VSEL_TENSOR_SCALAR_MODE,
         ascsim_c::Mask(0).times(repeats, false),
         {dst, params.dstBlkStride, params.dstRepStride},
         bits,
         ascsim_c::source_of(src0, params.src0BlkStride, params.src0RepStride),
         {},
         {},
         true},
        site);
}

#undef ASCSIM_TWO_SOURCES

}  // namespace AscendC

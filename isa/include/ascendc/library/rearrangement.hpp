// The advanced calls that only move elements: broadcasts, padding, transposes and changes of format.
#pragma once

#include "ascendc/copy.hpp"
#include "ascendc/library/call.hpp"
#include "ascendc/te/layout.hpp"

namespace ascsim::ascendc {

struct Extents {
  static constexpr int kMostAxes = 9;

  int64_t rank = 0;
  int64_t of[kMostAxes] = {};
};

inline Extents extents_at(const uint32_t* first, int64_t rank) {
  Extents extents{rank};
  for (int64_t axis = 0; axis < rank && axis < Extents::kMostAxes; ++axis) extents.of[axis] = first[axis];
  return extents;
}

Extents extents_of(const auto& layout) {
  return std::apply(
      [](auto... each) {
        return Extents{sizeof...(each), {static_cast<int64_t>(each)...}};
      },
      layout.Shape());
}

struct Expansion {
  const char* name;
  Scratch scratch;
  Tensor dst, src;
  Extents dst_shape, src_shape;
};

// Each row moves `left` elements along in a row of another length, whose rest is filled.
struct Padding {
  const char* name;
  Scratch scratch;
  Tensor dst, src;
  Rows shape;
  int64_t dst_cols;
  int64_t left = 0, value = 0;
};

struct Permutation {
  const char* name;
  Scratch scratch;
  Tensor dst, src;
  AscendC::TransposeType type;
  Extents shape;
};

struct FormatChange {
  const char* name;
  Scratch scratch;
  Tensor dst, src;
  AscendC::TransDataConfig formats;
  Extents shape;  // as NCDHW
};

namespace ops {
extern const DefinitionOf<Expansion> expansion;
extern const DefinitionOf<Padding> padding;
extern const DefinitionOf<Permutation> permutation;
extern const DefinitionOf<FormatChange> format_change;
}  // namespace ops

}  // namespace ascsim::ascendc

namespace AscendC {

using Te::Layout, Te::MakeLayout;

struct PadParams {
  uint16_t leftPad = 0, rightPad = 0;
  int32_t padValue = 0;
};
struct UnPadParams {
  uint16_t leftPad = 0, rightPad = 0;
};
struct BroadcastTiling {
  uint32_t rank = 0;
};
template <typename From, typename To>
struct TransDataParams {
  From srcLayout;
  To dstLayout;
};

template <typename T, int constRank = -1, uint32_t* constDstShape = nullptr, uint32_t* constSrcShape = nullptr>
void GetBroadcastTilingInfo(uint32_t rank, const uint32_t* /*dst_shape*/, const uint32_t* /*src_shape*/,
                            bool /*is_padded*/, BroadcastTiling& tiling) {
  tiling.rank = rank;
}
template <typename T, int constRank = -1, uint32_t* constDstShape = nullptr, uint32_t* constSrcShape = nullptr,
          bool constSrcInnerPad = false>
void Broadcast(ASCSIM_TENSOR(T, dst), ASCSIM_TENSOR(T, src), const uint32_t* dst_shape, const uint32_t* src_shape,
               const BroadcastTiling* tiling, ASCSIM_IN_LIBRARY) {
  issue(ascsim_c::ops::expansion,
        {"Broadcast",
         {},
         dst,
         src,
         ascsim_c::extents_at(dst_shape, tiling->rank),
         ascsim_c::extents_at(src_shape, tiling->rank)},
        site);
}

// clang-format off
#define ASCSIM_BOTH ASCSIM_TENSOR(T, dst), ASCSIM_TENSOR(T, src)
#define ASCSIM_BROADCAST(name, scratch, ...)                                                                          \
  template <typename T, int32_t dim, int32_t axis, bool isReuseSource = false>                                        \
  void name(ASCSIM_BOTH, const uint32_t* dst_shape, const uint32_t* src_shape, __VA_ARGS__) {                         \
    issue(ascsim_c::ops::expansion, {#name, scratch, dst, src, ascsim_c::extents_at(dst_shape, dim),                  \
                                     ascsim_c::extents_at(src_shape, dim)}, site);                                    \
  }
ASCSIM_BROADCAST(Broadcast, {}, ASCSIM_IN_LIBRARY)
ASCSIM_BROADCAST(BroadCast, {}, ASCSIM_IN_LIBRARY)
ASCSIM_BROADCAST(Broadcast, ascsim_c::scratch_in(given), ASCSIM_TENSOR(uint8_t, given), ASCSIM_IN_LIBRARY)
ASCSIM_BROADCAST(BroadCast, ascsim_c::scratch_in(given), ASCSIM_TENSOR(uint8_t, given), ASCSIM_IN_LIBRARY)
#undef ASCSIM_BROADCAST

ASCSIM_LIBRARY_CALL(Pad, padding, (typename T), (ASCSIM_BOTH, const PadParams& params), (const PadTiling& tiling), dst, src,
                    {tiling.srcHeight, tiling.srcOriWidth, tiling.srcWidth}, ascsim_c::padded_to_block<T>(tiling.srcWidth),
                    params.leftPad, params.padValue)
ASCSIM_LIBRARY_CALL(UnPad, padding, (typename T), (ASCSIM_BOTH, const UnPadParams& params), (const UnPadTiling& tiling),
                    dst, src, {tiling.srcHeight, int64_t{tiling.srcWidth} - params.rightPad, tiling.srcWidth},
                    int64_t{tiling.srcWidth} - params.rightPad)
#define ASCSIM_PERMUTATION(name)                                                                                      \
  ASCSIM_LIBRARY_CALL(name, permutation, (typename T), (ASCSIM_BOTH),                                                 \
                      (TransposeType type, const ConfusionTransposeTiling& tiling), dst, src, type,                   \
                      {4, {tiling.param0, tiling.param1, tiling.param2, tiling.param3}})
ASCSIM_PERMUTATION(Transpose) ASCSIM_PERMUTATION(ConfusionTranspose)
#undef ASCSIM_PERMUTATION
ASCSIM_LIBRARY_CALL(TransData, format_change, (const TransDataConfig& config, typename T, typename From, typename To),
                    (ASCSIM_BOTH), (const TransDataParams<From, To>& params), dst, src, config,
                    config.srcFormat == DataFormat::NCDHW ? ascsim_c::extents_of(params.srcLayout)
                                                          : ascsim_c::extents_of(params.dstLayout))
#undef ASCSIM_BOTH

#define ASCSIM_FILL(name)                                                                                             \
  template <typename T>                                                                                               \
  void name(const GlobalTensor<T>& dst, uint64_t count, PrimT<T> value, ASCSIM_IN_LIBRARY) {                          \
    ascsim_c::fill_global(dst.ascsim_pointer(CacheRwMode::WRITE), ascsim_c::stored_type<T>(), count,                  \
                          ascsim_c::scalar_of(value), site);                                                          \
  }
ASCSIM_FILL(Fill) ASCSIM_FILL(InitGlobalMemory)
#undef ASCSIM_FILL
// clang-format on

}  // namespace AscendC

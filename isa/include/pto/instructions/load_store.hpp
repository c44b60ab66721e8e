// Transfers between global memory and a core's buffers.
#pragma once

#include "ascsim/cube_only.hpp"
#include "ascsim/quantisation.hpp"
#include "pto/common/conv_tile.hpp"

namespace ascsim::isa {

namespace ops {
extern const Definition tload, tload_conv, tload_channels, tprefetch, tstore;
}  // namespace ops

// What the operands do not say about a load into a ConvTile.
struct ConvLoadSettings {
  pto::Layout from = pto::Layout::ND;
  pto::Layout to = pto::Layout::ND;
  int dimensions = 0;
  int64_t extents[kConvDimensions] = {};
};

struct StoreSettings {
  pto::Layout layout = pto::Layout::ND;  // tells the convolution layouts apart, which the operand calls ND
  Quantisation quantisation = {};
};

// A single row or column lies the same way in ND and DN.
template <typename T, typename G>
concept SameArrangement = sizeof(typename T::DType) == sizeof(typename G::DType) && G::layout <= pto::Layout::NZ &&
                          (layout_of<T>() == layout_of<G>() ||
                           (!T::isBoxedLayout && layout_of<G>() != Layout::Nz && (T::Rows == 1 || T::Cols == 1)));

template <typename T, typename G, pto::Layout From, Layout To>
concept RearrangingLoad = sizeof(typename T::DType) == sizeof(typename G::DType) && sizeof(typename T::DType) < 8 &&
                          T::Loc == pto::TileType::Mat && G::layout == From && layout_of<T>() == To;

// A5 can gather channels into groups of 32 bytes while it loads.
constexpr bool groups_channels(pto::Layout from, pto::Layout to) {
  using enum pto::Layout;
  return (from == NHWC && to == NC1HWC0) || (from == NCHW && (to == NC1HWC0 || to == FRACTAL_Z)) ||
         (from == NCDHW && (to == NDC1HWC0 || to == FRACTAL_Z_3D));
}

constexpr bool loads_unchanged(pto::Layout layout) {
  using enum pto::Layout;
  return layout == NC1HWC0 || layout == FRACTAL_Z || (!kTargetIsA5 && (layout == NDC1HWC0 || layout == FRACTAL_Z_3D));
}

constexpr bool takes_accumulator(pto::Layout layout) {
  using enum pto::Layout;
  return layout == ND || layout == NZ ||
         (kTargetIsA5 ? layout == NHWC || layout == NCHW || layout == NCDHW : layout == NC1HWC0 || layout == NDC1HWC0);
}

template <AnyTile T, typename G>
pto::RecordEvent load(const Call& call, const T& tile, const G& global) {
  static_assert(T::Loc == pto::TileType::Vec || T::Loc == pto::TileType::Mat, "TLOAD writes a Vec or a Mat tile");
  constexpr bool kTransposes = kTargetIsA5 && RearrangingLoad<T, G, pto::Layout::DN, Layout::Nz>;
  static_assert(SameArrangement<T, G> || RearrangingLoad<T, G, pto::Layout::ND, Layout::Nz> ||
                    RearrangingLoad<T, G, pto::Layout::DN, Layout::Zn> || kTransposes,
                "TLOAD keeps the element size and the layout; into Mat it also turns ND into NZ and DN into ZN, and "
                "on A5 DN into NZ");
  const Operands operands{.tiles = {operand(tile)},
                          .global = operand(global),
                          .settings = Settings::of(ConvLoadSettings{G::layout, pto::Layout::NZ})};
  if constexpr (kTransposes) {
    constexpr DType kType = dtype_of<typename T::DType>();
    static_assert(kType != DType::F4E2M1 && kType != DType::F4E1M2, "4-bit elements cannot be loaded from DN into NZ");
    return issue_on_cube_only(ops::tload_channels, operands, call);
  } else if constexpr (kTargetIsA5 && T::Loc == pto::TileType::Mat) {
    return issue_on_cube_only(ops::tload, operands, call);
  } else {
    return issue(ops::tload, operands, call);
  }
}

template <AnyConvTile T, typename G>
pto::RecordEvent load(const Call& call, const T& tile, const G& global) {
  static_assert(T::Loc == pto::TileType::Mat && sizeof(typename T::DType) == sizeof(typename G::DType),
                "TLOAD writes a ConvTile in Mat, and keeps the element size");
  constexpr bool kUnchanged = G::layout == T::layout && loads_unchanged(T::layout);
  static_assert(kUnchanged || (kTargetIsA5 && groups_channels(G::layout, T::layout)),
                "a ConvTile is loaded from its own layout, or on A5 from NHWC, NCHW or NCDHW; A5 loads the 3D layouts "
                "from NCDHW only");
  ConvLoadSettings settings{G::layout, T::layout, T::totalDimCount};
  for (int dim = 0; dim < T::totalDimCount; ++dim) settings.extents[dim] = tile.GetShape(dim);
  const Definition& definition = kUnchanged ? ops::tload_conv : ops::tload_channels;
  const Operands operands{.tiles = {operand(tile)}, .global = operand(global), .settings = Settings::of(settings)};
  return kTargetIsA5 ? issue_on_cube_only(definition, operands, call) : issue(definition, operands, call);
}

// `scale` is nothing, or anything that quantisation() takes.
template <pto::STPhase Phase, pto::AtomicType Atomic, pto::ReluPreMode Relu, typename G, typename T, typename... Scale>
pto::RecordEvent store(const Call& call, const G& global, const T& tile, const Scale&... scale) {
  using To = typename G::DType;
  if constexpr (T::Loc == pto::TileType::Acc) {
    require_fixpipe_types<typename T::DType, To, sizeof...(Scale) != 0>();
    static_assert(takes_accumulator(G::layout),
                  "an accumulator is stored as ND or NZ; also as NC1HWC0 or NDC1HWC0 on A2/A3, and as NHWC, NCHW or "
                  "NCDHW on A5");
  } else {
    static_assert(T::Loc == pto::TileType::Vec || (T::Loc == pto::TileType::Mat && !kTargetIsA5),
                  "TSTORE reads a Vec or an Acc tile, and on A2/A3 also a Mat tile");
    static_assert(SameArrangement<T, G>, "from Vec and Mat, TSTORE keeps the element size and the layout");
    static_assert(Phase == pto::STPhase::Unspecified && Relu == pto::ReluPreMode::NoRelu && sizeof...(Scale) == 0,
                  "the unit flag, ReLU and quantisation belong to stores from Acc");
  }
  static_assert(Atomic == pto::AtomicType::AtomicNone || Real<To> || OneOf<To, int8_t, int16_t, int32_t>,
                "an atomic add takes float, half, bfloat16_t, int8_t, int16_t or int32_t");
  return issue(ops::tstore,
               {.tiles = {operand(tile)},
                .global = operand(global),
                .unit_flag = static_cast<UnitFlag>(Phase),
                .atomic_add = Atomic == pto::AtomicType::AtomicAdd,
                .relu = Relu == pto::ReluPreMode::NormalRelu,
                .settings = Settings::of(StoreSettings{G::layout, quantisation(scale...)})},
               call);
}

}  // namespace ascsim::isa

namespace pto {

template <typename T, typename G>
RecordEvent TLOAD(T& tile, G& global, ASCSIM_EVENTS) {
  return ascsim_isa::load(ASCSIM_CALL, tile, global);
}

// Reads the tensor through `tile`, which is scratch of any shape and type.
template <typename T, typename G>
RecordEvent TPREFETCH(T& tile, G& global, ASCSIM_SITE) {
  static_assert(T::Loc == TileType::Vec, "TPREFETCH reads through a Vec tile");
  return issue(ascsim_isa::ops::tprefetch,
               {.tiles = {ascsim_isa::operand(tile)}, .global = ascsim_isa::operand(global)}, ascsim_isa::Call{site});
}

template <typename T, typename G, AtomicType Atomic = AtomicType::AtomicNone, ReluPreMode Relu = ReluPreMode::NoRelu>
RecordEvent TSTORE(G& global, T& tile, ASCSIM_EVENTS) {
  return ascsim_isa::store<STPhase::Unspecified, Atomic, Relu>(ASCSIM_CALL, global, tile);
}

template <STPhase Phase, typename T, typename G, AtomicType Atomic = AtomicType::AtomicNone,
          ReluPreMode Relu = ReluPreMode::NoRelu>
RecordEvent TSTORE(G& global, T& tile, ASCSIM_EVENTS) {
  return ascsim_isa::store<Phase, Atomic, Relu>(ASCSIM_CALL, global, tile);
}

template <typename T, typename G, AtomicType Atomic = AtomicType::AtomicNone, ReluPreMode Relu = ReluPreMode::NoRelu>
RecordEvent TSTORE(G& global, T& tile, uint64_t scale, ASCSIM_EVENTS) {
  return ascsim_isa::store<STPhase::Unspecified, Atomic, Relu>(ASCSIM_CALL, global, tile, scale);
}

template <STPhase Phase, typename T, typename G, AtomicType Atomic = AtomicType::AtomicNone,
          ReluPreMode Relu = ReluPreMode::NoRelu>
RecordEvent TSTORE(G& global, T& tile, uint64_t scale, ASCSIM_EVENTS) {
  return ascsim_isa::store<Phase, Atomic, Relu>(ASCSIM_CALL, global, tile, scale);
}

template <typename T, typename G, typename Scales, AtomicType Atomic = AtomicType::AtomicNone,
          ReluPreMode Relu = ReluPreMode::NoRelu>
RecordEvent TSTORE_FP(G& global, T& tile, Scales& scales, ASCSIM_EVENTS) {
  wait_for_events(ASCSIM_CALL);
  if (!ascsim_isa::kTargetIsA5) pipe_barrier(PIPE_FIX, site);  // the scales arrive on the same pipe
  return ascsim_isa::store<STPhase::Unspecified, Atomic, Relu>({site}, global, tile, scales);
}

template <typename T, typename G, AtomicType Atomic = AtomicType::AtomicNone, STPhase Phase = STPhase::Unspecified>
void TSTORE_IMPL(G& global, T& tile, ASCSIM_SITE) {
  ascsim_isa::store<Phase, Atomic, ReluPreMode::NoRelu>({site}, global, tile);
}

}  // namespace pto

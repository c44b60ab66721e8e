// Transfers between global memory and a core's buffers.
#pragma once

#include "ascsim/global_copy.hpp"
#include "ascsim/quantisation.hpp"

namespace ascsim::isa {

namespace ops {
extern const Definition tstore;
}  // namespace ops

struct StoreSettings {
  pto::Layout layout = pto::Layout::ND;  // tells the convolution layouts apart, which the operand calls ND
  Quantisation quantisation = {};
};

constexpr bool takes_accumulator(pto::Layout layout) {
  using enum pto::Layout;
  return layout == ND || layout == NZ ||
         (kTargetIsA5 ? layout == NHWC || layout == NCHW || layout == NCDHW : layout == NC1HWC0 || layout == NDC1HWC0);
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
    static_assert(Phase == pto::STPhase::Unspecified && Relu == pto::ReluPreMode::NoRelu && sizeof...(Scale) == 0,
                  "the unit flag, ReLU and quantisation belong to stores from Acc");
    return store_plain<Atomic == pto::AtomicType::AtomicAdd>(call, global, tile);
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
  using namespace ascsim_isa;
  ASCSIM_ENFORCE(signatures::tprefetch, Prefetch{static_operand<T>(), static_operand<G>()});
  return issue(ops::tprefetch, {operand(tile), operand(global)}, Call{site});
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

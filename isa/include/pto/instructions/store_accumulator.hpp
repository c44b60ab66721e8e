// The store of an Acc tile, and the forms of TSTORE that only it has.
#pragma once

#include "ascsim/cube/accumulator.hpp"

namespace ascsim::isa {

template <pto::STPhase Phase, pto::AtomicType Atomic, pto::ReluPreMode Relu, typename G, typename T, typename... Scale>
pto::RecordEvent store_accumulator(const Call& call, const G& global, const T& tile, const Scale&... scale) {
  constexpr auto kForm = with_drain_options<AccumulatorStore, Phase, Relu, Scale...>(
      {static_operand<T>(), {}, static_operand<G>(), G::layout, Atomic == pto::AtomicType::AtomicAdd});
  ASCSIM_ENFORCE(signatures::tstore_from_acc, kForm);
  AccumulatorStore store = kForm;
  store.src = operand(tile);
  store.global = operand(global);
  (give_scale(store, scale), ...);
  return issue(ops::tstore_from_acc, store, call);
}

}  // namespace ascsim::isa

namespace pto {

#define ASCSIM_OPTIONS AtomicType Atomic = AtomicType::AtomicNone, ReluPreMode Relu = ReluPreMode::NoRelu

template <typename T, typename G, ASCSIM_OPTIONS>
RecordEvent TSTORE(G& global, T& tile, uint64_t scale, ASCSIM_EVENTS) {
  return ascsim_isa::store_accumulator<STPhase::Unspecified, Atomic, Relu>(ASCSIM_CALL, global, tile, scale);
}

template <STPhase Phase, typename T, typename G, ASCSIM_OPTIONS>
RecordEvent TSTORE(G& global, T& tile, uint64_t scale, ASCSIM_EVENTS) {
  return ascsim_isa::store_accumulator<Phase, Atomic, Relu>(ASCSIM_CALL, global, tile, scale);
}

template <typename T, typename G, typename Scales, ASCSIM_OPTIONS>
RecordEvent TSTORE_FP(G& global, T& tile, Scales& scales, ASCSIM_EVENTS) {
  return ascsim_isa::store_accumulator<STPhase::Unspecified, Atomic, Relu>(ASCSIM_CALL, global, tile, scales);
}

#undef ASCSIM_OPTIONS

}  // namespace pto

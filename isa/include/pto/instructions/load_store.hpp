// Transfers between global memory and a core's buffers.
#pragma once

#include "ascsim/global_copy.hpp"
#include "pto/instructions/store_accumulator.hpp"

namespace ascsim::isa {

template <pto::STPhase Phase, pto::AtomicType Atomic, pto::ReluPreMode Relu, typename G, typename T>
pto::RecordEvent store(const Call& call, const G& global, const T& tile) {
  if constexpr (T::Loc == pto::TileType::Acc || Phase != pto::STPhase::Unspecified ||
                Relu != pto::ReluPreMode::NoRelu) {
    return store_accumulator<Phase, Atomic, Relu>(call, global, tile);
  } else {
    return store_plain<Atomic == pto::AtomicType::AtomicAdd>(call, global, tile);
  }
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

template <typename T, typename G, AtomicType Atomic = AtomicType::AtomicNone, STPhase Phase = STPhase::Unspecified>
void TSTORE_IMPL(G& global, T& tile, ASCSIM_SITE) {
  ascsim_isa::store<Phase, Atomic, ReluPreMode::NoRelu>({site}, global, tile);
}

}  // namespace pto

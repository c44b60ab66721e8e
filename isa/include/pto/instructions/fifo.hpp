// The four calls on a TPipe. Each takes a tile, which it moves, or a GlobalTensor, which it aims at the slot.
#pragma once

#include "ascsim/ring_transfer.hpp"

namespace ascsim::isa {

template <pto::TileSplitAxis Split, typename Ring>
void wait_for_space(Ring& ring, Site site) {
  if (ring.prod.getAllocateStatus() && Ring::shouldWaitFree(ring.prod.tileIndex)) {
    ring.prod.template allocate<Split>(site);
  }
}

template <pto::TileSplitAxis Split, typename Ring>
void return_space(Ring& ring, Site site) {
  if (ring.cons.getFreeStatus() && Ring::shouldNotifyFree(ring.cons.tileIndex - 1)) {
    ring.cons.template free<Split>(site);
  }
}

template <pto::TileSplitAxis Split, typename Ring, typename Write>
pto::RecordEvent push_entry(const Call& call, Ring& ring, Write write) {
  wait_for_events(call);
  wait_for_space<Split>(ring, call.site);
  write();
  ++ring.prod.tileIndex;
  if (ring.prod.getRecordStatus()) ring.prod.template record<Split>(call.site);
  return {call.site};
}

template <pto::TileSplitAxis Split, typename Ring, typename T>
pto::RecordEvent push_tile(const Call& call, Ring& ring, const T& tile, int64_t half_index) {
  return push_entry<Split>(call, ring, [&] { write_slot<Split>(call.site, ring, tile, static_cast<int>(half_index)); });
}

template <pto::TileSplitAxis Split, typename Ring, typename T>
pto::RecordEvent pop_tile(const Call& call, Ring& ring, T& tile, int64_t half_index) {
  wait_for_events(call);
  if (ring.cons.getWaitStatus()) ring.cons.template wait<Split>(call.site);
  read_slot<Split>(call.site, ring, tile, static_cast<int>(half_index));
  ++ring.cons.tileIndex;
  if (Ring::kThroughGm) return_space<Split>(ring, call.site);
  return {call.site};
}

}  // namespace ascsim::isa

namespace pto {

template <typename Ring, ascsim_isa::AnyGlobal G, TileSplitAxis Split>
RecordEvent TALLOC(Ring& ring, G& global, ASCSIM_EVENTS) {
  wait_for_events(ASCSIM_CALL);
  ascsim_isa::wait_for_space<Split>(ring, site);
  ascsim_isa::aim_at_slot<Split>(ring, ring.prod.tileIndex++, global);
  return {site};
}

template <typename Ring, ascsim_isa::AnyGlobal G, TileSplitAxis Split>
RecordEvent TPUSH(Ring& ring, G& /*global*/, ASCSIM_EVENTS) {
  wait_for_events(ASCSIM_CALL);
  ring.prod.template record<Split>(site);
  return {site};
}

template <typename Ring, ascsim_isa::AnyTile T, TileSplitAxis Split>
RecordEvent TPUSH(Ring& ring, T& tile, ASCSIM_EVENTS) {
  return ascsim_isa::push_tile<Split>(ASCSIM_CALL, ring, tile, get_subblockid());
}

template <typename Ring, ascsim_isa::AnyTile T, TileSplitAxis Split>
RecordEvent TPUSH(Ring& ring, T& tile, int32_t subblock, ASCSIM_EVENTS) {
  return ascsim_isa::push_tile<Split>(ASCSIM_CALL, ring, tile, subblock);
}

template <typename Ring, ascsim_isa::AnyTile T, typename Params>
RecordEvent TPUSH(Ring& ring, T& tile, ASCSIM_EVENTS) {
  return ascsim_isa::push_entry<TILE_NO_SPLIT>(ASCSIM_CALL, ring, [&] {
    constexpr auto kKind = ascsim_isa::scaling_of(Params::QuantPre);
    if constexpr (kKind == ascsim_isa::Scaling::None) {
      ascsim_isa::write_converted_slot<Params>(site, ring, tile);
    } else {
      ascsim_isa::write_converted_slot<Params>(site, ring, tile, ascsim_isa::LatchedScale<kKind>{});
    }
  });
}

template <typename Ring, ascsim_isa::AnyGlobal G, TileSplitAxis Split>
RecordEvent TPOP(Ring& ring, G& global, ASCSIM_EVENTS) {
  wait_for_events(ASCSIM_CALL);
  ring.cons.template wait<Split>(site);
  ascsim_isa::aim_at_slot<Split>(ring, ring.cons.tileIndex++, global);
  return {site};
}

template <typename Ring, ascsim_isa::AnyTile T, TileSplitAxis Split>
RecordEvent TPOP(Ring& ring, T& tile, ASCSIM_EVENTS) {
  return ascsim_isa::pop_tile<Split>(ASCSIM_CALL, ring, tile, get_subblockid());
}

template <typename Ring, ascsim_isa::AnyTile T, TileSplitAxis Split>
RecordEvent TPOP(Ring& ring, T& tile, int32_t subblock, ASCSIM_EVENTS) {
  return ascsim_isa::pop_tile<Split>(ASCSIM_CALL, ring, tile, subblock);
}

template <typename Ring, ascsim_isa::AnyGlobal G, TileSplitAxis Split>
RecordEvent TFREE(Ring& ring, G& /*global*/, ASCSIM_EVENTS) {
  wait_for_events(ASCSIM_CALL);
  ascsim_isa::return_space<Split>(ring, site);
  return {site};
}

// On A2/A3 the TPOP of a tile has already returned the space.
template <typename Ring, TileSplitAxis Split>
RecordEvent TFREE(Ring& ring, ASCSIM_EVENTS) {
  wait_for_events(ASCSIM_CALL);
  if (ascsim_isa::kTargetIsA5) ascsim_isa::return_space<Split>(ring, site);
  return {site};
}

}  // namespace pto

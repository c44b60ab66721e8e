// A5's TINTERLEAVE and TDEINTERLEAVE. Each takes a row of two tiles as one stream, and names the second of a pair
// first.
#pragma once

#include "ascsim/call.hpp"

namespace ascsim::isa {

struct Interleaving {
  TileOperand second_dst;
  TileOperand first_dst;
  TileOperand first_src;
  TileOperand second_src = {};
};

constexpr void check(Rules& rules, const Interleaving& call) {
  rules.require_plain(call.first_dst, call.second_dst, call.first_src, call.second_src);
  rules.require_elements(call.first_dst);
  rules.require_same_elements(call.first_dst, call.second_dst, call.first_src, call.second_src);
}

ASCSIM_INSTRUCTION(Interleaving, tinterleave, "TINTERLEAVE", 0, kUpTo32)
ASCSIM_INSTRUCTION(Interleaving, tdeinterleave, "TDEINTERLEAVE", 0, kUpTo32)

template <const Signature& Row, typename... Tiles>
pto::RecordEvent issue_interleaving(DefinitionOf<Interleaving> definition, const Call& call, const Tiles&... tiles) {
  ASCSIM_ENFORCE(Row, Interleaving{static_operand<Tiles>()...});
  return issue(definition, Interleaving{operand(tiles)...}, call);
}

}  // namespace ascsim::isa

namespace pto {

template <typename Dst, typename Src>
RecordEvent TINTERLEAVE(Dst& high, Dst& low, Src& odd, Src& even, ASCSIM_EVENTS) {
  using namespace ascsim_isa;
  return issue_interleaving<signatures::tinterleave>(ops::tinterleave, ASCSIM_CALL, high, low, even, odd);
}

template <typename Dst, typename Src>
RecordEvent TDEINTERLEAVE(Dst& odd, Dst& even, Src& high, Src& low, ASCSIM_EVENTS) {
  using namespace ascsim_isa;
  return issue_interleaving<signatures::tdeinterleave>(ops::tdeinterleave, ASCSIM_CALL, odd, even, low, high);
}

template <typename Dst, typename Src>
RecordEvent TDEINTERLEAVE(Dst& odd, Dst& even, Src& src, ASCSIM_EVENTS) {
  using namespace ascsim_isa;
  return issue_interleaving<signatures::tdeinterleave>(ops::tdeinterleave, ASCSIM_CALL, odd, even, src);
}

}  // namespace pto

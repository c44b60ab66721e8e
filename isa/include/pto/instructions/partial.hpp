// Vector instructions that combine two tiles where both are valid, and copy where only one is.
#pragma once

#include "pto/instructions/tiles_only.hpp"

namespace ascsim::isa {

struct Partial {
  TileOperand dst;
  TileOperand a;
  TileOperand b;
};

// The winner's index goes with it.
struct PartialSearch {
  TileOperand dst;
  TileOperand a;
  TileOperand b;
  TileOperand dst_indices;
  TileOperand a_indices;
  TileOperand b_indices;

  constexpr Partial values() const { return {dst, a, b}; }
  constexpr Partial indices() const { return {dst_indices, a_indices, b_indices}; }
};

constexpr void check(Rules& rules, const Partial& call) {
  rules.require_elements(call.a);
  rules.require_plain(call.dst, call.a, call.b);
  rules.require_same_elements(call.a, call.b, call.dst);
}

constexpr void check(Rules& rules, const PartialSearch& call) {
  check(rules, call.values());
  rules.require_plain(call.dst_indices, call.a_indices, call.b_indices);
  require_positions(rules, call.dst_indices, call.dst);
  rules.require_same_elements(call.dst_indices, call.a_indices, call.b_indices);
}

ASCSIM_INSTRUCTION(Partial, tpartadd, "TPARTADD", kCommon, kAll)
ASCSIM_INSTRUCTION(Partial, tpartmul, "TPARTMUL", kCommon, kUpTo32)
ASCSIM_INSTRUCTION(Partial, tpartmax, "TPARTMAX", kCommon, kAll)
ASCSIM_INSTRUCTION(Partial, tpartmin, "TPARTMIN", kCommon, kAll)
ASCSIM_INSTRUCTION(PartialSearch, tpartargmax, "TPARTARGMAX", kReals)
ASCSIM_INSTRUCTION(PartialSearch, tpartargmin, "TPARTARGMIN", kReals)

}  // namespace ascsim::isa

namespace pto {

#define ASCSIM_PARTIAL(NAME, id)                          \
  template <typename Dst, typename A, typename B>         \
  RecordEvent NAME(Dst& dst, A& a, B& b, ASCSIM_EVENTS) { \
    return ASCSIM_ON_TILES(id, dst, a, b);                \
  }

ASCSIM_PARTIAL(TPARTADD, tpartadd)
ASCSIM_PARTIAL(TPARTMUL, tpartmul)
ASCSIM_PARTIAL(TPARTMAX, tpartmax)
ASCSIM_PARTIAL(TPARTMIN, tpartmin)
#undef ASCSIM_PARTIAL

template <typename Dst, typename A, typename B, typename DstIndex, typename AIndex, typename BIndex>
RecordEvent TPARTARGMAX(Dst& dst, A& a, B& b, DstIndex& dst_index, AIndex& a_index, BIndex& b_index, ASCSIM_EVENTS) {
  return ASCSIM_ON_TILES(tpartargmax, dst, a, b, dst_index, a_index, b_index);
}

template <typename Dst, typename A, typename B, typename DstIndex, typename AIndex, typename BIndex>
RecordEvent TPARTARGMIN(Dst& dst, A& a, B& b, DstIndex& dst_index, AIndex& a_index, BIndex& b_index, ASCSIM_EVENTS) {
  return ASCSIM_ON_TILES(tpartargmin, dst, a, b, dst_index, a_index, b_index);
}

}  // namespace pto

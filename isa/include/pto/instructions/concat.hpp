// TCONCAT, which joins two tiles side by side.
#pragma once

#include "ascsim/call.hpp"

namespace ascsim::isa {

// Without lengths, each row takes the sources' valid widths. A length is stored as a number of elements times the size
// of the length's own type.
struct Concatenation {
  TileOperand dst;
  TileOperand a;
  TileOperand b;
  TileOperand a_lengths = {};
  TileOperand b_lengths = {};
  TileOperand joint_lengths = {};  // a result
};

constexpr void check(Rules& rules, const Concatenation& call) {
  rules.require_plain(call.dst, call.a, call.b);
  rules.require_elements(call.dst);
  rules.require_same_elements(call.dst, call.a, call.b);
  rules.require_unboxed(call.a_lengths, call.b_lengths, call.joint_lengths);
  rules.require(call.a_lengths.is_absent() || (types::set_of(call.a_lengths.type) & types::kIntegers) != 0,
                "needs lengths that are integers of up to 32 bits", call.a_lengths);
  rules.require_same_elements(call.a_lengths, call.b_lengths, call.joint_lengths);
}

ASCSIM_INSTRUCTION(Concatenation, tconcat, "TCONCAT", kUpTo32)

template <typename... Tiles>
pto::RecordEvent join_rows(const Call& call, const Tiles&... tiles) {
  ASCSIM_ENFORCE(signatures::tconcat, Concatenation{static_operand<Tiles>()...});
  return issue(ops::tconcat, {operand(tiles)...}, call);
}

}  // namespace ascsim::isa

namespace pto {

#define ASCSIM_CONCAT(NAME)                                                                                         \
  template <typename Dst, typename A, typename B>                                                                   \
  RecordEvent NAME(Dst& dst, A& a, B& b, ASCSIM_EVENTS) {                                                           \
    return join_rows(ASCSIM_CALL, dst, a, b);                                                                       \
  }                                                                                                                 \
  template <typename Dst, typename A, typename B, ascsim_isa::AnyTile ALengths, ascsim_isa::AnyTile BLengths>       \
  RecordEvent NAME(Dst& dst, A& a, B& b, ALengths& a_lengths, BLengths& b_lengths, ASCSIM_EVENTS) {                 \
    return join_rows(ASCSIM_CALL, dst, a, b, a_lengths, b_lengths);                                                 \
  }                                                                                                                 \
  template <typename Dst, typename A, typename B, typename Totals, typename ALengths, ascsim_isa::AnyTile BLengths> \
  RecordEvent NAME(Dst& dst, A& a, B& b, Totals& totals, ALengths& a_lengths, BLengths& b_lengths, ASCSIM_EVENTS) { \
    return join_rows(ASCSIM_CALL, dst, a, b, a_lengths, b_lengths, totals);                                         \
  }

ASCSIM_CONCAT(TCONCAT)
ASCSIM_CONCAT(TCONCAT_IMPL)
#undef ASCSIM_CONCAT

}  // namespace pto

// TCI, which writes a counting sequence.
#pragma once

#include "ascsim/call.hpp"
#include "pto/instructions/element_size.hpp"

namespace ascsim::isa {

// With tmp it runs on the vector unit, and otherwise on the scalar unit.
struct Sequence {
  TileOperand dst;
  TileOperand tmp = {};
  ScalarOperand scalar = {};  // the first element
  bool descends = false;
};

constexpr void check(Rules& rules, const Sequence& call) {
  rules.require_plain(call.dst);
  rules.require(call.dst.rows == 1, "writes a tile of one row", call.dst);
  rules.require_elements(call.dst);
  if (rules.on_a5() || call.tmp.is_absent()) return;
  rules.require_elements(call.dst, {types::kCommon});
  rules.require_vec(call.tmp);
  rules.require(element_size(call.tmp) == 4, "on A2/A3 needs a tmp tile of 32-bit elements", call.tmp);
}

ASCSIM_INSTRUCTION(Sequence, tci, "TCI", kInt16 | kInt32 | kReals | kBF16, kInt16 | kInt32)

template <typename Dst, typename T, typename... Tmp>
pto::RecordEvent issue_sequence(const Call& call, bool descends, const Dst& dst, T start, const Tmp&... tmp) {
  static_assert(OneOf<T, typename Dst::DType>, "the start of TCI must have the tile's element type");
  ASCSIM_ENFORCE(signatures::tci, Sequence{static_operand<Dst>(), static_operand<Tmp>()...});
  return issue(ops::tci, {operand(dst), TileOperand(operand(tmp)...), scalar_operand(start), descends}, call);
}

}  // namespace ascsim::isa

namespace pto {

template <typename Dst, typename T, int Descending>
RecordEvent TCI(Dst& dst, T start, ASCSIM_EVENTS) {
  return issue_sequence(ASCSIM_CALL, Descending != 0, dst, start);
}

template <typename Dst, typename Tmp, typename T, int Descending>
RecordEvent TCI(Dst& dst, T start, Tmp& tmp, ASCSIM_EVENTS) {
  return issue_sequence(ASCSIM_CALL, Descending != 0, dst, start, tmp);
}

}  // namespace pto

// Comparisons, which write a mask of one bit per element, and the selections that read it. A mask's row has element 0
// in the lowest bit of its first byte.
#pragma once

#include "ascsim/call.hpp"
#include "pto/common/pto_tile.hpp"

namespace ascsim::isa {

// Over the valid part of a, with b, with the first element of `holder`, or with the scalar.
struct Comparison {
  TileOperand mask;
  TileOperand a;
  TileOperand b = {};
  TileOperand holder = {};
  ScalarOperand scalar = {};
  pto::CmpMode mode = pto::CmpMode::EQ;
};

constexpr void check(Rules& rules, const Comparison& call) {
  rules.require_plain(call.mask, call.a, call.b);
  rules.require_vec(call.holder);
  rules.require_elements(call.a);
  rules.require_same_elements(call.a, call.b, call.holder);
}

// Takes a where the bit is set, and else b or the scalar.
struct MaskedChoice {
  TileOperand dst;
  TileOperand mask;
  TileOperand a;
  TileOperand tmp;
  TileOperand b = {};
  ScalarOperand scalar = {};
};

constexpr void check(Rules& rules, const MaskedChoice& call) {
  rules.require_plain(call.dst, call.mask, call.a, call.b);
  rules.require_vec(call.tmp);
  rules.require_elements(call.dst);
  rules.require_same_elements(call.dst, call.a, call.b);
  if (call.b.is_absent()) return;
  for (const TileOperand sources[] = {call.a, call.b}; const TileOperand& source : sources)
    rules.require(source.rows == call.dst.rows && source.cols == call.dst.cols, "needs sources of the result's shape",
                  source);
}

ASCSIM_INSTRUCTION(Comparison, tcmp, "TCMP", kReals | kOf<int32_t>, kAll)
ASCSIM_INSTRUCTION(Comparison, tcmps, "TCMPS", kCommon | kInt16, kAll)
ASCSIM_INSTRUCTION(MaskedChoice, tsel, "TSEL", kUpTo32 & ~kInt8, kAny)
ASCSIM_INSTRUCTION(MaskedChoice, tsels, "TSELS", kUpTo32 & ~kInt8, kAll & ~kBF16)

}  // namespace ascsim::isa

namespace pto {

template <typename Mask, typename A, typename B>
RecordEvent TCMP(Mask& mask, A& a, B& b, CmpMode mode, ASCSIM_EVENTS) {
  using namespace ascsim_isa;
  ASCSIM_ENFORCE(signatures::tcmp, Comparison{static_operand<Mask>(), static_operand<A>(), static_operand<B>()});
  return issue(ops::tcmp, {.mask = operand(mask), .a = operand(a), .b = operand(b), .mode = mode}, ASCSIM_CALL);
}

template <typename Mask, typename A>
RecordEvent TCMPS(Mask& mask, A& a, typename A::DType scalar, CmpMode mode, ASCSIM_EVENTS) {
  using namespace ascsim_isa;
  ASCSIM_ENFORCE(signatures::tcmps, Comparison{static_operand<Mask>(), static_operand<A>()});
  return issue(ops::tcmps, {.mask = operand(mask), .a = operand(a), .scalar = scalar_operand(scalar), .mode = mode},
               ASCSIM_CALL);
}

template <typename Mask, typename A, ascsim_isa::AnyTile Holder>
RecordEvent TCMPS(Mask& mask, A& a, Holder& holder, CmpMode mode, ASCSIM_EVENTS) {
  using namespace ascsim_isa;
  ASCSIM_ENFORCE(signatures::tcmps,
                 Comparison{static_operand<Mask>(), static_operand<A>(), {}, static_operand<Holder>()});
  return issue(ops::tcmps, {.mask = operand(mask), .a = operand(a), .holder = operand(holder), .mode = mode},
               ASCSIM_CALL);
}

template <typename Dst, typename Mask, typename Tmp>
RecordEvent TSEL(Dst& dst, Mask& mask, Dst& a, Dst& b, Tmp& tmp, ASCSIM_EVENTS) {
  using namespace ascsim_isa;
  constexpr TileOperand kEach = static_operand<Dst>();
  ASCSIM_ENFORCE(signatures::tsel, MaskedChoice{kEach, static_operand<Mask>(), kEach, static_operand<Tmp>(), kEach});
  return issue(ops::tsel, {operand(dst), operand(mask), operand(a), operand(tmp), operand(b)}, ASCSIM_CALL);
}

template <typename Dst, typename Mask, typename A, typename Tmp>
RecordEvent TSELS(Dst& dst, Mask& mask, A& a, Tmp& tmp, typename A::DType scalar, ASCSIM_EVENTS) {
  using namespace ascsim_isa;
  ASCSIM_ENFORCE(signatures::tsels, MaskedChoice{static_operand<Dst>(), static_operand<Mask>(), static_operand<A>(),
                                                 static_operand<Tmp>()});
  return issue(ops::tsels, {operand(dst), operand(mask), operand(a), operand(tmp), {}, scalar_operand(scalar)},
               ASCSIM_CALL);
}

}  // namespace pto

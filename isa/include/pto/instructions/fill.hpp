// Instructions that write constants: a whole tile, its padding, or a triangle.
#pragma once

#include "ascsim/call.hpp"
#include "pto/instructions/element_size.hpp"

namespace ascsim::isa {

struct TileFill {
  TileOperand dst;
  ScalarOperand scalar = {};
};

constexpr void check(Rules& rules, const TileFill& call) {
  rules.require(call.dst.space == Space::Ub || call.dst.space == Space::L1, "fills a Vec or a Mat tile", call.dst);
  rules.require_elements(call.dst);
  if (call.dst.space == Space::Ub && element_size(call.dst) == 8) rules.require_plain(call.dst);
}

ASCSIM_INSTRUCTION(TileFill, texpands, "TEXPANDS", kUpTo32, kAll)

// A ConvTile counts as one row.
template <typename T>
constexpr TileFill static_fill() {
  if constexpr (AnyTile<T>) {
    return {static_operand<T>()};
  } else {
    return {{.space = space_of(T::Loc), .type = dtype_of<typename T::DType>(), .rows = 1}};
  }
}

struct TilePadding {
  TileOperand dst;
  TileOperand src;
  pto::TFillPadMode mode = pto::TFillPadMode::Normal;
  bool has_one_pad_value = false;  // both types name the same
};

constexpr void check(Rules& rules, const TilePadding& call) {
  const TileOperand &dst = call.dst, &src = call.src;
  rules.require_elements(dst);
  if (dst.space == Space::L1 && call.mode == pto::TFillPadMode::Normal) {
    rules.require(dst.layout == Layout::Nz, "pads a Mat tile in NZ", dst);
    rules.require(dst.pad_bits == 0, "pads a Mat tile with zeros only", dst);
    return;
  }
  rules.require_plain(dst, src);
  rules.require(element_size(dst) == element_size(src), "needs elements of one size", src);
  rules.require(dst.has_pad, "needs a result with a pad value", dst);
  if (call.mode == pto::TFillPadMode::Expand) {
    rules.require(dst.rows >= src.rows && dst.cols >= src.cols, "needs a result at least as large as its source", dst);
  } else {
    rules.require(dst.rows == src.rows && dst.cols == src.cols, "needs tiles of one shape, unlike TFILLPAD_EXPAND",
                  dst);
  }
}

ASCSIM_INSTRUCTION(TilePadding, tfillpad, "TFILLPAD", kAny & ~kInt64)
ASCSIM_INSTRUCTION(TilePadding, tfillpad_expand, "TFILLPAD_EXPAND", kAny & ~kInt64)
ASCSIM_INSTRUCTION(TilePadding, tfillpad_inplace, "TFILLPAD_INPLACE", kAny & ~kInt64)

// Ones on and below, or on and above, the diagonal that starts in that column, and zeros elsewhere.
struct Triangle {
  TileOperand dst;
  int32_t diagonal = 0;
  int32_t is_upper = 0;
};

constexpr void check(Rules& rules, const Triangle& call) {
  rules.require_plain(call.dst);
  rules.require_elements(call.dst);
  rules.require(rules.on_a5() || call.is_upper == 0 || call.is_upper == 1,
                "takes 0 for the lower triangle and 1 for the upper", call.dst);
}

ASCSIM_INSTRUCTION(Triangle, ttri, "TTRI", kReals | kInt16 | kInt32, kAll)

// For a vector core PTO compiles the padding of a Mat tile to nothing, so mixed kernels call it without a guard.
inline pto::RecordEvent issue_padding_of_l1(const TileOperand& tile, const Call& call) {
  if (core_registers.core_kind == CoreKind::Cube) return issue(ops::tfillpad, {tile, {}}, call);
  wait_for_events(call);
  return {call.site};
}

template <const Signature& Row, pto::TFillPadMode Mode, typename Dst, typename Src>
pto::RecordEvent issue_padding(DefinitionOf<TilePadding> definition, const Call& call, const Dst& dst, const Src& src) {
  ASCSIM_ENFORCE(Row, TilePadding{static_operand<Dst>(), static_operand<Src>(), Mode});
  return issue(definition, {operand(dst), operand(src), Mode, pto::PadValue{Dst::PadVal} == pto::PadValue{Src::PadVal}},
               call);
}

}  // namespace ascsim::isa

namespace pto {

template <typename Dst>
RecordEvent TEXPANDS(Dst& dst, typename Dst::DType scalar, ASCSIM_EVENTS) {
  using namespace ascsim_isa;
  ASCSIM_ENFORCE(signatures::texpands, static_fill<Dst>());
  return issue(ops::texpands, {operand(dst), scalar_operand(scalar)}, ASCSIM_CALL);
}

template <ascsim_isa::AnyTile T, PadValue Ignored = PadValue::Zero>
  requires(T::Loc == TileType::Mat)
RecordEvent TFILLPAD(T& dst, T& /*src*/, ASCSIM_EVENTS) {
  using namespace ascsim_isa;
  ASCSIM_ENFORCE(signatures::tfillpad, TilePadding{static_operand<T>(), {}});
  return issue_padding_of_l1(operand(dst), ASCSIM_CALL);
}

template <typename Dst, typename Src>
RecordEvent TFILLPAD_INPLACE(Dst& dst, Src& src, ASCSIM_EVENTS) {
  using namespace ascsim_isa;
  return issue_padding<signatures::tfillpad_inplace, TFillPadMode::InPlace>(ops::tfillpad_inplace, ASCSIM_CALL, dst,
                                                                            src);
}

template <typename Dst, typename Src>
RecordEvent TFILLPAD_EXPAND(Dst& dst, Src& src, ASCSIM_EVENTS) {
  using namespace ascsim_isa;
  return issue_padding<signatures::tfillpad_expand, TFillPadMode::Expand>(ops::tfillpad_expand, ASCSIM_CALL, dst, src);
}

template <TFillPadMode Mode = TFillPadMode::Normal, ascsim_isa::AnyTile Dst, ascsim_isa::AnyTile Src>
  requires(Dst::Loc != TileType::Mat)
RecordEvent TFILLPAD(Dst& dst, Src& src, ASCSIM_EVENTS) {
  using namespace ascsim_isa;
  if constexpr (Mode == TFillPadMode::InPlace) {
    return TFILLPAD_INPLACE(dst, src, e0, e1, e2, e3, e4, e5, e6, e7, site);
  } else if constexpr (Mode == TFillPadMode::Expand) {
    return TFILLPAD_EXPAND(dst, src, e0, e1, e2, e3, e4, e5, e6, e7, site);
  } else {
    return issue_padding<signatures::tfillpad, Mode>(ops::tfillpad, ASCSIM_CALL, dst, src);
  }
}

template <typename Dst, int IsUpper>
RecordEvent TTRI(Dst& dst, int diagonal, ASCSIM_EVENTS) {
  using namespace ascsim_isa;
  ASCSIM_ENFORCE(signatures::ttri, Triangle{static_operand<Dst>(), 0, IsUpper});
  return issue(ops::ttri, {operand(dst), diagonal, IsUpper}, ASCSIM_CALL);
}

}  // namespace pto

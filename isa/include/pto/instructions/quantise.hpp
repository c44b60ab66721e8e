// Between reals and scaled integers, in UB.
#pragma once

#include "ascsim/call.hpp"

namespace ascsim::isa {

// dst = src * scales + offsets, with one factor of each kind for each row.
struct RowQuantisation {
  TileOperand dst;
  TileOperand src;
  TileOperand scales;
  TileOperand offsets = {};
  TileOperand tmp = {};
  bool is_asymmetric = false;
};

constexpr void check(Rules& rules, const RowQuantisation& call) {
  rules.require(rules.on_a5() || !call.tmp.is_absent(), "on A2/A3 needs a tmp tile", call.dst);
  rules.require_plain(call.dst, call.src);
  rules.require_unboxed(call.scales, call.offsets);
  rules.require_vec(call.tmp);
  rules.require_elements(call.src);
  rules.require_same_elements(call.src, call.scales, call.offsets);
  rules.require(call.dst.type == (call.is_asymmetric ? DType::U8 : DType::I8),
                "writes int8_t for INT8_SYM and uint8_t for INT8_ASYM", call.dst);
}

ASCSIM_INSTRUCTION(RowQuantisation, tquant, "TQUANT", kF32)

// dst = (src - offsets) * scales.
struct RowDequantisation {
  TileOperand dst;
  TileOperand src;
  TileOperand scales;
  TileOperand offsets;
};

constexpr void check(Rules& rules, const RowDequantisation& call) {
  rules.require_plain(call.dst, call.src);
  rules.require_unboxed(call.scales, call.offsets);
  rules.require_elements(call.src);
  rules.require(call.dst.type == DType::F32, "writes float", call.dst);
  rules.require_same_elements(call.dst, call.scales, call.offsets);
}

ASCSIM_INSTRUCTION(RowDequantisation, tdequant, "TDEQUANT", kOf<int8_t, int16_t>)

// dst = max((a + b) * scalar, 0), where the scalar is a float.
struct DequantisedSum {
  TileOperand dst;
  TileOperand a;
  TileOperand b;
  TileOperand tmp;
  ScalarOperand scalar = {};
};

constexpr void check(Rules& rules, const DequantisedSum& call) {
  rules.require_plain(call.dst, call.a, call.b);
  rules.require_elements(call.a);
  rules.require_same_elements(call.a, call.b);
  rules.require(call.dst.type == DType::F16, "writes half", call.dst);
  if (rules.on_a5()) return;
  rules.require_plain(call.tmp);
  rules.require_same_elements(call.a, call.tmp);
}

ASCSIM_INSTRUCTION(DequantisedSum, tadddeqrelu, "TADDDEQRELU", kOf<int32_t>)

template <auto Kind, typename Dst, typename Src, typename Factors, typename... Tmp>
pto::RecordEvent issue_quantisation(const Call& call, const Dst& dst, const Src& src, const Factors& scales,
                                    const Factors* offsets, const Tmp&... tmp) {
  constexpr bool kIsAsymmetric = Kind == pto::QuantType::INT8_ASYM;
  static_assert(kIsAsymmetric || Kind == pto::QuantType::INT8_SYM,
                "the MX forms of TQUANT take pointers to three tiles: exponents, maxima and factors");
  ASCSIM_ENFORCE(signatures::tquant, RowQuantisation{static_operand<Dst>(),
                                                     static_operand<Src>(),
                                                     static_operand<Factors>(),
                                                     {},
                                                     TileOperand(static_operand<Tmp>()...),
                                                     kIsAsymmetric});
  const TileOperand shifts = kIsAsymmetric && offsets != nullptr ? operand(*offsets) : TileOperand{};
  return issue(ops::tquant,
               {operand(dst), operand(src), operand(scales), shifts, TileOperand(operand(tmp)...), kIsAsymmetric},
               call);
}

}  // namespace ascsim::isa

namespace pto {

template <auto Kind, typename Dst, typename Src, ascsim_isa::AnyTile Factors>
RecordEvent TQUANT(Dst& dst, Src& src, Factors& scale, Factors* offset = nullptr, ASCSIM_EVENTS) {
  return ascsim_isa::issue_quantisation<Kind>(ASCSIM_CALL, dst, src, scale, offset);
}

template <auto Kind, typename Dst, typename Src, ascsim_isa::AnyTile Factors, ascsim_isa::AnyTile Tmp>
RecordEvent TQUANT(Dst& dst, Src& src, Factors& scale, Tmp& tmp, Factors* offset = nullptr, ASCSIM_EVENTS) {
  return ascsim_isa::issue_quantisation<Kind>(ASCSIM_CALL, dst, src, scale, offset, tmp);
}

template <typename Dst, typename Src, typename Factors>
RecordEvent TDEQUANT(Dst& dst, Src& src, Factors& scale, Factors& offset, ASCSIM_EVENTS) {
  using namespace ascsim_isa;
  ASCSIM_ENFORCE(signatures::tdequant, RowDequantisation{static_operand<Dst>(), static_operand<Src>(),
                                                         static_operand<Factors>(), static_operand<Factors>()});
  return issue(ops::tdequant, {operand(dst), operand(src), operand(scale), operand(offset)}, ASCSIM_CALL);
}

template <typename Dst, typename A, typename B, typename Tmp>
RecordEvent TADDDEQRELU(Dst& dst, A& a, B& b, float scale, Tmp& tmp, ASCSIM_EVENTS) {
  using namespace ascsim_isa;
  ASCSIM_ENFORCE(signatures::tadddeqrelu, DequantisedSum{static_operand<Dst>(), static_operand<A>(),
                                                         static_operand<B>(), static_operand<Tmp>()});
  return issue(ops::tadddeqrelu, {operand(dst), operand(a), operand(b), operand(tmp), scalar_operand(scale)},
               ASCSIM_CALL);
}

}  // namespace pto

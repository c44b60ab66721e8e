// Elementwise quotients, remainders and powers.
#pragma once

#include "pto/instructions/elementwise.hpp"

namespace ascsim::isa {

namespace types {
inline constexpr Set kDividedOnA5 = kReals | kInt16 | kInt32 | kInt64;
}

struct Power : Composite {};

constexpr void check(Rules& rules, const Power& call) {
  check(rules, Composite(call));
  if (!rules.on_a5()) return;
  const types::Set type = types::set_of(call.dst.type);
  rules.require(!call.is_precise || (type & types::kIntegers) == 0, "on A5 has no HIGH_PRECISION for integers");
  rules.require(call.is_precise || type != types::kBF16, "on A5 takes bfloat16_t only with HIGH_PRECISION");
}

ASCSIM_INSTRUCTION(Elementwise, tdiv, "TDIV", kReals, kDividedOnA5)
ASCSIM_INSTRUCTION(TileAndScalar, tdivs, "TDIVS", kCommon, kDividedOnA5)
ASCSIM_INSTRUCTION(TileAndScalar, trecip, "TRECIP", kCommon, kDividedOnA5)
ASCSIM_INSTRUCTION(Composite, trsqrt, "TRSQRT", kReals)
ASCSIM_INSTRUCTION(Composite, trem, "TREM", kF32 | kOf<int32_t>, kDividedOnA5)
ASCSIM_INSTRUCTION(Composite, trems, "TREMS", kF32 | kOf<int32_t>, kDividedOnA5)
ASCSIM_INSTRUCTION(Elementwise, tfmod, "TFMOD", kF32, kDividedOnA5 & ~kInt64)
ASCSIM_INSTRUCTION(Composite, tfmods, "TFMODS", kF32, kDividedOnA5 & ~kInt64)
ASCSIM_INSTRUCTION(Power, tpow, "TPOW", kF32 | kIntegers, kUpTo32)
ASCSIM_INSTRUCTION(Power, tpows, "TPOWS", kF32 | kIntegers, kUpTo32)

}  // namespace ascsim::isa

namespace pto {

template <auto Precision = DivAlgorithm::DEFAULT, typename Dst, typename A, typename B>
RecordEvent TDIV(Dst& dst, A& a, B& b, ASCSIM_EVENTS) {
  ASCSIM_ELEMENTWISE(tdiv, Precision, {}, dst, a, b);
}

template <auto Precision = DivAlgorithm::DEFAULT, typename Dst, ascsim_isa::AnyTile A>
RecordEvent TDIVS(Dst& dst, A& a, typename A::DType scalar, ASCSIM_EVENTS) {
  ASCSIM_ELEMENTWISE(tdivs, Precision, ascsim_isa::scalar_operand(scalar), dst, a);
}

template <auto Precision = DivAlgorithm::DEFAULT, typename Dst, ascsim_isa::AnyTile A>
RecordEvent TDIVS(Dst& dst, typename Dst::DType scalar, A& a, ASCSIM_EVENTS) {
  namespace isa = ascsim_isa;
  ASCSIM_ENFORCE(isa::signatures::tdivs, isa::TileAndScalar{isa::static_operand<Dst>(), isa::static_operand<A>()});
  return issue(isa::ops::tdivs, {isa::operand(dst), isa::operand(a), isa::scalar_operand(scalar), true}, ASCSIM_CALL);
}

template <auto Precision = RecipAlgorithm::DEFAULT, typename Dst, typename A>
RecordEvent TRECIP(Dst& dst, A& a, ASCSIM_EVENTS) {
  ASCSIM_ELEMENTWISE(trecip, Precision, {}, dst, a);
}

template <auto Precision = RsqrtAlgorithm::DEFAULT, typename Dst, typename A>
RecordEvent TRSQRT(Dst& dst, A& a, ASCSIM_EVENTS) {
  ASCSIM_ELEMENTWISE(trsqrt, Precision, {}, dst, a);
}

template <auto Precision = RsqrtAlgorithm::DEFAULT, typename Dst, typename A, ascsim_isa::AnyTile Tmp>
RecordEvent TRSQRT(Dst& dst, A& a, Tmp& tmp, ASCSIM_EVENTS) {
  ASCSIM_ELEMENTWISE(trsqrt, Precision, {}, dst, a, tmp);
}

template <auto Precision = RemAlgorithm::DEFAULT, typename Dst, typename A, typename B, typename Tmp>
RecordEvent TREM(Dst& dst, A& a, B& b, Tmp& tmp, ASCSIM_EVENTS) {
  ASCSIM_ELEMENTWISE(trem, Precision, {}, dst, a, tmp, b);
}

template <auto Precision = RemSAlgorithm::DEFAULT, typename Dst, typename A, typename Tmp>
RecordEvent TREMS(Dst& dst, A& a, typename A::DType scalar, Tmp& tmp, ASCSIM_EVENTS) {
  ASCSIM_ELEMENTWISE(trems, Precision, ascsim_isa::scalar_operand(scalar), dst, a, tmp);
}

template <auto Precision = FmodAlgorithm::DEFAULT, typename Dst, typename A, typename B>
RecordEvent TFMOD(Dst& dst, A& a, B& b, ASCSIM_EVENTS) {
  ASCSIM_ELEMENTWISE(tfmod, Precision, {}, dst, a, b);
}

template <auto Precision = FmodSAlgorithm::DEFAULT, typename Dst, typename A>
RecordEvent TFMODS(Dst& dst, A& a, typename A::DType scalar, ASCSIM_EVENTS) {
  ASCSIM_ELEMENTWISE(tfmods, Precision, ascsim_isa::scalar_operand(scalar), dst, a);
}

template <auto Precision = PowAlgorithm::DEFAULT, typename Dst, typename A, typename B, typename Tmp>
RecordEvent TPOW(Dst& dst, A& base, B& exponent, Tmp& tmp, ASCSIM_EVENTS) {
  ASCSIM_ELEMENTWISE(tpow, Precision, {}, dst, base, tmp, exponent);
}

template <auto Precision = PowAlgorithm::DEFAULT, typename Dst, typename A, typename Tmp>
RecordEvent TPOWS(Dst& dst, A& base, typename Dst::DType exponent, Tmp& tmp, ASCSIM_EVENTS) {
  ASCSIM_ELEMENTWISE(tpows, Precision, ascsim_isa::scalar_operand(exponent), dst, base, tmp);
}

}  // namespace pto

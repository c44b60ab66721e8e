// Elementwise quotients, remainders and powers.
#pragma once

#include "pto/instructions/elementwise.hpp"

namespace ascsim::isa::types {

inline constexpr Set kDividedOnA5 = kReals | kInt16 | kInt32 | kInt64;

// A5's precise power is a routine for reals alone.
template <auto Precision>
inline constexpr Set kRaisedOnA5 = kReals | (precision_of(Precision).precise ? kBF16 : kIntegers);

}  // namespace ascsim::isa::types

namespace pto {

template <auto Precision = DivAlgorithm::DEFAULT, typename Dst, typename A, typename B>
RecordEvent TDIV(Dst& dst, A& a, B& b, ASCSIM_EVENTS) {
  ASCSIM_REQUIRE_TYPES(TDIV, kReals, kDividedOnA5, A, B);
  return elementwise(ascsim_isa::ops::tdiv, ASCSIM_CALL, {}, dst, a, b);
}

template <auto Precision = DivAlgorithm::DEFAULT, typename Dst, ascsim_isa::AnyTile A>
RecordEvent TDIVS(Dst& dst, A& a, typename A::DType scalar, ASCSIM_EVENTS) {
  ASCSIM_REQUIRE_TYPES(TDIVS, kCommon, kDividedOnA5, A);
  return elementwise(ascsim_isa::ops::tdivs, ASCSIM_CALL, {ascsim_isa::bits_of(scalar)}, dst, a);
}

template <auto Precision = DivAlgorithm::DEFAULT, typename Dst, ascsim_isa::AnyTile A>
RecordEvent TDIVS(Dst& dst, typename Dst::DType scalar, A& a, ASCSIM_EVENTS) {
  ASCSIM_REQUIRE_TYPES(TDIVS, kCommon, kDividedOnA5, A);
  return elementwise(ascsim_isa::ops::tdivs, ASCSIM_CALL, {ascsim_isa::bits_of(scalar), {}, {.scalar_first = true}},
                     dst, a);
}

template <auto Precision = RecipAlgorithm::DEFAULT, typename Dst, typename A>
RecordEvent TRECIP(Dst& dst, A& a, ASCSIM_EVENTS) {
  ASCSIM_REQUIRE_TYPES(TRECIP, kCommon, kDividedOnA5, A);
  const typename Dst::DType one = 1;
  return elementwise(ascsim_isa::ops::trecip, ASCSIM_CALL, {ascsim_isa::bits_of(one), {}, {.scalar_first = true}}, dst,
                     a);
}

template <auto Precision = RemAlgorithm::DEFAULT, typename Dst, typename A, typename B, typename Tmp>
RecordEvent TREM(Dst& dst, A& a, B& b, Tmp& tmp, ASCSIM_EVENTS) {
  ASCSIM_REQUIRE_TYPES(TREM, kF32 | kOf<int32_t>, kDividedOnA5, A, B);
  return elementwise(ascsim_isa::ops::trem, ASCSIM_CALL,
                     {0, ascsim_isa::operand(tmp), ascsim_isa::precision_of(Precision)}, dst, a, b);
}

template <auto Precision = RemSAlgorithm::DEFAULT, typename Dst, typename A, typename Tmp>
RecordEvent TREMS(Dst& dst, A& a, typename A::DType scalar, Tmp& tmp, ASCSIM_EVENTS) {
  ASCSIM_REQUIRE_TYPES(TREMS, kF32 | kOf<int32_t>, kDividedOnA5, A);
  return elementwise(ascsim_isa::ops::trems, ASCSIM_CALL,
                     {ascsim_isa::bits_of(scalar), ascsim_isa::operand(tmp), ascsim_isa::precision_of(Precision)}, dst,
                     a);
}

template <auto Precision = FmodAlgorithm::DEFAULT, typename Dst, typename A, typename B>
RecordEvent TFMOD(Dst& dst, A& a, B& b, ASCSIM_EVENTS) {
  ASCSIM_REQUIRE_TYPES(TFMOD, kF32, kDividedOnA5 & ~kInt64, A, B);
  return elementwise(ascsim_isa::ops::tfmod, ASCSIM_CALL, {.settings = ascsim_isa::precision_of(Precision)}, dst, a, b);
}

template <auto Precision = FmodSAlgorithm::DEFAULT, typename Dst, typename A>
RecordEvent TFMODS(Dst& dst, A& a, typename A::DType scalar, ASCSIM_EVENTS) {
  ASCSIM_REQUIRE_TYPES(TFMODS, kF32, kDividedOnA5 & ~kInt64, A);
  return elementwise(ascsim_isa::ops::tfmods, ASCSIM_CALL,
                     {ascsim_isa::bits_of(scalar), {}, ascsim_isa::precision_of(Precision)}, dst, a);
}

template <auto Precision = PowAlgorithm::DEFAULT, typename Dst, typename A, typename B, typename Tmp>
RecordEvent TPOW(Dst& dst, A& base, B& exponent, Tmp& tmp, ASCSIM_EVENTS) {
  ASCSIM_REQUIRE_TYPES(TPOW, kF32 | kIntegers, kRaisedOnA5<Precision>, A, B);
  return elementwise(ascsim_isa::ops::tpow, ASCSIM_CALL, {.tmp = ascsim_isa::operand(tmp)}, dst, base, exponent);
}

template <auto Precision = PowAlgorithm::DEFAULT, typename Dst, typename A, typename Tmp>
RecordEvent TPOWS(Dst& dst, A& base, typename Dst::DType exponent, Tmp& tmp, ASCSIM_EVENTS) {
  ASCSIM_REQUIRE_TYPES(TPOWS, kF32 | kIntegers, kRaisedOnA5<Precision>, A);
  return elementwise(ascsim_isa::ops::tpows, ASCSIM_CALL, {ascsim_isa::bits_of(exponent), ascsim_isa::operand(tmp)},
                     dst, base);
}

}  // namespace pto

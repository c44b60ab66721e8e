// Vector instructions that combine two tiles where both are valid, and copy where only one is.
#pragma once

#include "pto/instructions/reduction_types.hpp"

namespace ascsim::isa {

namespace ops {
extern const Definition tpartadd, tpartmul, tpartmax, tpartmin, tpartargmax, tpartargmin;
}  // namespace ops

template <typename Dst, typename A, typename B, typename... Indices>
pto::RecordEvent combine_overlap(const Definition& definition, const Call& call, const Dst& dst, const A& a, const B& b,
                                 const Indices&... indices) {
  using T = typename Dst::DType;
  static_assert(PlainVectors<Dst, A, B, Indices...>, "this instruction takes row-major Vec tiles");
  static_assert(SameElements<Dst, A, B>, "the tiles must have one element type");
  static_assert(Summable<T>, "this chip's vector unit lacks that element type");
  if constexpr (sizeof...(Indices) > 0) {
    static_assert(OneOf<T, half, float>, "TPARTARGMAX and TPARTARGMIN compare half or float");
    static_assert(have_same_elements<Indices...>() && (PositionOf<typename Indices::DType, T> && ...),
                  "the indices must have one integer type, of 32 bits or as wide as the values");
  }
  return issue(definition, {.tiles = {operand(dst), operand(a), operand(b), operand(indices)...}}, call);
}

}  // namespace ascsim::isa

namespace pto {

template <typename Dst, typename A, typename B>
RecordEvent TPARTADD(Dst& dst, A& a, B& b, ASCSIM_EVENTS) {
  return combine_overlap(ascsim_isa::ops::tpartadd, ASCSIM_CALL, dst, a, b);
}

template <typename Dst, typename A, typename B>
RecordEvent TPARTMUL(Dst& dst, A& a, B& b, ASCSIM_EVENTS) {
  static_assert(sizeof(typename Dst::DType) <= 4, "TPARTMUL has no 64-bit form");
  return combine_overlap(ascsim_isa::ops::tpartmul, ASCSIM_CALL, dst, a, b);
}

template <typename Dst, typename A, typename B>
RecordEvent TPARTMAX(Dst& dst, A& a, B& b, ASCSIM_EVENTS) {
  return combine_overlap(ascsim_isa::ops::tpartmax, ASCSIM_CALL, dst, a, b);
}

template <typename Dst, typename A, typename B>
RecordEvent TPARTMIN(Dst& dst, A& a, B& b, ASCSIM_EVENTS) {
  return combine_overlap(ascsim_isa::ops::tpartmin, ASCSIM_CALL, dst, a, b);
}

template <typename Dst, typename A, typename B, typename DstIndex, typename AIndex, typename BIndex>
RecordEvent TPARTARGMAX(Dst& dst, A& a, B& b, DstIndex& dst_index, AIndex& a_index, BIndex& b_index, ASCSIM_EVENTS) {
  return combine_overlap(ascsim_isa::ops::tpartargmax, ASCSIM_CALL, dst, a, b, dst_index, a_index, b_index);
}

template <typename Dst, typename A, typename B, typename DstIndex, typename AIndex, typename BIndex>
RecordEvent TPARTARGMIN(Dst& dst, A& a, B& b, DstIndex& dst_index, AIndex& a_index, BIndex& b_index, ASCSIM_EVENTS) {
  return combine_overlap(ascsim_isa::ops::tpartargmin, ASCSIM_CALL, dst, a, b, dst_index, a_index, b_index);
}

}  // namespace pto

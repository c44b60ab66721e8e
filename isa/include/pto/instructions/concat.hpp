// TCONCAT, which joins two tiles side by side.
#pragma once

#include "pto/instructions/reduction_types.hpp"

namespace ascsim::isa {

namespace ops {
extern const Definition tconcat, tconcat_by_lengths;
}  // namespace ops

// The lengths are those of `a`, of `b` and of the result, as far as the form has them.
template <typename Dst, typename A, typename B, typename... Lengths>
pto::RecordEvent join_rows(const Call& call, const Dst& dst, const A& a, const B& b, const Lengths&... lengths) {
  using T = typename Dst::DType;
  static_assert(PlainVectors<Dst, A, B> && (UnboxedVector<Lengths> && ...), "TCONCAT joins row-major Vec tiles");
  static_assert(SameElements<Dst, A, B>, "the tiles must have one element type");
  static_assert(Real<T> || (std::is_integral_v<T> && sizeof(T) <= 4),
                "TCONCAT takes half, bfloat16_t, float or integers of up to 32 bits");
  if constexpr (sizeof...(Lengths) > 0) {
    static_assert(have_same_elements<Lengths...>() &&
                      ((std::is_integral_v<typename Lengths::DType> && sizeof(typename Lengths::DType) <= 4) && ...),
                  "the lengths of TCONCAT must have one integer type of up to 32 bits");
  }
  return issue(sizeof...(Lengths) == 0 ? ops::tconcat : ops::tconcat_by_lengths,
               {.tiles = {operand(dst), operand(a), operand(b), operand(lengths)...}}, call);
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

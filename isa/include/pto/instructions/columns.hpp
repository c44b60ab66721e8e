// Vector instructions that reduce each column to a value, or spread a value over its column.
#pragma once

#include "pto/instructions/reduction_types.hpp"

namespace ascsim::isa {

namespace ops {
extern const Definition tcolsum, tcolmax, tcolmin, tcolprod, tcolargmax, tcolargmin, tcolexpand, tcolexpandadd,
    tcolexpandsub, tcolexpandmul, tcolexpanddiv, tcolexpandmax, tcolexpandmin, tcolexpandexpdif;
}  // namespace ops

template <typename Dst, typename Src, typename... Tmp>
pto::RecordEvent reduce_columns(const Definition& definition, const Call& call, const Dst& dst, const Src& src,
                                const Tmp&... tmp) {
  static_assert(PlainVectors<Dst, Src, Tmp...>, "a column reduction takes row-major Vec tiles");
  static_assert(SameElements<Dst, Src>, "the tiles must have one element type");
  static_assert(Summable<typename Dst::DType>, "this chip's vector unit lacks that element type");
  return issue(definition, {.tiles = {operand(dst), operand(src), operand(tmp)...}}, call);
}

template <typename Positions, typename Src, typename Tmp, typename... Values>
pto::RecordEvent search_columns(const Definition& definition, const Call& call, const Positions& positions,
                                const Src& src, const Tmp& tmp, const Values&... values) {
  using T = typename Src::DType;
  using Position = typename Positions::DType;
  static_assert(PlainVectors<Positions, Src, Values...>, "a column reduction takes row-major Vec tiles");
  static_assert(SameElements<Src, Values...>, "the values must have the source's element type");
  static_assert(kTargetIsA5 ? Expandable<T> : OneOf<T, half, float, uint16_t, uint32_t>,
                "this chip cannot search columns of that element type");
  static_assert(PositionOf<Position, T> && sizeof(Position) == (sizeof...(Values) == 0 ? 4 : sizeof(T)),
                "positions are 32-bit integers or, beside values of 16 or 32 bits, integers as wide as those");
  return issue(definition, {.tiles = {operand(positions), operand(src), operand(tmp), operand(values)...}}, call);
}

template <typename Dst, typename Src>
pto::RecordEvent repeat_first_row(const Call& call, const Dst& dst, const Src& src) {
  static_assert(PlainVectors<Dst, Src> && SameElements<Dst, Src>,
                "TCOLEXPAND takes row-major Vec tiles of one element type");
  static_assert(Repeatable<typename Dst::DType>, "this chip's vector unit lacks that element type");
  return issue(ops::tcolexpand, {.tiles = {operand(dst), operand(src)}}, call);
}

template <bool TypeIsSupported, typename Dst, typename A, typename B>
pto::RecordEvent combine_columns(const Definition& definition, const Call& call, const Dst& dst, const A& a,
                                 const B& b) {
  static_assert(PlainVectors<Dst> && UnboxedVector<A> && UnboxedVector<B>,
                "this instruction takes Vec tiles without fractals, and writes a row-major one");
  static_assert(SameElements<Dst, A, B>, "the tiles must have one element type");
  static_assert(TypeIsSupported, "this chip lacks the instruction for that element type");
  return issue(definition, {.tiles = {operand(dst), operand(a), operand(b)}}, call);
}

}  // namespace ascsim::isa

namespace pto {

template <typename Dst, typename Src>
RecordEvent TCOLSUM(Dst& dst, Src& src, ASCSIM_EVENTS) {
  return reduce_columns(ascsim_isa::ops::tcolsum, ASCSIM_CALL, dst, src);
}

template <typename Dst, typename Src, ascsim_isa::AnyTile Tmp>
RecordEvent TCOLSUM(Dst& dst, Src& src, Tmp& tmp, bool as_tree, ASCSIM_EVENTS) {
  return as_tree ? reduce_columns(ascsim_isa::ops::tcolsum, ASCSIM_CALL, dst, src, tmp)
                 : reduce_columns(ascsim_isa::ops::tcolsum, ASCSIM_CALL, dst, src);
}

template <typename Dst, typename Src>
RecordEvent TCOLMAX(Dst& dst, Src& src, ASCSIM_EVENTS) {
  return reduce_columns(ascsim_isa::ops::tcolmax, ASCSIM_CALL, dst, src);
}

template <typename Dst, typename Src>
RecordEvent TCOLMIN(Dst& dst, Src& src, ASCSIM_EVENTS) {
  return reduce_columns(ascsim_isa::ops::tcolmin, ASCSIM_CALL, dst, src);
}

template <typename Dst, typename Src>
RecordEvent TCOLPROD(Dst& dst, Src& src, ASCSIM_EVENTS) {
  static_assert(ascsim_isa::Reducible<typename Dst::DType, bfloat16_t, uint16_t, uint32_t>,
                "this chip lacks TCOLPROD for that element type");
  return reduce_columns(ascsim_isa::ops::tcolprod, ASCSIM_CALL, dst, src);
}

#define ASCSIM_COLUMN_SEARCH(NAME, definition)                                                    \
  template <typename Positions, typename Src, typename Tmp>                                       \
  RecordEvent NAME(Positions& positions, Src& src, Tmp& tmp, ASCSIM_EVENTS) {                     \
    return search_columns(ascsim_isa::ops::definition, ASCSIM_CALL, positions, src, tmp);         \
  }                                                                                               \
  template <typename Values, typename Positions, typename Src, ascsim_isa::AnyTile Tmp>           \
  RecordEvent NAME(Values& values, Positions& positions, Src& src, Tmp& tmp, ASCSIM_EVENTS) {     \
    return search_columns(ascsim_isa::ops::definition, ASCSIM_CALL, positions, src, tmp, values); \
  }

ASCSIM_COLUMN_SEARCH(TCOLARGMAX, tcolargmax)
ASCSIM_COLUMN_SEARCH(TCOLARGMIN, tcolargmin)
#undef ASCSIM_COLUMN_SEARCH

template <typename Dst, typename Src>
RecordEvent TCOLEXPAND(Dst& dst, Src& src, ASCSIM_EVENTS) {
  return repeat_first_row(ASCSIM_CALL, dst, src);
}

template <typename Dst, typename Src>
RecordEvent TCOLEXPAND_IMPL(Dst& dst, Src& src, ASCSIM_EVENTS) {
  return repeat_first_row(ASCSIM_CALL, dst, src);
}

// Any further argument is a template parameter that comes before the tiles.
#define ASCSIM_COLUMN_EXPANSION(NAME, definition, Types, ...)                                               \
  template <__VA_ARGS__ __VA_OPT__(, ) typename Dst, typename A, typename B>                                \
  RecordEvent NAME(Dst& dst, A& a, B& b, ASCSIM_EVENTS) {                                                   \
    return ascsim_isa::combine_columns<ascsim_isa::Types<typename Dst::DType>>(ascsim_isa::ops::definition, \
                                                                               ASCSIM_CALL, dst, a, b);     \
  }

ASCSIM_COLUMN_EXPANSION(TCOLEXPANDADD, tcolexpandadd, Expandable)
ASCSIM_COLUMN_EXPANSION(TCOLEXPANDSUB, tcolexpandsub, Expandable)
ASCSIM_COLUMN_EXPANSION(TCOLEXPANDMUL, tcolexpandmul, Expandable)
ASCSIM_COLUMN_EXPANSION(TCOLEXPANDDIV, tcolexpanddiv, HasQuotient, auto Precision = DivAlgorithm::DEFAULT)
ASCSIM_COLUMN_EXPANSION(TCOLEXPANDMAX, tcolexpandmax, Expandable)
ASCSIM_COLUMN_EXPANSION(TCOLEXPANDMIN, tcolexpandmin, Expandable)
ASCSIM_COLUMN_EXPANSION(TCOLEXPANDEXPDIF, tcolexpandexpdif, HasExponential)
#undef ASCSIM_COLUMN_EXPANSION

}  // namespace pto

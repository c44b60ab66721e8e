// Vector instructions that reduce each row to a value, or spread a value over its row.
#pragma once

#include "pto/instructions/reduction_types.hpp"

namespace ascsim::isa {

namespace ops {
extern const Definition trowsum, trowmax, trowmin, trowprod, trowargmax, trowargmin, tpairreducesum, trowexpand,
    trowexpandadd, trowexpandsub, trowexpandmul, trowexpanddiv, trowexpandmax, trowexpandmin, trowexpandexpdif;
}  // namespace ops

template <typename Src, typename... Results>
constexpr void require_row_reduction_layouts() {
  static_assert(PlainVectors<Src>, "a row reduction reads a row-major Vec tile");
  static_assert(((UnboxedVector<Results> && (Results::isRowMajor || Results::Cols == 1)) && ...),
                "a row reduction writes a row-major Vec tile, or a column-major one of one column");
}

template <typename... TypesOnA5, typename Dst, typename Src, typename Tmp>
pto::RecordEvent reduce_rows(const Definition& definition, const Call& call, const Dst& dst, const Src& src,
                             const Tmp& tmp) {
  require_row_reduction_layouts<Src, Dst>();
  static_assert(SameElements<Dst, Src>, "the tiles must have one element type");
  static_assert(Reducible<typename Dst::DType, TypesOnA5...>, "this chip lacks the instruction for that element type");
  return issue(definition, {.tiles = {operand(dst), operand(src), operand(tmp)}}, call);
}

template <typename Positions, typename Src, typename Tmp, typename... Values>
pto::RecordEvent search_rows(const Definition& definition, const Call& call, const Positions& positions, const Src& src,
                             const Tmp& tmp, const Values&... values) {
  using T = typename Src::DType;
  using Position = typename Positions::DType;
  require_row_reduction_layouts<Src, Positions, Values...>();
  static_assert(SameElements<Src, Values...>, "the values must have the source's element type");
  static_assert(Reducible<T>, "this chip cannot search rows of that element type");
  static_assert(PositionOf<Position, T> && (sizeof...(Values) > 0 || sizeof(Position) == 4),
                "positions are 32-bit integers; beside 16-bit values they may have 16 bits");
  return issue(definition, {.tiles = {operand(positions), operand(src), operand(tmp), operand(values)...}}, call);
}

template <bool TypeIsSupported, typename Dst, typename A, typename B, typename... Tmp>
pto::RecordEvent combine_rows(const Definition& definition, const Call& call, const Dst& dst, const A& a, const B& b,
                              const Tmp&... tmp) {
  static_assert(PlainVectors<Dst> && UnboxedVector<A> && UnboxedVector<B>,
                "this instruction takes Vec tiles without fractals, and writes a row-major one");
  static_assert(SameElements<Dst, A, B>, "the tiles must have one element type");
  static_assert(TypeIsSupported, "this chip lacks the instruction for that element type");
  return issue(definition, {.tiles = {operand(dst), operand(a), operand(b), operand(tmp)...}}, call);
}

}  // namespace ascsim::isa

namespace pto {

template <typename Dst, typename Src, typename Tmp>
RecordEvent TROWSUM(Dst& dst, Src& src, Tmp& tmp, ASCSIM_EVENTS) {
  return ascsim_isa::reduce_rows<int64_t, uint64_t>(ascsim_isa::ops::trowsum, ASCSIM_CALL, dst, src, tmp);
}

template <typename Dst, typename Src, typename Tmp>
RecordEvent TROWMAX(Dst& dst, Src& src, Tmp& tmp, ASCSIM_EVENTS) {
  return ascsim_isa::reduce_rows<int8_t, uint8_t, int64_t, uint64_t>(ascsim_isa::ops::trowmax, ASCSIM_CALL, dst, src,
                                                                     tmp);
}

template <typename Dst, typename Src, typename Tmp>
RecordEvent TROWMIN(Dst& dst, Src& src, Tmp& tmp, ASCSIM_EVENTS) {
  return ascsim_isa::reduce_rows<int8_t, uint8_t, int64_t, uint64_t>(ascsim_isa::ops::trowmin, ASCSIM_CALL, dst, src,
                                                                     tmp);
}

template <typename Dst, typename Src, typename Tmp>
RecordEvent TROWPROD(Dst& dst, Src& src, Tmp& tmp, ASCSIM_EVENTS) {
  return ascsim_isa::reduce_rows<>(ascsim_isa::ops::trowprod, ASCSIM_CALL, dst, src, tmp);
}

#define ASCSIM_ROW_SEARCH(NAME, definition)                                                    \
  template <typename Positions, typename Src, typename Tmp>                                    \
  RecordEvent NAME(Positions& positions, Src& src, Tmp& tmp, ASCSIM_EVENTS) {                  \
    return search_rows(ascsim_isa::ops::definition, ASCSIM_CALL, positions, src, tmp);         \
  }                                                                                            \
  template <typename Values, typename Positions, typename Src, ascsim_isa::AnyTile Tmp>        \
  RecordEvent NAME(Values& values, Positions& positions, Src& src, Tmp& tmp, ASCSIM_EVENTS) {  \
    return search_rows(ascsim_isa::ops::definition, ASCSIM_CALL, positions, src, tmp, values); \
  }

ASCSIM_ROW_SEARCH(TROWARGMAX, trowargmax)
ASCSIM_ROW_SEARCH(TROWARGMIN, trowargmin)
#undef ASCSIM_ROW_SEARCH

template <typename Dst, typename Src>
RecordEvent TPAIRREDUCESUM(Dst& dst, Src& src, ASCSIM_EVENTS) {
  static_assert(ascsim_isa::PlainVectors<Dst, Src> && ascsim_isa::SameElements<Dst, Src> &&
                    ascsim_isa::OneOf<typename Dst::DType, half, float>,
                "TPAIRREDUCESUM takes row-major Vec tiles, both of half or both of float");
  return issue(ascsim_isa::ops::tpairreducesum, {.tiles = {ascsim_isa::operand(dst), ascsim_isa::operand(src)}},
               ASCSIM_CALL);
}

template <typename Dst, typename Src>
RecordEvent TROWEXPAND(Dst& dst, Src& src, ASCSIM_EVENTS) {
  static_assert(ascsim_isa::PlainVectors<Dst> && ascsim_isa::UnboxedVector<Src> && ascsim_isa::SameElements<Dst, Src>,
                "TROWEXPAND takes Vec tiles of one element type, and writes a row-major one");
  static_assert(ascsim_isa::Repeatable<typename Dst::DType>, "this chip's vector unit lacks that element type");
  return issue(ascsim_isa::ops::trowexpand, {.tiles = {ascsim_isa::operand(dst), ascsim_isa::operand(src)}},
               ASCSIM_CALL);
}

// Any further argument is a template parameter that comes before the tiles.
#define ASCSIM_ROW_EXPANSION(NAME, definition, Types, ...)                                                            \
  template <__VA_ARGS__ __VA_OPT__(, ) typename Dst, typename A, typename B>                                          \
  RecordEvent NAME(Dst& dst, A& a, B& b, ASCSIM_EVENTS) {                                                             \
    return ascsim_isa::combine_rows<ascsim_isa::Types<typename Dst::DType>>(ascsim_isa::ops::definition, ASCSIM_CALL, \
                                                                            dst, a, b);                               \
  }                                                                                                                   \
  template <__VA_ARGS__ __VA_OPT__(, ) typename Dst, typename A, typename B, ascsim_isa::AnyTile Tmp>                 \
  RecordEvent NAME(Dst& dst, A& a, B& b, Tmp& tmp, ASCSIM_EVENTS) {                                                   \
    return ascsim_isa::combine_rows<ascsim_isa::Types<typename Dst::DType>>(ascsim_isa::ops::definition, ASCSIM_CALL, \
                                                                            dst, a, b, tmp);                          \
  }

ASCSIM_ROW_EXPANSION(TROWEXPANDADD, trowexpandadd, Expandable)
ASCSIM_ROW_EXPANSION(TROWEXPANDSUB, trowexpandsub, Expandable)
ASCSIM_ROW_EXPANSION(TROWEXPANDSUB_IMPL, trowexpandsub, Expandable)
ASCSIM_ROW_EXPANSION(TROWEXPANDMUL, trowexpandmul, Expandable)
ASCSIM_ROW_EXPANSION(TROWEXPANDDIV, trowexpanddiv, HasQuotient, auto Precision = DivAlgorithm::DEFAULT)
ASCSIM_ROW_EXPANSION(TROWEXPANDMAX, trowexpandmax, Expandable)
ASCSIM_ROW_EXPANSION(TROWEXPANDMIN, trowexpandmin, Expandable)
ASCSIM_ROW_EXPANSION(TROWEXPANDEXPDIF, trowexpandexpdif, HasExponential)
#undef ASCSIM_ROW_EXPANSION

}  // namespace pto

// Vector instructions that work element by element over the destination's valid region.
#pragma once

#include "ascsim/call.hpp"
#include "ascsim/type_sets.hpp"
#include "pto/common/pto_tile.hpp"

namespace ascsim::isa {

struct Elementwise {
  TileOperand dst;
  TileOperand a;
  TileOperand b = {};
};

constexpr void check(Rules& rules, const Elementwise& call) {
  rules.require_plain(call.dst, call.a, call.b);
  rules.require_elements(call.dst);
  rules.require_same_elements(call.dst, call.a, call.b);
}

ASCSIM_INSTRUCTION(Elementwise, tadd, "TADD", kCommon, kAll)
ASCSIM_INSTRUCTION(Elementwise, tsub, "TSUB", kCommon, kAll)

template <const Signature& Row, typename... Tiles>
pto::RecordEvent issue_elementwise(DefinitionOf<Elementwise> definition, const Call& call, const Tiles&... tiles) {
  ASCSIM_ENFORCE(Row, Elementwise{static_operand<Tiles>()...});
  return issue(definition, {operand(tiles)...}, call);
}

namespace ops {
extern const Definition tmul, tdiv, tmax, tmin, tand, tor, txor, tshl, tshr, tprelu, trem, tfmod, tpow;
extern const Definition tadds, tsubs, tmuls, tdivs, tmaxs, tmins, tands, tors, txors, tshls, tshrs, tlrelu, trems;
extern const Definition tfmods, tpows, tabs, trelu, tneg, tnot, texp, tlog, tsqrt, trsqrt, trecip;
extern const Definition taxpy, tmuladddst, tfusedmuladd, tfusedmuladdrelu, tsubrelu, taddreluconv, tsubreluconv;
}  // namespace ops

template <typename T>
concept VectorReal = OneOf<T, half, float>;

template <typename T>
concept VectorNumber = VectorReal<T> || OneOf<T, int16_t, int32_t> || (kTargetIsA5 && sizeof(T) <= 4);

// The tiles are dst, a, b and tmp. Where b is absent, the scalar takes its place.
struct ElementwiseSettings {
  bool precise = false;
  bool scalar_first = false;
};

struct ElementwiseExtras {
  uint64_t scalar_bits = 0;
  TileOperand tmp = {};
  ElementwiseSettings settings = {};
};

template <typename Algorithm>
constexpr ElementwiseSettings precision_of(Algorithm algorithm) {
  return {.precise = static_cast<int>(algorithm) != 0};
}

template <typename Dst, typename... Sources>
pto::RecordEvent elementwise(const Definition& definition, const Call& call, const ElementwiseExtras& extras,
                             const Dst& dst, const Sources&... sources) {
  static_assert(PlainVectors<Dst, Sources...>, "this instruction takes row-major Vec tiles");
  Operands operands{.tiles = {operand(dst), operand(sources)...},
                    .scalar_bits = extras.scalar_bits,
                    .settings = Settings::of(extras.settings)};
  operands.tiles[3] = extras.tmp;
  return issue(definition, operands, call);
}

// A whole single column lies in UB just as a row does, and the forms with a scalar take it as one.
template <typename T>
auto row_if_column(const T& tile) {
  if constexpr (UnboxedVector<T> && !T::isRowMajor && T::Cols == 1 && T::ValidCol == 1 && T::ValidRow == T::Rows) {
    pto::Tile<pto::TileType::Vec, typename T::DType, 1, T::Rows> row;
    row.data() = tile.data();
    return row;
  } else {
    return tile;
  }
}

template <typename Dst, typename Src>
concept ReluNarrowing = (OneOf<typename Src::DType, float> && OneOf<typename Dst::DType, half>) ||
                        (OneOf<typename Src::DType, half, int16_t> && OneOf<typename Dst::DType, int8_t>);

}  // namespace ascsim::isa

namespace pto {

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ASCSIM_REQUIRE_TYPES(NAME, on_a2a3, on_a5, ...)                                                \
  using namespace ascsim_isa::types;                                                                   \
  static_assert(ascsim_isa::SameElements<Dst, __VA_ARGS__>, #NAME " takes tiles of one element type"); \
  static_assert(holds<Dst>(on_a2a3, on_a5), #NAME " does not take this element type on this chip")

// Each of these defines one shape of call. The last two arguments are the element types on A2/A3 and on A5.
#define ASCSIM_TILE_FORM(NAME, op, on_a2a3, on_a5)                       \
  template <typename Dst, typename A, typename B>                        \
  RecordEvent NAME(Dst& dst, A& a, B& b, ASCSIM_EVENTS) {                \
    ASCSIM_REQUIRE_TYPES(NAME, on_a2a3, on_a5, A, B);                    \
    return elementwise(ascsim_isa::ops::op, ASCSIM_CALL, {}, dst, a, b); \
  }

#define ASCSIM_SCALAR_FORM(NAME, op, on_a2a3, on_a5)                                    \
  template <typename Dst, typename A>                                                   \
  RecordEvent NAME(Dst& dst, A& a, typename A::DType scalar, ASCSIM_EVENTS) {           \
    ASCSIM_REQUIRE_TYPES(NAME, on_a2a3, on_a5, A);                                      \
    return elementwise(ascsim_isa::ops::op, ASCSIM_CALL, {ascsim_isa::bits_of(scalar)}, \
                       ascsim_isa::row_if_column(dst), ascsim_isa::row_if_column(a));   \
  }

#define ASCSIM_UNARY_FORM(NAME, op, on_a2a3, on_a5)                   \
  template <typename Dst, typename A>                                 \
  RecordEvent NAME(Dst& dst, A& a, ASCSIM_EVENTS) {                   \
    ASCSIM_REQUIRE_TYPES(NAME, on_a2a3, on_a5, A);                    \
    return elementwise(ascsim_isa::ops::op, ASCSIM_CALL, {}, dst, a); \
  }

#define ASCSIM_FUNCTION_FORM(NAME, op, Algorithm)                          \
  template <auto Precision = Algorithm::DEFAULT, typename Dst, typename A> \
  RecordEvent NAME(Dst& dst, A& a, ASCSIM_EVENTS) {                        \
    ASCSIM_REQUIRE_TYPES(NAME, kReals, kReals, A);                         \
    return elementwise(ascsim_isa::ops::op, ASCSIM_CALL, {}, dst, a);      \
  }

#define ASCSIM_NARROWING_FORM(NAME, op)                                                \
  template <typename Dst, typename A, typename B>                                      \
  RecordEvent NAME(Dst& dst, A& a, B& b, ASCSIM_EVENTS) {                              \
    static_assert(ascsim_isa::SameElements<A, B> && ascsim_isa::ReluNarrowing<Dst, A>, \
                  #NAME " narrows float to half, or half or int16_t to int8_t");       \
    return elementwise(ascsim_isa::ops::op, ASCSIM_CALL, {}, dst, a, b);               \
  }

#define ASCSIM_CPU_ONLY(NAME, instead)                                                   \
  template <typename Dst, typename... Arguments>                                         \
  RecordEvent NAME(Dst&, Arguments&&...) {                                               \
    static_assert(sizeof(Dst) == 0, "neither A2/A3 nor A5 has " #NAME ": use " instead); \
    return {};                                                                           \
  }
// NOLINTEND(bugprone-macro-parentheses)

#define ASCSIM_OF_TILES(NAME, id)                                                                                  \
  template <typename Dst, typename A, typename B>                                                                  \
  RecordEvent NAME(Dst& dst, A& a, B& b, ASCSIM_EVENTS) {                                                          \
    return ascsim_isa::issue_elementwise<ascsim_isa::signatures::id>(ascsim_isa::ops::id, ASCSIM_CALL, dst, a, b); \
  }

ASCSIM_OF_TILES(TADD, tadd)
ASCSIM_OF_TILES(TSUB, tsub)
#undef ASCSIM_OF_TILES

ASCSIM_TILE_FORM(TMUL, tmul, kCommon, kAll & ~kInt8)
ASCSIM_TILE_FORM(TMAX, tmax, kCommon, kAll)
ASCSIM_TILE_FORM(TMIN, tmin, kCommon, kAll)
ASCSIM_TILE_FORM(TAND, tand, kIntegers | kF16, kAll & ~kInt64)
ASCSIM_TILE_FORM(TOR, tor, kIntegers | kF16, kAll & ~kInt64)
ASCSIM_TILE_FORM(TSHL, tshl, kIntegers, kIntegers | kInt64)
ASCSIM_TILE_FORM(TSHR, tshr, kIntegers, kIntegers | kInt64)
ASCSIM_TILE_FORM(TSUBRELU, tsubrelu, kReals, kReals)
ASCSIM_TILE_FORM(TMULADDDST, tmuladddst, kReals, kReals)
ASCSIM_TILE_FORM(TFUSEDMULADD, tfusedmuladd, kReals, kReals)
ASCSIM_TILE_FORM(TFUSEDMULADDRELU, tfusedmuladdrelu, kReals, kReals)

ASCSIM_SCALAR_FORM(TADDS, tadds, kCommon, kAll)
ASCSIM_SCALAR_FORM(TSUBS, tsubs, kCommon, kAll)
ASCSIM_SCALAR_FORM(TMULS, tmuls, kCommon, kAll & ~kInt8)
ASCSIM_SCALAR_FORM(TMAXS, tmaxs, kCommon, kAll)
ASCSIM_SCALAR_FORM(TMINS, tmins, kCommon, kAll)
ASCSIM_SCALAR_FORM(TANDS, tands, kIntegers | kF16, kAll & ~kInt64)
ASCSIM_SCALAR_FORM(TORS, tors, kIntegers | kF16, kAll & ~kInt64)
ASCSIM_SCALAR_FORM(TSHLS, tshls, kInt16 | kInt32, kIntegers | kInt64)
ASCSIM_SCALAR_FORM(TSHRS, tshrs, kInt16 | kInt32, kIntegers | kInt64)
ASCSIM_SCALAR_FORM(TLRELU, tlrelu, kReals, kReals)

ASCSIM_UNARY_FORM(TABS, tabs, kReals, kCommon | kOf<int8_t>)
ASCSIM_UNARY_FORM(TRELU, trelu, kReals | kOf<int32_t>, kReals | kOf<int32_t>)
ASCSIM_UNARY_FORM(TNEG, tneg, kCommon, kAll & ~kInt8)
ASCSIM_UNARY_FORM(TNOT, tnot, kIntegers, kIntegers)

ASCSIM_FUNCTION_FORM(TEXP, texp, ExpAlgorithm)
ASCSIM_FUNCTION_FORM(TLOG, tlog, LogAlgorithm)
ASCSIM_FUNCTION_FORM(TSQRT, tsqrt, SqrtAlgorithm)
ASCSIM_FUNCTION_FORM(TRSQRT, trsqrt, RsqrtAlgorithm)

ASCSIM_NARROWING_FORM(TADDRELUCONV, taddreluconv)
ASCSIM_NARROWING_FORM(TSUBRELUCONV, tsubreluconv)

ASCSIM_CPU_ONLY(TADDC, "TADD twice")
ASCSIM_CPU_ONLY(TSUBC, "TSUB and TADD")
ASCSIM_CPU_ONLY(TADDSC, "TADDS and TADD")
ASCSIM_CPU_ONLY(TSUBSC, "TSUBS and TADD")

#undef ASCSIM_TILE_FORM
#undef ASCSIM_SCALAR_FORM
#undef ASCSIM_UNARY_FORM
#undef ASCSIM_FUNCTION_FORM
#undef ASCSIM_NARROWING_FORM
#undef ASCSIM_CPU_ONLY

template <auto Precision = RsqrtAlgorithm::DEFAULT, typename Dst, typename A, ascsim_isa::AnyTile Tmp>
RecordEvent TRSQRT(Dst& dst, A& a, Tmp& tmp, ASCSIM_EVENTS) {
  ASCSIM_REQUIRE_TYPES(TRSQRT, kReals, kReals, A);
  return elementwise(ascsim_isa::ops::trsqrt, ASCSIM_CALL, {.tmp = ascsim_isa::operand(tmp)}, dst, a);
}

template <typename Dst, typename A>
RecordEvent TAXPY(Dst& dst, A& a, typename A::DType scalar, ASCSIM_EVENTS) {
  using namespace ascsim_isa::types;
  static_assert(holds<Dst>(kReals) && holds<A>(kF16 | kOf<typename Dst::DType>),
                "TAXPY adds half to half, or half or float to float");
  return elementwise(ascsim_isa::ops::taxpy, ASCSIM_CALL, {ascsim_isa::bits_of(scalar)}, dst, a);
}

template <typename Dst, typename A, typename B, typename Tmp>
RecordEvent TXOR(Dst& dst, A& a, B& b, Tmp& tmp, ASCSIM_EVENTS) {
  ASCSIM_REQUIRE_TYPES(TXOR, kIntegers, kIntegers, A, B);
  static_assert(ascsim_isa::kTargetIsA5 || ascsim_isa::SameElements<Dst, Tmp>, "the tmp of TXOR must have dst's type");
  return elementwise(ascsim_isa::ops::txor, ASCSIM_CALL, {.tmp = ascsim_isa::operand(tmp)}, dst, a, b);
}

template <typename Dst, typename A, typename Tmp>
RecordEvent TXORS(Dst& dst, A& a, typename A::DType scalar, Tmp& tmp, ASCSIM_EVENTS) {
  ASCSIM_REQUIRE_TYPES(TXORS, kIntegers, kAll & ~kInt64, A);
  static_assert(ascsim_isa::kTargetIsA5 || ascsim_isa::SameElements<Dst, Tmp>, "the tmp of TXORS must have dst's type");
  return elementwise(ascsim_isa::ops::txors, ASCSIM_CALL, {ascsim_isa::bits_of(scalar), ascsim_isa::operand(tmp)}, dst,
                     a);
}

template <typename Dst, typename A, typename B, typename Tmp>
RecordEvent TPRELU(Dst& dst, A& a, B& slopes, Tmp& tmp, ASCSIM_EVENTS) {
  ASCSIM_REQUIRE_TYPES(TPRELU, kReals, kReals, A, B);
  static_assert(ascsim_isa::kTargetIsA5 || holds<Tmp>(kOf<uint8_t>), "the tmp of TPRELU must hold uint8_t");
  return elementwise(ascsim_isa::ops::tprelu, ASCSIM_CALL, {.tmp = ascsim_isa::operand(tmp)}, dst, a, slopes);
}

}  // namespace pto

// Vector instructions that work element by element over the destination's valid region.
#pragma once

#include "ascsim/call.hpp"
#include "pto/common/pto_tile.hpp"

namespace ascsim::isa {

// dst = a op b, or op a.
struct Elementwise {
  TileOperand dst;
  TileOperand a;
  TileOperand b = {};
  bool is_precise = false;
};

constexpr void check(Rules& rules, const Elementwise& call) {
  rules.require_plain(call.dst, call.a, call.b);
  rules.require_elements(call.dst);
  rules.require_same_elements(call.dst, call.a, call.b);
}

// dst = a op scalar. Any layout will do in which the valid elements follow each other, such as a whole column.
struct TileAndScalar {
  TileOperand dst;
  TileOperand a;
  ScalarOperand scalar = {};
  bool is_scalar_first = false;
};

constexpr void check(Rules& rules, const TileAndScalar& call) {
  rules.require_vec(call.dst, call.a);
  rules.require_elements(call.dst);
  rules.require_same_elements(call.dst, call.a);
}

struct ScaledSum : TileAndScalar {};

constexpr void check(Rules& rules, const ScaledSum& call) {
  rules.require_vec(call.dst, call.a);
  rules.require_elements(call.dst);
  rules.require(call.a.type == call.dst.type || call.a.type == DType::F16,
                "adds half to half, or half or float to float", call.a);
}

// What A2/A3 builds from several instructions. Where b is absent, the scalar takes its place.
struct Composite {
  TileOperand dst;
  TileOperand a;
  TileOperand tmp = {};
  TileOperand b = {};
  ScalarOperand scalar = {};
  bool is_precise = false;
};

constexpr void check(Rules& rules, const Composite& call) {
  check(rules, Elementwise{call.dst, call.a, call.b});
  rules.require_vec(call.tmp);
}

struct ExclusiveOr : Composite {};

constexpr void check(Rules& rules, const ExclusiveOr& call) {
  check(rules, Composite(call));
  if (rules.on_a5()) return;
  rules.require_plain(call.tmp);
  rules.require_same_elements(call.dst, call.tmp);
}

// Its tmp holds a bit for each element, and one more row.
struct ParametricRelu : Composite {};

constexpr void check(Rules& rules, const ParametricRelu& call) {
  check(rules, Composite(call));
  if (rules.on_a5()) return;
  rules.require_plain(call.tmp);
  rules.require(call.tmp.type == DType::U8, "on A2/A3 needs a tmp tile of uint8_t", call.tmp);
}

ASCSIM_INSTRUCTION(Elementwise, tadd, "TADD", kCommon, kAll)
ASCSIM_INSTRUCTION(Elementwise, tsub, "TSUB", kCommon, kAll)
ASCSIM_INSTRUCTION(Elementwise, tmul, "TMUL", kCommon, kAll & ~kInt8)
ASCSIM_INSTRUCTION(Elementwise, tmax, "TMAX", kCommon, kAll)
ASCSIM_INSTRUCTION(Elementwise, tmin, "TMIN", kCommon, kAll)
ASCSIM_INSTRUCTION(Elementwise, tand, "TAND", kUpTo32 & ~kF32, kUpTo32)
ASCSIM_INSTRUCTION(Elementwise, tor, "TOR", kUpTo32 & ~kF32, kUpTo32)
ASCSIM_INSTRUCTION(Elementwise, tshl, "TSHL", kIntegers, kIntegers | kInt64)
ASCSIM_INSTRUCTION(Elementwise, tshr, "TSHR", kIntegers, kIntegers | kInt64)
ASCSIM_INSTRUCTION(Elementwise, tsubrelu, "TSUBRELU", kReals)
ASCSIM_INSTRUCTION(Elementwise, tmuladddst, "TMULADDDST", kReals)
ASCSIM_INSTRUCTION(Elementwise, tfusedmuladd, "TFUSEDMULADD", kReals)
ASCSIM_INSTRUCTION(Elementwise, tfusedmuladdrelu, "TFUSEDMULADDRELU", kReals)
ASCSIM_INSTRUCTION(Elementwise, tabs, "TABS", kReals, kCommon | kOf<int8_t>)
ASCSIM_INSTRUCTION(Elementwise, trelu, "TRELU", kReals | kOf<int32_t>)
ASCSIM_INSTRUCTION(Elementwise, tnot, "TNOT", kIntegers)
ASCSIM_INSTRUCTION(Elementwise, texp, "TEXP", kReals)
ASCSIM_INSTRUCTION(Elementwise, tlog, "TLOG", kReals)
ASCSIM_INSTRUCTION(Elementwise, tsqrt, "TSQRT", kReals)
ASCSIM_INSTRUCTION(TileAndScalar, tadds, "TADDS", kCommon, kAll)
ASCSIM_INSTRUCTION(TileAndScalar, tsubs, "TSUBS", kCommon, kAll)
ASCSIM_INSTRUCTION(TileAndScalar, tmuls, "TMULS", kCommon, kAll & ~kInt8)
ASCSIM_INSTRUCTION(TileAndScalar, tmaxs, "TMAXS", kCommon, kAll)
ASCSIM_INSTRUCTION(TileAndScalar, tmins, "TMINS", kCommon, kAll)
ASCSIM_INSTRUCTION(TileAndScalar, tshls, "TSHLS", kInt16 | kInt32, kIntegers | kInt64)
ASCSIM_INSTRUCTION(TileAndScalar, tshrs, "TSHRS", kInt16 | kInt32, kIntegers | kInt64)
ASCSIM_INSTRUCTION(TileAndScalar, tlrelu, "TLRELU", kReals)
ASCSIM_INSTRUCTION(TileAndScalar, tneg, "TNEG", kCommon, kAll & ~kInt8)
ASCSIM_INSTRUCTION(ScaledSum, taxpy, "TAXPY", kReals)
ASCSIM_INSTRUCTION(Composite, tands, "TANDS", kUpTo32 & ~kF32, kUpTo32)
ASCSIM_INSTRUCTION(Composite, tors, "TORS", kUpTo32 & ~kF32, kUpTo32)
ASCSIM_INSTRUCTION(ExclusiveOr, txor, "TXOR", kIntegers)
ASCSIM_INSTRUCTION(ExclusiveOr, txors, "TXORS", kIntegers, kUpTo32)
ASCSIM_INSTRUCTION(ParametricRelu, tprelu, "TPRELU", kReals)

template <typename Record>
constexpr Record with_precision(Record record, bool is_precise) {
  if constexpr (requires { record.is_precise; }) record.is_precise = is_precise;
  return record;
}

// The tiles come in the record's order. Each instruction's default algorithm is 0, and its other the precise one.
template <const Signature& Row, auto Algorithm = 0, typename Record, typename... Tiles>
pto::RecordEvent issue_elementwise(DefinitionOf<Record> definition, const Call& call, ScalarOperand scalar,
                                   const Tiles&... tiles) {
  constexpr bool kIsPrecise = static_cast<int>(Algorithm) != 0;
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-braces"  // some records have their tiles in a base
  ASCSIM_ENFORCE(Row, with_precision(Record{static_operand<Tiles>()...}, kIsPrecise));
  Record record{operand(tiles)...};
#pragma GCC diagnostic pop
  if constexpr (requires { record.scalar; }) record.scalar = scalar;
  return issue(definition, with_precision(record, kIsPrecise), call);
}

}  // namespace ascsim::isa

// The body of a wrapper. The rest are its scalar, or {}, and its tiles.
#define ASCSIM_ELEMENTWISE(id, algorithm, ...)                                                                  \
  return ascsim_isa::issue_elementwise<ascsim_isa::signatures::id, algorithm>(ascsim_isa::ops::id, ASCSIM_CALL, \
                                                                              __VA_ARGS__)

namespace pto {

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ASCSIM_OF_TILES(NAME, id)                         \
  template <typename Dst, typename A, typename B>         \
  RecordEvent NAME(Dst& dst, A& a, B& b, ASCSIM_EVENTS) { \
    ASCSIM_ELEMENTWISE(id, 0, {}, dst, a, b);             \
  }

#define ASCSIM_OF_TILE_AND_SCALAR(NAME, id)                                   \
  template <typename Dst, typename A>                                         \
  RecordEvent NAME(Dst& dst, A& a, typename A::DType scalar, ASCSIM_EVENTS) { \
    ASCSIM_ELEMENTWISE(id, 0, ascsim_isa::scalar_operand(scalar), dst, a);    \
  }

#define ASCSIM_OF_TILE(NAME, id)                    \
  template <typename Dst, typename A>               \
  RecordEvent NAME(Dst& dst, A& a, ASCSIM_EVENTS) { \
    ASCSIM_ELEMENTWISE(id, 0, {}, dst, a);          \
  }

#define ASCSIM_FUNCTION_OF_TILE(NAME, id, Algorithm)                       \
  template <auto Precision = Algorithm::DEFAULT, typename Dst, typename A> \
  RecordEvent NAME(Dst& dst, A& a, ASCSIM_EVENTS) {                        \
    ASCSIM_ELEMENTWISE(id, Precision, {}, dst, a);                         \
  }

#define ASCSIM_CPU_ONLY(NAME, instead)                                                   \
  template <typename Dst, typename... Arguments>                                         \
  RecordEvent NAME(Dst&, Arguments&&...) {                                               \
    static_assert(sizeof(Dst) == 0, "neither A2/A3 nor A5 has " #NAME ": use " instead); \
    return {};                                                                           \
  }
// NOLINTEND(bugprone-macro-parentheses)

ASCSIM_OF_TILES(TADD, tadd)
ASCSIM_OF_TILES(TSUB, tsub)
ASCSIM_OF_TILES(TMUL, tmul)
ASCSIM_OF_TILES(TMAX, tmax)
ASCSIM_OF_TILES(TMIN, tmin)
ASCSIM_OF_TILES(TAND, tand)
ASCSIM_OF_TILES(TOR, tor)
ASCSIM_OF_TILES(TSHL, tshl)
ASCSIM_OF_TILES(TSHR, tshr)
ASCSIM_OF_TILES(TSUBRELU, tsubrelu)
ASCSIM_OF_TILES(TMULADDDST, tmuladddst)
ASCSIM_OF_TILES(TFUSEDMULADD, tfusedmuladd)
ASCSIM_OF_TILES(TFUSEDMULADDRELU, tfusedmuladdrelu)

ASCSIM_OF_TILE_AND_SCALAR(TADDS, tadds)
ASCSIM_OF_TILE_AND_SCALAR(TSUBS, tsubs)
ASCSIM_OF_TILE_AND_SCALAR(TMULS, tmuls)
ASCSIM_OF_TILE_AND_SCALAR(TMAXS, tmaxs)
ASCSIM_OF_TILE_AND_SCALAR(TMINS, tmins)
ASCSIM_OF_TILE_AND_SCALAR(TANDS, tands)
ASCSIM_OF_TILE_AND_SCALAR(TORS, tors)
ASCSIM_OF_TILE_AND_SCALAR(TSHLS, tshls)
ASCSIM_OF_TILE_AND_SCALAR(TSHRS, tshrs)
ASCSIM_OF_TILE_AND_SCALAR(TLRELU, tlrelu)
ASCSIM_OF_TILE_AND_SCALAR(TAXPY, taxpy)

ASCSIM_OF_TILE(TABS, tabs)
ASCSIM_OF_TILE(TRELU, trelu)
ASCSIM_OF_TILE(TNEG, tneg)
ASCSIM_OF_TILE(TNOT, tnot)

ASCSIM_FUNCTION_OF_TILE(TEXP, texp, ExpAlgorithm)
ASCSIM_FUNCTION_OF_TILE(TLOG, tlog, LogAlgorithm)
ASCSIM_FUNCTION_OF_TILE(TSQRT, tsqrt, SqrtAlgorithm)

ASCSIM_CPU_ONLY(TADDC, "TADD twice")
ASCSIM_CPU_ONLY(TSUBC, "TSUB and TADD")
ASCSIM_CPU_ONLY(TADDSC, "TADDS and TADD")
ASCSIM_CPU_ONLY(TSUBSC, "TSUBS and TADD")

#undef ASCSIM_OF_TILES
#undef ASCSIM_OF_TILE_AND_SCALAR
#undef ASCSIM_OF_TILE
#undef ASCSIM_FUNCTION_OF_TILE
#undef ASCSIM_CPU_ONLY

template <typename Dst, typename A, typename B, typename Tmp>
RecordEvent TXOR(Dst& dst, A& a, B& b, Tmp& tmp, ASCSIM_EVENTS) {
  ASCSIM_ELEMENTWISE(txor, 0, {}, dst, a, tmp, b);
}

template <typename Dst, typename A, typename Tmp>
RecordEvent TXORS(Dst& dst, A& a, typename A::DType scalar, Tmp& tmp, ASCSIM_EVENTS) {
  ASCSIM_ELEMENTWISE(txors, 0, ascsim_isa::scalar_operand(scalar), dst, a, tmp);
}

template <typename Dst, typename A, typename B, typename Tmp>
RecordEvent TPRELU(Dst& dst, A& a, B& slopes, Tmp& tmp, ASCSIM_EVENTS) {
  ASCSIM_ELEMENTWISE(tprelu, 0, {}, dst, a, tmp, slopes);
}

}  // namespace pto

// Vector instructions that reduce each column to a value, or spread a value over its column.
#pragma once

#include "pto/instructions/tiles_only.hpp"

namespace ascsim::isa {

struct ColumnReduction {
  TileOperand dst;
  TileOperand src;
  TileOperand tmp = {};  // only TCOLSUM has these
  bool as_tree = false;
};

struct ColumnSearch {
  TileOperand positions;
  TileOperand src;
  TileOperand tmp;
  TileOperand values = {};
};

struct ColumnExpansion {
  TileOperand dst;
  TileOperand src;
};

// One source is a matrix, and the other has a value for each column.
struct ColumnCombination {
  TileOperand dst;
  TileOperand a;
  TileOperand b;
};

constexpr void check(Rules& rules, const ColumnReduction& call) {
  rules.require_elements(call.src);
  rules.require_plain(call.dst, call.src, call.tmp);
  rules.require_same_elements(call.src, call.dst);
}

constexpr void check(Rules& rules, const ColumnSearch& call) {
  using namespace types;
  rules.require_elements(call.src);
  rules.require_plain(call.positions, call.values);
  rules.require_unboxed(call.src);
  rules.require_vec(call.tmp);
  rules.require_same_elements(call.src, call.values, rules.on_a5() ? TileOperand{} : call.tmp);
  rules.require_elements(call.values, {kUpTo32 & ~kInt8});
  const bool is_narrow = !call.values.is_absent() && (set_of(call.values.type) & (kInt32 | kF32)) == 0;
  rules.require_elements(call.positions, {is_narrow ? kInt16 : kInt32});
}

constexpr void check(Rules& rules, const ColumnExpansion& call) { check(rules, ColumnReduction{call.dst, call.src}); }

constexpr void check(Rules& rules, const ColumnCombination& call) {
  rules.require_elements(call.a);
  rules.require_plain(call.dst);
  rules.require_unboxed(call.a, call.b);
  rules.require_same_elements(call.a, call.b, call.dst);
}

ASCSIM_INSTRUCTION(ColumnReduction, tcolsum, "TCOLSUM", kCommon, kAll)
ASCSIM_INSTRUCTION(ColumnReduction, tcolmax, "TCOLMAX", kCommon, kAll)
ASCSIM_INSTRUCTION(ColumnReduction, tcolmin, "TCOLMIN", kCommon, kAll)
ASCSIM_INSTRUCTION(ColumnReduction, tcolprod, "TCOLPROD", kCommon, kUpTo32 & ~kInt8)
ASCSIM_INSTRUCTION(ColumnSearch, tcolargmax, "TCOLARGMAX", kReals | kOf<uint16_t, uint32_t>, kUpTo32)
ASCSIM_INSTRUCTION(ColumnSearch, tcolargmin, "TCOLARGMIN", kReals | kOf<uint16_t, uint32_t>, kUpTo32)
ASCSIM_INSTRUCTION(ColumnExpansion, tcolexpand, "TCOLEXPAND", kAny & ~kInt64, kAny)
ASCSIM_INSTRUCTION(ColumnCombination, tcolexpandadd, "TCOLEXPANDADD", kCommon, kUpTo32)
ASCSIM_INSTRUCTION(ColumnCombination, tcolexpandsub, "TCOLEXPANDSUB", kCommon, kUpTo32)
ASCSIM_INSTRUCTION(ColumnCombination, tcolexpandmul, "TCOLEXPANDMUL", kCommon, kUpTo32)
ASCSIM_INSTRUCTION(ColumnCombination, tcolexpanddiv, "TCOLEXPANDDIV", kReals, kUpTo32)
ASCSIM_INSTRUCTION(ColumnCombination, tcolexpandmax, "TCOLEXPANDMAX", kCommon, kUpTo32)
ASCSIM_INSTRUCTION(ColumnCombination, tcolexpandmin, "TCOLEXPANDMIN", kCommon, kUpTo32)
ASCSIM_INSTRUCTION(ColumnCombination, tcolexpandexpdif, "TCOLEXPANDEXPDIF", kReals)

}  // namespace ascsim::isa

namespace pto {

#define ASCSIM_OF_ONE_TILE(NAME, id)                    \
  template <typename Dst, typename Src>                 \
  RecordEvent NAME(Dst& dst, Src& src, ASCSIM_EVENTS) { \
    return ASCSIM_ON_TILES(id, dst, src);               \
  }

ASCSIM_OF_ONE_TILE(TCOLSUM, tcolsum)
ASCSIM_OF_ONE_TILE(TCOLMAX, tcolmax)
ASCSIM_OF_ONE_TILE(TCOLMIN, tcolmin)
ASCSIM_OF_ONE_TILE(TCOLPROD, tcolprod)
ASCSIM_OF_ONE_TILE(TCOLEXPAND, tcolexpand)
ASCSIM_OF_ONE_TILE(TCOLEXPAND_IMPL, tcolexpand)
#undef ASCSIM_OF_ONE_TILE

template <typename Dst, typename Src, ascsim_isa::AnyTile Tmp>
RecordEvent TCOLSUM(Dst& dst, Src& src, Tmp& tmp, bool as_tree, ASCSIM_EVENTS) {
  using namespace ascsim_isa;
  ASCSIM_ENFORCE(signatures::tcolsum,
                 ColumnReduction{static_operand<Dst>(), static_operand<Src>(), static_operand<Tmp>()});
  return issue(ops::tcolsum, {operand(dst), operand(src), operand(tmp), as_tree}, ASCSIM_CALL);
}

#define ASCSIM_COLUMN_SEARCH(NAME, id)                                                        \
  template <typename Positions, typename Src, typename Tmp>                                   \
  RecordEvent NAME(Positions& positions, Src& src, Tmp& tmp, ASCSIM_EVENTS) {                 \
    return ASCSIM_ON_TILES(id, positions, src, tmp);                                          \
  }                                                                                           \
  template <typename Values, typename Positions, typename Src, ascsim_isa::AnyTile Tmp>       \
  RecordEvent NAME(Values& values, Positions& positions, Src& src, Tmp& tmp, ASCSIM_EVENTS) { \
    return ASCSIM_ON_TILES(id, positions, src, tmp, values);                                  \
  }

ASCSIM_COLUMN_SEARCH(TCOLARGMAX, tcolargmax)
ASCSIM_COLUMN_SEARCH(TCOLARGMIN, tcolargmin)
#undef ASCSIM_COLUMN_SEARCH

// Any further argument is a template parameter that comes before the tiles.
#define ASCSIM_COLUMN_COMBINATION(NAME, id, ...)                             \
  template <__VA_ARGS__ __VA_OPT__(, ) typename Dst, typename A, typename B> \
  RecordEvent NAME(Dst& dst, A& a, B& b, ASCSIM_EVENTS) {                    \
    return ASCSIM_ON_TILES(id, dst, a, b);                                   \
  }

ASCSIM_COLUMN_COMBINATION(TCOLEXPANDADD, tcolexpandadd)
ASCSIM_COLUMN_COMBINATION(TCOLEXPANDSUB, tcolexpandsub)
ASCSIM_COLUMN_COMBINATION(TCOLEXPANDMUL, tcolexpandmul)
ASCSIM_COLUMN_COMBINATION(TCOLEXPANDDIV, tcolexpanddiv, auto Precision = DivAlgorithm::DEFAULT)
ASCSIM_COLUMN_COMBINATION(TCOLEXPANDMAX, tcolexpandmax)
ASCSIM_COLUMN_COMBINATION(TCOLEXPANDMIN, tcolexpandmin)
ASCSIM_COLUMN_COMBINATION(TCOLEXPANDEXPDIF, tcolexpandexpdif)
#undef ASCSIM_COLUMN_COMBINATION

}  // namespace pto

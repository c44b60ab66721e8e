// Vector instructions that reduce each row to a value, or spread a value over its row.
#pragma once

#include "pto/instructions/tiles_only.hpp"

namespace ascsim::isa {

struct RowReduction {
  TileOperand dst;
  TileOperand src;
  TileOperand tmp;
};

struct RowSearch {
  TileOperand positions;
  TileOperand src;
  TileOperand tmp;
  TileOperand values = {};
};

// The result's valid shape is that of the source, and the sums fill its left half.
struct PairSums {
  TileOperand dst;
  TileOperand src;
};

struct RowExpansion {
  TileOperand dst;
  TileOperand src;
};

// One source is a matrix. The other has a value for each row: as a column, or as one block each.
struct RowCombination {
  TileOperand dst;
  TileOperand a;
  TileOperand b;
  TileOperand tmp = {};
};

constexpr void require_row_results(Rules& rules, const TileOperand& tile) {
  rules.require_unboxed(tile);
  rules.require(tile.layout == Layout::Nd || tile.cols == 1,
                "writes a row-major tile, or a column-major one of one column", tile);
}

constexpr void check(Rules& rules, const RowReduction& call) {
  rules.require_elements(call.src);
  rules.require_plain(call.src);
  rules.require_vec(call.tmp);
  require_row_results(rules, call.dst);
  rules.require_same_elements(call.src, call.dst);
}

constexpr void check(Rules& rules, const RowSearch& call) {
  check(rules, RowReduction{call.values, call.src, call.tmp});
  require_row_results(rules, call.positions);
  require_positions(rules, call.positions, call.values);
}

constexpr void check(Rules& rules, const PairSums& call) {
  rules.require_elements(call.src);
  rules.require_plain(call.dst, call.src);
  rules.require_same_elements(call.src, call.dst);
}

constexpr void check(Rules& rules, const RowExpansion& call) {
  rules.require_elements(call.src);
  rules.require_plain(call.dst);
  rules.require_unboxed(call.src);
  rules.require_same_elements(call.src, call.dst);
  rules.require(!rules.on_a5() || !call.src.static_cols || call.src.valid_cols == 1,
                "on A5 needs a source with one valid column", call.src);
}

constexpr void check(Rules& rules, const RowCombination& call) {
  rules.require_elements(call.a);
  rules.require_plain(call.dst);
  rules.require_unboxed(call.a, call.b);
  rules.require_vec(call.tmp);
  rules.require_same_elements(call.a, call.b, call.dst);
}

ASCSIM_INSTRUCTION(RowReduction, trowsum, "TROWSUM", kCommon, kCommon | kInt64)
ASCSIM_INSTRUCTION(RowReduction, trowmax, "TROWMAX", kCommon, kCommon | kInt8 | kInt64)
ASCSIM_INSTRUCTION(RowReduction, trowmin, "TROWMIN", kCommon, kCommon | kInt8 | kInt64)
ASCSIM_INSTRUCTION(RowReduction, trowprod, "TROWPROD", kCommon)
ASCSIM_INSTRUCTION(RowSearch, trowargmax, "TROWARGMAX", kCommon, kUpTo32 & ~kInt8)
ASCSIM_INSTRUCTION(RowSearch, trowargmin, "TROWARGMIN", kCommon, kUpTo32 & ~kInt8)
ASCSIM_INSTRUCTION(PairSums, tpairreducesum, "TPAIRREDUCESUM", kReals)
ASCSIM_INSTRUCTION(RowExpansion, trowexpand, "TROWEXPAND", kAny & ~kInt64, kAny)
ASCSIM_INSTRUCTION(RowCombination, trowexpandadd, "TROWEXPANDADD", kCommon, kUpTo32)
ASCSIM_INSTRUCTION(RowCombination, trowexpandsub, "TROWEXPANDSUB", kCommon, kUpTo32)
ASCSIM_INSTRUCTION(RowCombination, trowexpandmul, "TROWEXPANDMUL", kCommon, kUpTo32)
ASCSIM_INSTRUCTION(RowCombination, trowexpanddiv, "TROWEXPANDDIV", kReals, kUpTo32)
ASCSIM_INSTRUCTION(RowCombination, trowexpandmax, "TROWEXPANDMAX", kCommon, kUpTo32)
ASCSIM_INSTRUCTION(RowCombination, trowexpandmin, "TROWEXPANDMIN", kCommon, kUpTo32)
ASCSIM_INSTRUCTION(RowCombination, trowexpandexpdif, "TROWEXPANDEXPDIF", kReals)

}  // namespace ascsim::isa

namespace pto {

#define ASCSIM_ROW_REDUCTION(NAME, id)                            \
  template <typename Dst, typename Src, typename Tmp>             \
  RecordEvent NAME(Dst& dst, Src& src, Tmp& tmp, ASCSIM_EVENTS) { \
    return ASCSIM_ON_TILES(id, dst, src, tmp);                    \
  }

#define ASCSIM_ROW_SEARCH(NAME, id)                                                           \
  ASCSIM_ROW_REDUCTION(NAME, id)                                                              \
  template <typename Values, typename Positions, typename Src, ascsim_isa::AnyTile Tmp>       \
  RecordEvent NAME(Values& values, Positions& positions, Src& src, Tmp& tmp, ASCSIM_EVENTS) { \
    return ASCSIM_ON_TILES(id, positions, src, tmp, values);                                  \
  }

ASCSIM_ROW_REDUCTION(TROWSUM, trowsum)
ASCSIM_ROW_REDUCTION(TROWMAX, trowmax)
ASCSIM_ROW_REDUCTION(TROWMIN, trowmin)
ASCSIM_ROW_REDUCTION(TROWPROD, trowprod)
ASCSIM_ROW_SEARCH(TROWARGMAX, trowargmax)
ASCSIM_ROW_SEARCH(TROWARGMIN, trowargmin)
#undef ASCSIM_ROW_SEARCH
#undef ASCSIM_ROW_REDUCTION

template <typename Dst, typename Src>
RecordEvent TPAIRREDUCESUM(Dst& dst, Src& src, ASCSIM_EVENTS) {
  return ASCSIM_ON_TILES(tpairreducesum, dst, src);
}

template <typename Dst, typename Src>
RecordEvent TROWEXPAND(Dst& dst, Src& src, ASCSIM_EVENTS) {
  return ASCSIM_ON_TILES(trowexpand, dst, src);
}

// Any further argument is a template parameter that comes before the tiles.
#define ASCSIM_ROW_COMBINATION(NAME, id, ...)                                                         \
  template <__VA_ARGS__ __VA_OPT__(, ) typename Dst, typename A, typename B>                          \
  RecordEvent NAME(Dst& dst, A& a, B& b, ASCSIM_EVENTS) {                                             \
    return ASCSIM_ON_TILES(id, dst, a, b);                                                            \
  }                                                                                                   \
  template <__VA_ARGS__ __VA_OPT__(, ) typename Dst, typename A, typename B, ascsim_isa::AnyTile Tmp> \
  RecordEvent NAME(Dst& dst, A& a, B& b, Tmp& tmp, ASCSIM_EVENTS) {                                   \
    return ASCSIM_ON_TILES(id, dst, a, b, tmp);                                                       \
  }

ASCSIM_ROW_COMBINATION(TROWEXPANDADD, trowexpandadd)
ASCSIM_ROW_COMBINATION(TROWEXPANDSUB, trowexpandsub)
ASCSIM_ROW_COMBINATION(TROWEXPANDSUB_IMPL, trowexpandsub)
ASCSIM_ROW_COMBINATION(TROWEXPANDMUL, trowexpandmul)
ASCSIM_ROW_COMBINATION(TROWEXPANDDIV, trowexpanddiv, auto Precision = DivAlgorithm::DEFAULT)
ASCSIM_ROW_COMBINATION(TROWEXPANDMAX, trowexpandmax)
ASCSIM_ROW_COMBINATION(TROWEXPANDMIN, trowexpandmin)
ASCSIM_ROW_COMBINATION(TROWEXPANDEXPDIF, trowexpandexpdif)
#undef ASCSIM_ROW_COMBINATION

}  // namespace pto

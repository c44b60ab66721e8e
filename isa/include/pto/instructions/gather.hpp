// Gathering and scattering between tiles in UB.
#pragma once

#include "ascsim/call.hpp"
#include "pto/instructions/element_size.hpp"

namespace ascsim::isa {

// Indices count the elements of the whole source.
struct IndexGather {
  TileOperand dst;
  TileOperand src;
  TileOperand indices;
  TileOperand tmp;
};

constexpr void check(Rules& rules, const IndexGather& call) {
  using namespace types;
  rules.require_vec(call.dst, call.src, call.indices, call.tmp);
  rules.require_elements(call.dst);
  rules.require_same_elements(call.dst, call.src);
  const Set short_indices = element_size(call.dst) <= 2 ? kInt16 : 0;
  rules.require_elements(call.indices, {kInt32, kInt32 | short_indices});
  if (!rules.on_a5()) rules.require_same_elements(call.indices, call.tmp);
}

struct BlockGather {
  TileOperand dst;
  TileOperand src;
  TileOperand offsets;
};

constexpr void check(Rules& rules, const BlockGather& call) {
  rules.require_vec(call.dst, call.src, call.offsets);
  if (!rules.on_a5()) rules.require_plain(call.dst);
  rules.require_elements(call.dst);
  rules.require_elements(call.offsets, {types::kInt32});
}

// One element, or one whole row, in every `period`.
struct Selection {
  pto::MaskPattern pattern = pto::MaskPattern::P1111;
  bool whole_rows = false;

  constexpr int period() const {
    return pattern <= pto::MaskPattern::P1010 ? 2 : pattern <= pto::MaskPattern::P1000 ? 4 : 1;
  }
  constexpr int phase() const {
    const auto first = period() == 2 ? pto::MaskPattern::P0101 : period() == 4 ? pto::MaskPattern::P0001 : pattern;
    return static_cast<int>(pattern) - static_cast<int>(first);
  }
  constexpr bool exists() const { return pattern >= pto::MaskPattern::P0101 && pattern <= pto::MaskPattern::P1111; }
};

struct PatternGather {
  TileOperand dst;
  TileOperand src;
  Selection picks;
};

constexpr void check(Rules& rules, const PatternGather& call) {
  rules.require_plain(call.dst, call.src);
  rules.require_elements(call.dst);
  rules.require_elements(call.src);
  rules.require(element_size(call.dst) == element_size(call.src), "needs elements of one size", call.src);
  rules.require(element_size(call.dst) < 8 || !call.picks.whole_rows, "takes no 64-bit elements with GATHER_COL");
  rules.require(call.picks.exists(), "needs a MaskPattern from P0101 to P1111");
}

// Lists, row by row, the positions of the elements that match the row's threshold.
struct MatchGather {
  TileOperand dst;
  TileOperand src;
  TileOperand thresholds;
  TileOperand counts;
  TileOperand tmp;
  pto::CmpMode mode;
  uint32_t first_position = 0;
};

constexpr void check(Rules& rules, const MatchGather& call) {
  using namespace types;
  rules.require_plain(call.dst, call.src);
  rules.require_unboxed(call.thresholds, call.counts, call.tmp);
  rules.require_elements(call.src);
  rules.require_elements(call.dst, {kInt32});
  rules.require_elements(call.counts, {kInt32});
  rules.require_elements(call.thresholds, {element_size(call.src) == 2 ? kInt16 : kInt32, kOf<uint16_t, uint32_t>});
  rules.require(call.mode == pto::CmpMode::GT || call.mode == pto::CmpMode::EQ, "compares with CmpMode::GT or EQ");
  rules.require(rules.on_a5() || call.src.type != DType::I32 || call.mode == pto::CmpMode::EQ,
                "on A2/A3 compares int32_t only for equality", call.src);
}

struct IndexScatter {
  TileOperand dst;
  TileOperand src;
  TileOperand indices;
};

constexpr void check(Rules& rules, const IndexScatter& call) {
  rules.require_vec(call.dst, call.src, call.indices);
  rules.require_elements(call.dst);
  rules.require_same_elements(call.dst, call.src);
  rules.require_elements(call.indices, {element_size(call.dst) <= 2 ? types::kInt16 : types::kInt32});
}

struct PatternScatter {
  TileOperand dst;
  TileOperand src;
  Selection places;
};

constexpr void check(Rules& rules, const PatternScatter& call) {
  rules.require_vec(call.dst, call.src);
  rules.require_elements(call.dst);
  rules.require_same_elements(call.dst, call.src);
  rules.require(call.places.exists(), "needs a MaskPattern from P0101 to P1111");
}

ASCSIM_INSTRUCTION(IndexGather, tgather, "TGATHER", kUpTo32 & ~kInt8, kAny)
ASCSIM_INSTRUCTION(PatternGather, tgather_pattern, "TGATHER", kUpTo32 & ~kInt8, kAll | kFloat8 | set_of(DType::HiF8))
ASCSIM_INSTRUCTION(MatchGather, tgather_matches, "TGATHER", kReals | kOf<int32_t>, kReals | kIntegers)
ASCSIM_INSTRUCTION(BlockGather, tgatherb, "TGATHERB", kAny & ~kInt64)
ASCSIM_INSTRUCTION(IndexScatter, tscatter, "TSCATTER", kUpTo32, kAll)
ASCSIM_INSTRUCTION(PatternScatter, tscatter_pattern, "TSCATTER", kUpTo32, kAll)

}  // namespace ascsim::isa

namespace pto {

// Among how many elements a pattern picks one.
template <MaskPattern Mask>
constexpr int GetTimesByMask() {
  return ascsim_isa::Selection{Mask}.period();
}

template <typename Dst, typename Src, typename Index, ascsim_isa::AnyTile Tmp>
RecordEvent TGATHER(Dst& dst, Src& src, Index& indices, Tmp& tmp, ASCSIM_EVENTS) {
  using namespace ascsim_isa;
  ASCSIM_ENFORCE(signatures::tgather, IndexGather{static_operand<Dst>(), static_operand<Src>(), static_operand<Index>(),
                                                  static_operand<Tmp>()});
  return issue(ops::tgather, {operand(dst), operand(src), operand(indices), operand(tmp)}, ASCSIM_CALL);
}

template <typename Dst, typename Src, MaskPattern Mask = MaskPattern::P1111, auto Axis = GatherAxis::GATHER_ROW>
RecordEvent TGATHER(Dst& dst, Src& src, ASCSIM_EVENTS) {
  using namespace ascsim_isa;
  constexpr Selection kPicks{Mask, Axis == GatherAxis::GATHER_COL};
  ASCSIM_ENFORCE(signatures::tgather_pattern, PatternGather{static_operand<Dst>(), static_operand<Src>(), kPicks});
  return issue(ops::tgather_pattern, {operand(dst), operand(src), kPicks}, ASCSIM_CALL);
}

template <typename Dst, typename Src, typename Thresholds, typename Counts, typename Tmp, CmpMode Mode>
RecordEvent TGATHER(Dst& dst, Src& src, Thresholds& thresholds, Counts& counts, Tmp& tmp, int offset, ASCSIM_EVENTS) {
  using namespace ascsim_isa;
  ASCSIM_ENFORCE(signatures::tgather_matches,
                 MatchGather{static_operand<Dst>(), static_operand<Src>(), static_operand<Thresholds>(),
                             static_operand<Counts>(), static_operand<Tmp>(), Mode});
  return issue(ops::tgather_matches,
               {operand(dst), operand(src), operand(thresholds), operand(counts), operand(tmp), Mode,
                static_cast<uint32_t>(offset)},
               ASCSIM_CALL);
}

template <typename Dst, typename Src, typename Offsets>
RecordEvent TGATHERB(Dst& dst, Src& src, Offsets& offsets, ASCSIM_EVENTS) {
  using namespace ascsim_isa;
  ASCSIM_ENFORCE(signatures::tgatherb,
                 BlockGather{static_operand<Dst>(), static_operand<Src>(), static_operand<Offsets>()});
  return issue(ops::tgatherb, {operand(dst), operand(src), operand(offsets)}, ASCSIM_CALL);
}

template <typename Dst, typename Src, ascsim_isa::AnyTile Index>
RecordEvent TSCATTER(Dst& dst, Src& src, Index& indices, ASCSIM_EVENTS) {
  using namespace ascsim_isa;
  ASCSIM_ENFORCE(signatures::tscatter,
                 IndexScatter{static_operand<Dst>(), static_operand<Src>(), static_operand<Index>()});
  return issue(ops::tscatter, {operand(dst), operand(src), operand(indices)}, ASCSIM_CALL);
}

template <MaskPattern Mask = MaskPattern::P1111, auto Axis = ScatterAxis::SCATTER_ROW, typename Dst, typename Src>
RecordEvent TSCATTER(Dst& dst, Src& src, ASCSIM_EVENTS) {
  using namespace ascsim_isa;
  constexpr Selection kPlaces{Mask, Axis == ScatterAxis::SCATTER_COL};
  ASCSIM_ENFORCE(signatures::tscatter_pattern, PatternScatter{static_operand<Dst>(), static_operand<Src>(), kPlaces});
  return issue(ops::tscatter_pattern, {operand(dst), operand(src), kPlaces}, ASCSIM_CALL);
}

}  // namespace pto

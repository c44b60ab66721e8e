// Sorting. A sorted list holds 8-byte pairs, largest first: a value, and from byte 4 on a 32-bit index.
#pragma once

#include "ascsim/call.hpp"
#include "ascsim/machine/reorder.hpp"
#include "pto/instructions/element_size.hpp"

namespace pto {

// How many pairs a merge took from each list.
struct MrgSortExecutedNumList {
  uint16_t mrgSortList0;
  uint16_t mrgSortList1;
  uint16_t mrgSortList2;
  uint16_t mrgSortList3;
};

}  // namespace pto

namespace ascsim::isa {

struct TileSort {
  TileOperand dst;
  TileOperand src;
  TileOperand indices;
  TileOperand tmp = {};
};

constexpr void check(Rules& rules, const TileSort& call) {
  rules.require_plain(call.dst, call.src, call.indices);
  rules.require_vec(call.tmp);
  rules.require_elements(call.dst);
  rules.require_same_elements(call.dst, call.src);
  rules.require_elements(call.indices, {types::kOf<uint32_t>});
}

// Merges each four runs of the source into one.
struct RunMerge {
  TileOperand dst;
  TileOperand src;
  uint32_t run_elements = 0;
};

// Merges the lists into tmp, and copies the start of that to dst.
struct TileMerge {
  TileOperand dst;
  TileOperand tmp;
  TileOperand lists[kMergedLists] = {};
  bool until_exhausted = false;  // the call's result is then a MrgSortExecutedNumList
};

constexpr void check(Rules& rules, const TileMerge& call) {
  rules.require_elements(call.dst);
  for (const TileOperand tiles[] = {call.dst, call.tmp, call.lists[0], call.lists[1], call.lists[2], call.lists[3]};
       const TileOperand& tile : tiles) {
    rules.require_plain(tile);
    rules.require_same_elements(call.dst, tile);
    rules.require(tile.rows <= 1, "takes tiles of one row", tile);
  }
  const int64_t ub_bytes = rules.on_a5() ? 256 << 10 : 192 << 10;
  rules.require((int64_t{call.tmp.cols} + call.lists[0].cols) * element_size(call.dst) <= ub_bytes,
                "needs tiles that fit into UB together", call.lists[0]);
}

constexpr void check(Rules& rules, const RunMerge& call) { check(rules, TileMerge{call.dst, call.dst, {call.src}}); }

ASCSIM_INSTRUCTION(TileSort, tsort32, "TSORT32", kReals)
ASCSIM_INSTRUCTION(RunMerge, tmrgsort_runs, "TMRGSORT", kReals)
ASCSIM_INSTRUCTION(TileMerge, tmrgsort, "TMRGSORT", kReals)

template <typename... Tiles>
pto::RecordEvent issue_sort(Site site, const Tiles&... tiles) {
  ASCSIM_ENFORCE(signatures::tsort32, TileSort{static_operand<Tiles>()...});
  return issue(ops::tsort32, {operand(tiles)...}, Call{site});
}

template <typename Dst, typename Tmp, typename... Lists>
pto::RecordEvent issue_merge(const Call& call, bool until_exhausted, pto::MrgSortExecutedNumList& counts,
                             const Dst& dst, const Tmp& tmp, const Lists&... lists) {
  ASCSIM_ENFORCE(signatures::tmrgsort,
                 TileMerge{static_operand<Dst>(), static_operand<Tmp>(), {static_operand<Lists>()...}});
  return issue(ops::tmrgsort, {operand(dst), operand(tmp), {operand(lists)...}, until_exhausted}, call,
               until_exhausted ? &counts : nullptr);
}

}  // namespace ascsim::isa

namespace pto {

template <typename Dst, typename Src, typename Index>
RecordEvent TSORT32(Dst& dst, Src& src, Index& indices, ASCSIM_SITE) {
  return ascsim_isa::issue_sort(site, dst, src, indices);
}

template <typename Dst, typename Src, typename Index, ascsim_isa::AnyTile Tmp>
RecordEvent TSORT32(Dst& dst, Src& src, Index& indices, Tmp& tmp, ASCSIM_SITE) {
  return ascsim_isa::issue_sort(site, dst, src, indices, tmp);
}

template <typename Dst, ascsim_isa::AnyTile Src>
RecordEvent TMRGSORT(Dst& dst, Src& src, uint32_t block_length, ASCSIM_EVENTS) {
  using namespace ascsim_isa;
  ASCSIM_ENFORCE(signatures::tmrgsort_runs, RunMerge{static_operand<Dst>(), static_operand<Src>()});
  return issue(ops::tmrgsort_runs, {operand(dst), operand(src), block_length}, ASCSIM_CALL);
}

template <typename Dst, typename Tmp, typename A, typename B, bool Exhausted>
RecordEvent TMRGSORT(Dst& dst, MrgSortExecutedNumList& counts, Tmp& tmp, A& a, B& b, ASCSIM_EVENTS) {
  return issue_merge(ASCSIM_CALL, Exhausted, counts, dst, tmp, a, b);
}

template <typename Dst, typename Tmp, typename A, typename B, typename C, bool Exhausted>
RecordEvent TMRGSORT(Dst& dst, MrgSortExecutedNumList& counts, Tmp& tmp, A& a, B& b, C& c, ASCSIM_EVENTS) {
  return issue_merge(ASCSIM_CALL, Exhausted, counts, dst, tmp, a, b, c);
}

template <typename Dst, typename Tmp, typename A, typename B, typename C, typename D, bool Exhausted>
RecordEvent TMRGSORT(Dst& dst, MrgSortExecutedNumList& counts, Tmp& tmp, A& a, B& b, C& c, D& d, ASCSIM_EVENTS) {
  return issue_merge(ASCSIM_CALL, Exhausted, counts, dst, tmp, a, b, c, d);
}

// The columns that tmp needs for a merge of these lists.
template <typename... Lists>
constexpr uint32_t GETMRGSORTTMPSIZE() {
  return (Lists::Cols + ...);
}

}  // namespace pto

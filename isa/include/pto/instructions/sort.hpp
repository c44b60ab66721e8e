// Sorting. A sorted list holds 8-byte pairs, largest first: a value, and from byte 4 on a 32-bit index.
#pragma once

#include "ascsim/call.hpp"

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

namespace ops {
extern const Definition tsort32, tmrgsort_runs, tmrgsort_lists, tmrgsort_counts, tmrgsort_result;
}  // namespace ops

struct Merge {
  uint32_t run_elements = 0;
  bool until_exhausted = false;  // stops as soon as one list runs out
};

// Issues the merge into tmp, the reading of its counts, and the copy to the result.
void issue_merge(const Operands& operands, const Call& call);

template <typename Dst, typename Src, typename Index>
Operands sort_operands(const Dst& dst, const Src& src, const Index& indices, const TileOperand& tmp) {
  static_assert(PlainVectors<Dst, Src, Index>, "TSORT32 takes row-major Vec tiles");
  static_assert(OneOf<typename Dst::DType, float, half> && SameElements<Dst, Src>, "TSORT32 sorts half or float");
  static_assert(OneOf<typename Index::DType, uint32_t>, "TSORT32 takes uint32_t indices");
  return {.tiles = {operand(dst), operand(src), operand(indices), tmp}};
}

template <typename First, typename... Rest>
Operands merge_operands(Merge merge, void* counts, const First& first, const Rest&... rest) {
  static_assert(PlainVectors<First, Rest...> && First::Rows == 1 && ((Rest::Rows == 1) && ...),
                "TMRGSORT takes row-major Vec tiles of one row");
  static_assert(OneOf<typename First::DType, float, half> && SameElements<First, Rest...>,
                "TMRGSORT takes tiles that are all half or all float");
  return {.tiles = {operand(first), operand(rest)...}, .scalar_result = counts, .settings = Settings::of(merge)};
}

}  // namespace ascsim::isa

namespace pto {

template <typename Dst, typename Src, typename Index>
RecordEvent TSORT32(Dst& dst, Src& src, Index& indices, ASCSIM_SITE) {
  return issue(ascsim_isa::ops::tsort32, ascsim_isa::sort_operands(dst, src, indices, {}), ascsim_isa::Call{site});
}

template <typename Dst, typename Src, typename Index, ascsim_isa::AnyTile Tmp>
RecordEvent TSORT32(Dst& dst, Src& src, Index& indices, Tmp& tmp, ASCSIM_SITE) {
  return issue(ascsim_isa::ops::tsort32, ascsim_isa::sort_operands(dst, src, indices, ascsim_isa::operand(tmp)),
               ascsim_isa::Call{site});
}

template <typename Dst, ascsim_isa::AnyTile Src>
RecordEvent TMRGSORT(Dst& dst, Src& src, uint32_t block_length, ASCSIM_EVENTS) {
  return issue(ascsim_isa::ops::tmrgsort_runs,
               ascsim_isa::merge_operands({.run_elements = block_length}, nullptr, dst, src), ASCSIM_CALL);
}

template <typename Dst, typename Tmp, typename A, typename B, bool Exhausted>
RecordEvent TMRGSORT(Dst& dst, MrgSortExecutedNumList& counts, Tmp& tmp, A& a, B& b, ASCSIM_EVENTS) {
  issue_merge(ascsim_isa::merge_operands({.until_exhausted = Exhausted}, &counts, dst, tmp, a, b), ASCSIM_CALL);
  return {site};
}

template <typename Dst, typename Tmp, typename A, typename B, typename C, bool Exhausted>
RecordEvent TMRGSORT(Dst& dst, MrgSortExecutedNumList& counts, Tmp& tmp, A& a, B& b, C& c, ASCSIM_EVENTS) {
  issue_merge(ascsim_isa::merge_operands({.until_exhausted = Exhausted}, &counts, dst, tmp, a, b, c), ASCSIM_CALL);
  return {site};
}

template <typename Dst, typename Tmp, typename A, typename B, typename C, typename D, bool Exhausted>
RecordEvent TMRGSORT(Dst& dst, MrgSortExecutedNumList& counts, Tmp& tmp, A& a, B& b, C& c, D& d, ASCSIM_EVENTS) {
  issue_merge(ascsim_isa::merge_operands({.until_exhausted = Exhausted}, &counts, dst, tmp, a, b, c, d), ASCSIM_CALL);
  return {site};
}

// The columns that tmp needs for a merge of these lists.
template <typename... Lists>
constexpr uint32_t GETMRGSORTTMPSIZE() {
  return (Lists::Cols + ...);
}

}  // namespace pto

// Gathering and scattering between tiles in UB.
#pragma once

#include "ascsim/call.hpp"

namespace ascsim::isa {

namespace ops {
extern const Definition tgather, tgather_blocks, tgather_pattern, tgather_matches, tgather_positions;
extern const Definition tscatter, tscatter_pattern, tscatter_clear;
}  // namespace ops

// One element, or one whole row, in every `period`.
struct Pattern {
  int period = 1;
  int phase = 0;
  bool whole_rows = false;
};

struct MatchSearch {
  bool greater = false;  // than the row's threshold; otherwise equal to it
  uint32_t first_position = 0;
};

// These issue the several steps that the instruction takes on the target.
void issue_match_search(const Operands& operands, Architecture target, const Call& call);
void issue_scatter(const Definition& definition, const Operands& operands, Architecture target, const Call& call);

constexpr Pattern pattern_of(pto::MaskPattern mask, bool whole_rows) {
  const int number = static_cast<int>(mask);
  if (mask <= pto::MaskPattern::P1010) return {2, number - static_cast<int>(pto::MaskPattern::P0101), whole_rows};
  if (mask <= pto::MaskPattern::P1000) return {4, number - static_cast<int>(pto::MaskPattern::P0001), whole_rows};
  return {1, 0, whole_rows};
}

template <typename T>
inline constexpr size_t kElementBytes = sizeof(typename T::DType);

template <typename T>
concept GatherableElements = kTargetIsA5 || kElementBytes<T> == 2 || kElementBytes<T> == 4;

template <typename Dst, typename Src>
consteval void check_scatter() {
  using T = typename Dst::DType;
  static_assert(PlainVectors<Dst, Src> && SameElements<Dst, Src>, "TSCATTER takes row-major Vec tiles of one type");
  static_assert(Real<T> || (std::is_integral_v<T> && (kTargetIsA5 || sizeof(T) <= 4)),
                "TSCATTER takes half, bfloat16_t, float and integers; 64-bit ones only on A5");
}

}  // namespace ascsim::isa

namespace pto {

// Among how many elements a pattern picks one.
template <MaskPattern Mask>
constexpr int GetTimesByMask() {
  return ascsim_isa::pattern_of(Mask, false).period;
}

template <typename Dst, typename Src, typename Index, ascsim_isa::AnyTile Tmp>
RecordEvent TGATHER(Dst& dst, Src& src, Index& indices, Tmp& tmp, ASCSIM_EVENTS) {
  using namespace ascsim_isa;
  static_assert(PlainVectors<Dst, Index> && Src::Loc == TileType::Vec && SameElements<Dst, Src>,
                "TGATHER takes Vec tiles, with row-major indices and a row-major result of the source's type");
  static_assert(GatherableElements<Dst>, "A2/A3 gathers elements of 16 and 32 bits only");
  static_assert(kElementBytes<Index> == 4 || (kTargetIsA5 && kElementBytes<Index> == 2 && kElementBytes<Dst> <= 2),
                "TGATHER takes 32-bit indices; A5 also takes 16-bit ones for elements of up to 16 bits");
  static_assert(kTargetIsA5 || SameElements<Index, Tmp>, "TGATHER's tmp must have the type of its indices");
  return issue(ops::tgather, {.tiles = {operand(dst), operand(src), operand(indices), operand(tmp)}}, ASCSIM_CALL);
}

template <typename Dst, typename Src, MaskPattern Mask = MaskPattern::P1111, auto Axis = GatherAxis::GATHER_ROW>
RecordEvent TGATHER(Dst& dst, Src& src, ASCSIM_EVENTS) {
  using namespace ascsim_isa;
  static_assert(PlainVectors<Dst, Src> && kElementBytes<Dst> == kElementBytes<Src>,
                "TGATHER by a pattern takes row-major Vec tiles with elements of one size");
  static_assert(GatherableElements<Dst>, "A2/A3 gathers elements of 16 and 32 bits only");
  static_assert(kElementBytes<Dst> < 8 || Axis == GatherAxis::GATHER_ROW, "GATHER_COL takes no 64-bit elements");
  return issue(ops::tgather_pattern,
               {.tiles = {operand(dst), operand(src)},
                .settings = Settings::of(pattern_of(Mask, Axis == GatherAxis::GATHER_COL))},
               ASCSIM_CALL);
}

template <typename Dst, typename Src, typename Thresholds, typename Counts, typename Tmp, CmpMode Mode>
RecordEvent TGATHER(Dst& dst, Src& src, Thresholds& thresholds, Counts& counts, Tmp& tmp, int offset, ASCSIM_EVENTS) {
  using namespace ascsim_isa;
  using T = typename Src::DType;
  static_assert(PlainVectors<Dst, Src> && UnboxedVector<Thresholds> && UnboxedVector<Counts>,
                "TGATHER by a comparison takes Vec tiles, with a row-major source and result");
  static_assert(OneOf<typename Dst::DType, int32_t, uint32_t> && kElementBytes<Counts> == 4,
                "TGATHER by a comparison writes 32-bit positions and counts");
  static_assert(Mode == CmpMode::GT || Mode == CmpMode::EQ, "TGATHER compares with CmpMode::GT or CmpMode::EQ");
  if constexpr (kTargetIsA5) {
    static_assert(OneOf<T, float, half> || (std::is_integral_v<T> && sizeof(T) <= 4),
                  "TGATHER compares half, float and integers of up to 32 bits");
    static_assert(OneOf<typename Thresholds::DType, uint16_t, uint32_t>, "the thresholds are uint16_t or uint32_t");
  } else {
    static_assert(OneOf<T, float, half> || (OneOf<T, int32_t> && Mode == CmpMode::EQ),
                  "on A2/A3 TGATHER compares half and float, and int32_t for equality");
    static_assert(std::is_integral_v<typename Thresholds::DType> && kElementBytes<Thresholds> == sizeof(T),
                  "the thresholds are integers as wide as the source's elements");
  }
  issue_match_search({.tiles = {operand(dst), operand(src), operand(thresholds), operand(counts), operand(tmp)},
                      .settings = Settings::of(MatchSearch{Mode == CmpMode::GT, static_cast<uint32_t>(offset)})},
                     kTarget, ASCSIM_CALL);
  return {site};
}

template <typename Dst, typename Src, typename Offsets>
RecordEvent TGATHERB(Dst& dst, Src& src, Offsets& offsets, ASCSIM_EVENTS) {
  using namespace ascsim_isa;
  static_assert(PlainVectors<Dst, Offsets> && Src::Loc == TileType::Vec,
                "TGATHERB takes Vec tiles, with row-major offsets and a row-major result");
  static_assert(kElementBytes<Dst> <= 4 && kElementBytes<Offsets> == 4,
                "TGATHERB takes elements of up to 32 bits, and 32-bit offsets");
  return issue(ops::tgather_blocks, {.tiles = {operand(dst), operand(src), operand(offsets)}}, ASCSIM_CALL);
}

template <typename Dst, typename Src, ascsim_isa::AnyTile Index>
RecordEvent TSCATTER(Dst& dst, Src& src, Index& indices, ASCSIM_EVENTS) {
  using namespace ascsim_isa;
  check_scatter<Dst, Src>();
  static_assert(PlainVectors<Index> && std::is_integral_v<typename Index::DType> &&
                    kElementBytes<Index> == (kElementBytes<Dst> <= 2 ? 2 : 4),
                "TSCATTER takes row-major indices: of 16 bits for elements of up to 16 bits, otherwise of 32");
  issue_scatter(ops::tscatter, {.tiles = {operand(dst), operand(src), operand(indices)}}, kTarget, ASCSIM_CALL);
  return {site};
}

template <MaskPattern Mask = MaskPattern::P1111, auto Axis = ScatterAxis::SCATTER_ROW, typename Dst, typename Src>
RecordEvent TSCATTER(Dst& dst, Src& src, ASCSIM_EVENTS) {
  using namespace ascsim_isa;
  check_scatter<Dst, Src>();
  constexpr bool kWholeRows = Axis == ScatterAxis::SCATTER_COL || Mask == MaskPattern::P1111;
  issue_scatter(ops::tscatter_pattern,
                {.tiles = {operand(dst), operand(src)}, .settings = Settings::of(pattern_of(Mask, kWholeRows))},
                kTarget, ASCSIM_CALL);
  return {site};
}

}  // namespace pto

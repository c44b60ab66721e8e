// TMOV, TEXTRACT and TINSERT from a Vec tile to a Vec tile.
#pragma once

#include "ascsim/call.hpp"
#include "pto/instructions/element_size.hpp"

namespace ascsim::isa {

struct UbMove {
  TileOperand dst;
  TileOperand src;
};

constexpr void check(Rules& rules, const UbMove& call) {
  const TileOperand &dst = call.dst, &src = call.src;
  rules.require_vec(dst, src);
  rules.require(element_size(dst) == element_size(src), "needs elements of one size", dst);
  const bool regroups = src.layout == Layout::Nd && (dst.layout == Layout::Nz || dst.layout == Layout::Zn);
  rules.require(src.layout == dst.layout || (rules.on_a5() && regroups),
                "keeps the layout of a Vec tile, except from ND to NZ or ZN on A5", dst);
  if (regroups)
    rules.require_elements(
        dst, {types::kAny & ~(types::kInt16 | types::kInt64 | types::set_of(DType::U32, DType::I4, DType::F8E8M0))});
  rules.require(rules.on_a5() || (dst.rows == src.rows && dst.cols == src.cols),
                "needs tiles of one shape on A2/A3, unlike TEXTRACT and TINSERT", dst);
}

ASCSIM_INSTRUCTION(UbMove, tmov_vector, "TMOV", kAny)

// The valid part of one tile, and as much of the other from (row, col) on.
struct UbWindow {
  TileOperand dst;
  TileOperand src;
  bool inserts = false;  // the window lies in dst
  uint16_t row = 0;
  uint16_t col = 0;

  constexpr const TileOperand& part() const { return inserts ? src : dst; }
  constexpr const TileOperand& whole() const { return inserts ? dst : src; }
  constexpr bool is_one_element() const {
    return part().has_static_shape() && part().valid_rows == 1 && part().valid_cols == 1;
  }
};

constexpr void check(Rules& rules, const UbWindow& call) {
  const TileOperand &part = call.part(), &whole = call.whole();
  rules.require_vec(call.dst, call.src);
  rules.require_elements(call.dst);
  rules.require_same_elements(call.dst, call.src);
  const bool in_strips = part.layout == Layout::Nz;
  rules.require(part.layout == whole.layout && (in_strips || part.layout == Layout::Nd),
                "moves a window from ND to ND or from NZ to NZ", call.dst);
  if (!rules.on_a5() && in_strips && call.inserts && call.is_one_element()) return;
  rules.require(part.cols <= whole.cols && (part.rows <= whole.rows || (rules.on_a5() && in_strips)),
                "needs a window no larger than the other tile", part);
  rules.require(rules.on_a5() || call.is_one_element() || element_size(part) > 1 ||
                    (part.static_cols && part.valid_cols % 2 == 0),
                "on A2/A3 needs a static, even number of valid columns in a window of bytes", part);
}

namespace types {
inline constexpr Set kNzWindows = kReals | kBF16 | kOf<int8_t, int32_t>;
inline constexpr Set kWindowsOnA5 = kNzWindows | kFloat8 | kFloat4 | set_of(DType::HiF8, DType::F8E8M0);
}  // namespace types

ASCSIM_INSTRUCTION(UbWindow, textract_vector, "TEXTRACT", kUpTo32, kWindowsOnA5)
ASCSIM_INSTRUCTION(UbWindow, tinsert_vector, "TINSERT", kUpTo32, kWindowsOnA5)

// Two windows of an ND tile, each of which becomes an NZ tile.
struct TwoWindows {
  TileOperand first;
  TileOperand second;
  TileOperand src;
  uint16_t first_row = 0;
  uint16_t first_col = 0;
  uint16_t second_row = 0;
  uint16_t second_col = 0;
};

constexpr void check(Rules& rules, const TwoWindows& call) {
  rules.require_plain(call.src);
  rules.require_vec(call.first, call.second);
  rules.require(call.first.layout == Layout::Nz && call.second.layout == Layout::Nz, "needs two results in NZ");
  rules.require_elements(call.src);
  rules.require_same_elements(call.src, call.first, call.second);
  rules.require(rules.on_a5() || (!call.first.spare_row && !call.second.spare_row),
                "writes CompactMode::RowPlusOne on A5 only");
}

ASCSIM_INSTRUCTION(TwoWindows, textract_twice, "TEXTRACT", kNzWindows, kWindowsOnA5)

template <typename Dst, typename Src>
pto::RecordEvent move_within_ub(const Call& call, const Dst& dst, const Src& src) {
  ASCSIM_ENFORCE(signatures::tmov_vector, UbMove{static_operand<Dst>(), static_operand<Src>()});
  return issue(ops::tmov_vector, {operand(dst), operand(src)}, call);
}

template <bool Inserts, typename Dst, typename Src>
pto::RecordEvent move_window_within_ub(const Call& call, const Dst& dst, const Src& src, int row, int col) {
  ASCSIM_ENFORCE(Inserts ? signatures::tinsert_vector : signatures::textract_vector,
                 UbWindow{static_operand<Dst>(), static_operand<Src>(), Inserts});
  return issue(Inserts ? ops::tinsert_vector : ops::textract_vector,
               {operand(dst), operand(src), Inserts, static_cast<uint16_t>(row), static_cast<uint16_t>(col)}, call);
}

}  // namespace ascsim::isa

namespace pto {

template <typename First, typename Second, ascsim_isa::AnyTile Src>
  requires(Src::Loc == TileType::Vec)
RecordEvent TEXTRACT(First& first, Second& second, Src& src, uint16_t first_row = 0, uint16_t first_col = 0,
                     uint16_t second_row = 0, uint16_t second_col = 0, ASCSIM_EVENTS) {
  using namespace ascsim_isa;
  ASCSIM_ENFORCE(signatures::textract_twice,
                 TwoWindows{static_operand<First>(), static_operand<Second>(), static_operand<Src>()});
  return issue(ops::textract_twice,
               {operand(first), operand(second), operand(src), first_row, first_col, second_row, second_col},
               ASCSIM_CALL);
}

}  // namespace pto

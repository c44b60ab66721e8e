// The records and rules of the moves of MX scales: into L1, and from there to the buffers beside L0A and L0B.
#pragma once

#include "ascsim/call.hpp"

namespace ascsim::isa {

struct ScalesFromGlobal {
  TileOperand tile;
  GlobalOperand global;
  pto::Layout from = pto::Layout::MX_A_ND;

  constexpr bool is_left() const { return from <= pto::Layout::MX_A_ZZ; }
};

struct ScaleMove {
  TileOperand dst;
  TileOperand src;
  int64_t row = 0;
  int64_t col = 0;

  constexpr bool is_left() const { return dst.space == Space::LeftScales; }
};

// The scales of TGEMV's one row lie plainly.
constexpr bool holds_scales(const TileOperand& tile, bool is_left) {
  if (is_left && tile.rows == 1) return true;
  return tile.layout == (is_left ? Layout::Zz : Layout::Nn) && tile.fractal_rows * tile.fractal_cols == 32;
}

inline constexpr const char* kScaleLayoutRule =
    "needs fractals of 32 bytes, which are RowMajor in RowMajor for A's scales and ColMajor in ColMajor for B's";

constexpr void check(Rules& rules, const ScalesFromGlobal& call) {
  rules.require(call.tile.space == Space::L1, "loads MX scales into a Mat tile", call.tile);
  rules.require_elements(call.tile);
  rules.require(holds_scales(call.tile, call.is_left()), kScaleLayoutRule, call.tile);
}

constexpr void check(Rules& rules, const ScaleMove& call) {
  rules.require(call.src.space == Space::L1, "fills a scale tile from a Mat tile", call.src);
  rules.require_elements(call.dst);
  rules.require_same_elements(call.src, call.dst);
  rules.require(holds_scales(call.src, call.is_left()), kScaleLayoutRule, call.src);
  rules.require(holds_scales(call.dst, call.is_left()), kScaleLayoutRule, call.dst);
}

namespace types {
inline constexpr Set kScales = set_of(DType::F8E8M0) | kOf<uint8_t> | kOf<int8_t>;
}  // namespace types

ASCSIM_INSTRUCTION(ScalesFromGlobal, tload_scales, "TLOAD", 0, kScales)
ASCSIM_INSTRUCTION(ScaleMove, tmov_scales, "TMOV", 0, kScales)
ASCSIM_INSTRUCTION(ScaleMove, textract_scales, "TEXTRACT", 0, kScales)

}  // namespace ascsim::isa

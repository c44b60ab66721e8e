// The records and rules of the moves into the cube core's buffers: from L1, and on A5 from UB to L1.
#pragma once

#include <initializer_list>

#include "ascsim/call.hpp"
#include "ascsim/machine/cube_loads.hpp"
#include "pto/instructions/element_size.hpp"
#include "pto/instructions/matmul.hpp"

namespace ascsim::isa {

enum class CubeMove : uint8_t { Whole, Extract, Insert };  // TMOV, TEXTRACT and TINSERT

// From L1 to L0A or L0B.
struct OperandMove {
  TileOperand dst;
  TileOperand src;
  CubeMove kind = CubeMove::Whole;
  bool k_aligned = false;
  // The source is a ConvTile, whose weights are a ZN matrix of that many columns.
  bool has_weights = false;
  int64_t weight_cols = 0;
  int64_t row = 0;
  int64_t col = 0;

  constexpr bool is_left() const { return dst.space == Space::L0a; }
  // The operand of TGEMV moves as it lies.
  constexpr bool is_plain_row() const {
    return is_left() && src.rows == 1 &&
           (src.layout == Layout::Nd || src.layout == Layout::Zz || src.layout == Layout::Zn);
  }
  constexpr bool transposes() const {
    const auto inner_order = [](Layout layout) { return layout <= Layout::Dn ? 0 : layout <= Layout::Zz ? 1 : 2; };
    return !has_weights && inner_order(src.layout) != inner_order(dst.layout);
  }
  // Whether only the fractals of the valid shape move, and arrive without gaps.
  constexpr bool packs(Architecture architecture) const {
    const bool has_spacious_form = is_left() && kind == CubeMove::Extract && architecture == Architecture::A2A3;
    return dst.compact || has_weights || (transposes() && element_size(src) == 1 && !has_spacious_form);
  }
};

constexpr void check_fractals(Rules& rules, const OperandMove& call) {
  const TileOperand &dst = call.dst, &src = call.src;
  const int32_t line = is_float4(src.type) ? 64 : 32 / element_size(src), side = line > 16 ? line : 16;
  const auto holds = [](const TileOperand& tile, int32_t rows, int32_t cols) {
    return tile.rows % rows == 0 && tile.cols % cols == 0;
  };
  const bool packs = call.packs(rules.architecture);
  if (call.is_plain_row()) {
    for (const TileOperand& tile : {src, dst})
      rules.require(holds(tile, 1, 16 * line), "moves a single row in multiples of 512 bytes", tile);
  } else if (call.transposes()) {
    constexpr const char* kRule =
        "transposes in squares, so it needs multiples of 16 rows and columns, or of 32 for bytes";
    rules.require(holds(src, side, side) || (packs && rules.on_a5()), kRule, src);
    rules.require(holds(dst, side, side) || packs, kRule, dst);
  } else if (!rules.on_a5()) {
    rules.require(call.is_left() ? holds(src, 16, line) : holds(src, line, 16), "needs whole fractals", src);
  }
}

constexpr void check(Rules& rules, const OperandMove& call) {
  const TileOperand &dst = call.dst, &src = call.src;
  rules.require(call.kind != CubeMove::Insert, "cannot insert a Mat tile: TINSERT reads Vec or Acc", src);
  rules.require(src.space == Space::L1, "reads a Vec, a Mat or an Acc tile", src);
  rules.require(call.is_left() || dst.space == Space::L0b, "moves a Mat tile to Left, Right, Bias or Scaling", dst);
  const bool is_alike = element_size(dst) == element_size(src);
  if (call.has_weights) {
    rules.require(dst.space == Space::L0b && dst.layout == Layout::Zn && is_alike,
                  "moves a ConvTile to a TileRight with elements of the same size", dst);
    return rules.require_elements(dst,
                                  {call.kind == CubeMove::Whole ? types::kUpTo32 : types::kMultiplied, types::kUpTo32});
  }
  const bool is_whole = call.kind == CubeMove::Whole, is_lenient = is_whole && !rules.on_a5();
  rules.require_elements(dst);
  if (!is_lenient || !is_alike || element_size(src) != 2) rules.require_same_elements(src, dst);
  rules.require(!is_whole || (dst.rows == src.rows && dst.cols == src.cols),
                "needs tiles of one shape; TEXTRACT moves a part", dst);
  if (!is_lenient) {
    const bool is_by_rows = src.layout == Layout::Nd || src.layout == Layout::Zz;
    rules.require(
        src.layout == Layout::Nz || src.layout == Layout::Zn || call.is_plain_row() || (is_whole && is_by_rows),
        "reads a Mat tile in NZ or ZN, or a single row", src);
    const Layout left = rules.on_a5() ? Layout::Nz : Layout::Zz;
    rules.require(dst.layout == (call.is_left() ? left : Layout::Zn),
                  "needs the layout of TileLeft or TileRight; TileLeft is ZZ on A2/A3 and NZ on A5", dst);
  }
  check_fractals(rules, call);
}

namespace types {
inline constexpr Set kOperandsOnA5 = kMultipliedOnA5 | set_of(DType::F8E8M0) | kFloat4;
}  // namespace types

ASCSIM_INSTRUCTION(OperandMove, tmov_to_l0, "TMOV", kUpTo32, kOperandsOnA5)
ASCSIM_INSTRUCTION(OperandMove, textract_to_l0, "TEXTRACT", kMultiplied, kOperandsOnA5)

// From L1 to the bias table or the FixPipe buffer.
struct TableMove {
  TileOperand dst;
  TileOperand src;
  CubeMove kind = CubeMove::Whole;
};

constexpr void check(Rules& rules, const TableMove& call) {
  using namespace types;
  const TileOperand &dst = call.dst, &src = call.src;
  const bool is_bias = dst.space == Space::Bias;
  rules.require(src.space == Space::L1, "fills Bias and Scaling tiles from a Mat tile", src);
  rules.require(call.kind == CubeMove::Whole && src.rows == 1 && dst.rows == 1 && src.cols == dst.cols,
                "cannot write this tile: TMOV fills Bias and Scaling tiles, from one row of the same length", dst);
  rules.require_elements(dst, {is_bias ? kF32 | kOf<int32_t> : kInt64});
  const Set same = set_of(dst.type);
  rules.require_elements(
      src, dst.type == DType::F32 ? Elements{kReals, kReals | kBF16} : Elements{same, is_bias ? same : kAny});
  const int32_t bytes = src.cols * element_size(rules.on_a5() ? dst : src);
  rules.require(bytes % (is_bias ? 64 : 128) == 0,
                "moves a bias in multiples of 64 bytes, and scales in multiples of 128", src);
  rules.require(!rules.on_a5() || bytes <= 4096, "on A5 moves at most 4096 bytes of bias or scales", dst);
}

ASCSIM_INSTRUCTION(TableMove, tmov_to_table, "TMOV", kF32 | kOf<int32_t> | kInt64)

// A5's, from a vector core's UB to the cube core's L1.
struct StagingMove {
  TileOperand dst;
  TileOperand src;
  CubeMove kind = CubeMove::Whole;
  int64_t pieces = 1;  // TInsertMode's
  int64_t row = 0;
  int64_t col = 0;
};

constexpr void check(Rules& rules, const StagingMove& call) {
  const TileOperand &dst = call.dst, &src = call.src;
  rules.require(src.space == Space::Ub && dst.space == Space::L1, "moves a Vec tile to Vec or Mat", dst);
  rules.require(rules.on_a5(), "moves Vec to Mat on A5 only; on A2/A3 go through global memory", dst);
  rules.require_same_elements(src, dst);
  rules.require_elements(src);
  const bool keeps_zn = call.kind == CubeMove::Insert && src.layout == Layout::Zn && dst.layout == Layout::Zn;
  rules.require(src.layout == Layout::Nd || src.layout == Layout::Nz || keeps_zn ||
                    (call.kind == CubeMove::Insert && src.layout == Layout::Zz),
                "moves a Vec tile to L1 as ND or NZ, and TINSERT also from ZN to ZN, and ZZ as if it were ND", src);
  rules.require(call.pieces == 1 || src.layout == Layout::Nz, "splits the insertion of an NZ tile only", src);
}

ASCSIM_INSTRUCTION(StagingMove, tmov_to_l1, "TMOV", 0, kOperandsOnA5)
ASCSIM_INSTRUCTION(StagingMove, textract_to_l1, "TEXTRACT", 0, kOperandsOnA5)
ASCSIM_INSTRUCTION(StagingMove, tinsert_to_l1, "TINSERT", 0, kOperandsOnA5 | kOf<int32_t>)

// An instruction's row and definition, where the kind of move chooses them.
template <typename Record>
struct CubeMoveRow {
  const Signature& signature;
  const DefinitionOf<Record>& definition;
};

constexpr CubeMoveRow<OperandMove> row_of(const OperandMove& move) {
  if (move.kind == CubeMove::Whole) return {signatures::tmov_to_l0, ops::tmov_to_l0};
  return {signatures::textract_to_l0, ops::textract_to_l0};
}

constexpr CubeMoveRow<TableMove> row_of(const TableMove& /*move*/) {
  return {signatures::tmov_to_table, ops::tmov_to_table};
}

constexpr CubeMoveRow<StagingMove> row_of(const StagingMove& move) {
  if (move.kind == CubeMove::Whole) return {signatures::tmov_to_l1, ops::tmov_to_l1};
  if (move.kind == CubeMove::Extract) return {signatures::textract_to_l1, ops::textract_to_l1};
  return {signatures::tinsert_to_l1, ops::tinsert_to_l1};
}

}  // namespace ascsim::isa

#include "isa/pto/elementwise/passes.hpp"

#include <fmt/format.h>

namespace ascsim::isa {
namespace {

bool is_known_dense(const TileOperand& tile) { return tile.static_cols && tile.valid_cols == tile.cols; }

// With one source, the types alone decide that the rows follow each other. They are not asked to be equally long.
bool are_one_row(Lowering& out, const TileOperand& dst, const TileOperand& a) {
  if (dst.rows == 1 && a.rows == 1) return true;
  if (!is_known_dense(dst) || !is_known_dense(a)) return false;
  if (a.cols != dst.cols && dst.valid_rows > 1) {
    out.report(Problem::Kind::Harmful,
               fmt::format("reads its source, whose rows have {} elements, as if they had the result's {}; so does a "
                           "board",
                           a.cols, dst.cols),
               "give the source and the result the same valid shape");
  }
  return true;
}

bool is_ragged(const Pass& pass, int64_t cols) { return cols > pass.lanes() && cols % pass.lanes() != 0; }

// Count mode takes what the repeat field would not hold, and what the caller prefers it for.
void as_one_row(const Pass& pass, const Rectangle& part, const Rectangle& judged, bool counts) {
  if (counts || ceil_div(judged.rows * judged.cols, pass.lanes()) > kMostRepeats)
    return pass.counted({1, part.rows * part.cols});
  pass.in_one_run(part.rows * part.cols);
}

// Tiles of so many rows go row by row. Returns false for taller ones.
bool by_rows_if_flat(const Pass& pass, const TileOperand& dst, int64_t rows) {
  constexpr int64_t kFewRepeats = 4;
  const Rectangle part = valid_part(dst);
  const int64_t strips = dst.cols / pass.lanes();
  if (rows > strips) return false;
  if ((strips > 1 && rows * strips < kFewRepeats) || part.cols % pass.lanes() != 0) {
    pass.counted(part);
  } else {
    for (int64_t row = 0; row < part.rows; ++row) pass.along(row, 0, part.cols / pass.lanes());
  }
  return true;
}

// Where strips are out of reach, a result of few rows gets only one strip, of at most `last_cols`.
void as_tall_tile(Lowering& out, const Pass& pass, const TileOperand& dst, int64_t rows, int64_t last_cols) {
  const Rectangle part = valid_part(dst);
  if (rows <= kMostRepeats && pass.can_go_down()) return pass.by_strips(part);
  if (dst.rows > pass.lanes()) return pass.by_rows_and_strip(part);
  const int64_t done = std::min(last_cols, pass.lanes());
  if (done < part.cols && part.rows > 0) {
    out.report(Problem::Kind::Harmful,
               fmt::format("computes only {} of its {} columns, as on a board, since a tile has more than {} rows or "
                           "rows of more than {} blocks",
                           done, part.cols, kMostRepeats, kMostRepeats),
               "give the source the result's tile type");
  }
  if (done > 0) pass.strip({part.rows, done});
}

}  // namespace

void pass_over_tiles(Lowering& out, VectorOpcode opcode, const TileOperand& dst, const TileOperand& a,
                     const TileOperand& b) {
  const Pass pass(out, {opcode, dst.type}, Rows::of(dst), Rows::of(a), Rows::of(b));
  const Rectangle part = valid_part(dst);
  if (a.cols != dst.cols || b.cols != dst.cols) return pass.by_rows_and_strip(part);
  if (dst.rows <= kMostRepeats && dst.cols < pass.lanes()) return pass.strip(part);
  if (is_known_dense(dst) || dst.rows == 1)
    return as_one_row(pass, part, {dst.rows, dst.cols}, is_ragged(pass, dst.cols));
  if (part.cols == dst.cols || part.rows == 1) return as_one_row(pass, part, part, is_ragged(pass, part.cols));
  if (!by_rows_if_flat(pass, dst, dst.rows)) as_tall_tile(out, pass, dst, dst.rows, part.cols);
}

void pass_with_scalar(Lowering& out, VectorOpcode opcode, const TileOperand& dst, const TileOperand& a,
                      ScalarOperand scalar, Pass::Expansion expand) {
  const Pass pass = Pass(out, {.opcode = opcode, .type = dst.type, .scalar = scalar}, Rows::of(dst), Rows::of(a))
                        .expanded_by(std::move(expand));
  const Rectangle part = valid_part(dst);
  if (are_one_row(out, dst, a)) return as_one_row(pass, part, {dst.rows, dst.cols}, is_ragged(pass, dst.cols));
  if (!by_rows_if_flat(pass, dst, std::max(dst.rows, a.rows))) as_tall_tile(out, pass, dst, dst.rows, part.cols);
}

void pass_over_tile(Lowering& out, VectorOpcode opcode, const TileOperand& dst, const TileOperand& a) {
  const Pass pass(out, {opcode, dst.type}, Rows::of(dst), Rows::of(a));
  const Rectangle part = valid_part(dst);
  if (are_one_row(out, dst, a)) return as_one_row(pass, part, {dst.rows, dst.cols}, false);
  if (a.rows == dst.rows && a.cols == dst.cols && (part.cols == dst.cols || part.rows == 1))
    return as_one_row(pass, part, part, false);
  if (!by_rows_if_flat(pass, dst, dst.rows))
    as_tall_tile(out, pass, dst, std::max(dst.rows, a.rows), part.cols % pass.lanes());
}

void fill_rows(Lowering& out, const TileOperand& dst, ScalarOperand scalar) {
  constexpr uint64_t kInBothBytes = 0x101;
  const bool of_bytes = size_of(dst.type) == 1;
  const int64_t per_element = of_bytes ? 2 : 1;
  if (of_bytes) scalar.bits *= kInBothBytes;
  const Pass pass(out, {.opcode = VectorOpcode::Duplicate, .type = of_bytes ? DType::U16 : dst.type, .scalar = scalar},
                  Rows::of(dst));
  const Rectangle part = valid_part(dst);
  if (!dst.static_cols && dst.rows > 1 && part.rows != 1)
    return pass.counted({part.rows, ceil_div(part.cols, per_element)});
  if (part.rows > 1 && part.cols != 0 && part.cols != dst.cols) {
    out.report(Problem::Kind::Harmful,
               fmt::format("fills {} elements in one run instead of {} rows of {}, as on a board, since the tile's "
                           "type gives its valid columns",
                           part.rows * part.cols, part.rows, part.cols),
               "make the valid columns DYNAMIC, or all of the tile's");
  }
  pass.counted({1, ceil_div(part.rows * part.cols, per_element)});
}

TileOperand as_halfwords(const TileOperand& tile) {
  const Rectangle part = valid_part(tile);
  TileOperand halfwords = tile;
  halfwords.type = DType::U16;
  halfwords.cols = static_cast<int32_t>(tile.cols * size_of(tile.type) / 2);
  halfwords.valid_cols = static_cast<int32_t>(ceil_div(part.cols * size_of(tile.type), 2));
  halfwords.static_cols = tile.static_cols && part.cols == tile.cols;  // an odd row of bytes only seems dense
  return halfwords;
}

}  // namespace ascsim::isa

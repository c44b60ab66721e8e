#include "isa/pto/elementwise/passes.hpp"

namespace ascsim::isa {
namespace {

// Rows with no gap between them are one long row. Count mode takes what the repeat field or a mask would not suit.
void as_one_row(const Pass& pass, const Rectangle& part, const Rectangle& judged) {
  const bool is_ragged = judged.cols > pass.lanes() && judged.cols % pass.lanes() != 0;
  if (is_ragged || ceil_div(judged.rows * judged.cols, pass.lanes()) > kMostRepeats)
    return pass.counted({1, part.rows * part.cols});
  pass.in_one_run(part.rows * part.cols);
}

// Flat tiles go by rows, and tall ones by strips.
void with_gaps(const Pass& pass, const TileOperand& dst, const Rectangle& part) {
  const int64_t strips = dst.cols / pass.lanes();
  if (dst.rows <= strips) {
    const bool is_tiny = strips > 1 && dst.rows * strips < 4;
    return is_tiny || part.cols % pass.lanes() != 0 ? pass.counted(part) : pass.whole_repeats_by_rows(part);
  }
  dst.rows <= kMostRepeats&& pass.can_go_down() ? pass.by_strips(part) : pass.by_rows_and_strip(part);
}

}  // namespace

void pass_over_tiles(Lowering& out, VectorOpcode opcode, const TileOperand& dst, const TileOperand& a,
                     const TileOperand& b) {
  const Pass pass(out, {opcode, dst.type}, Rows::of(dst), Rows::of(a), Rows::of(b));
  const Rectangle part = valid_part(dst);
  if (a.cols != dst.cols || b.cols != dst.cols) return pass.by_rows_and_strip(part);
  if (dst.rows <= kMostRepeats && dst.cols < pass.lanes()) return pass.strip(part);
  if ((dst.static_cols && part.cols == dst.cols) || dst.rows == 1) return as_one_row(pass, part, {dst.rows, dst.cols});
  if (part.cols == dst.cols || part.rows == 1) return as_one_row(pass, part, part);
  with_gaps(pass, dst, part);
}

}  // namespace ascsim::isa

// TMOV from a Vec tile to a Vec tile.
#include "isa/pto/ub_move/copies.hpp"
#include "pto/instructions/ub_move.hpp"

namespace ascsim::isa {
namespace {

Rectangle valid_in_both(const TileOperand& dst, const TileOperand& src) {
  const Rectangle room = valid_part(dst), held = valid_part(src);
  return {std::min(room.rows, held.rows), std::min(room.cols, held.cols)};
}

// It copies whole blocks, and takes every layout for rows of elements.
void move_on_a2a3(Lowering& out, const UbMove& call) {
  const TileOperand& dst = call.dst;
  const Rectangle part = valid_in_both(dst, call.src);
  if (part.rows * part.cols == 0) return;
  const bool as_one_run = part.cols == dst.cols || (dst.static_cols && dst.valid_cols == dst.cols);
  const int64_t bursts = as_one_run ? 1 : part.rows;
  const int64_t blocks = ceil_div(as_one_run ? part.rows * dst.cols : part.cols, elements_per_block(dst));
  if (dst.layout != Layout::Nd &&
      (bursts > 1 || address_of(dst, part.rows - 1, part.cols - 1) >= dst.address + blocks * kBlockBytes)) {
    out.report(Problem::Kind::Harmful,
               "takes its tiles for row-major ones, so it misses some of their valid elements, as on a board",
               "make the whole tiles valid, or use TEXTRACT");
  }
  const int64_t pitch = (runs_along_rows(dst) ? dst.cols : 1) * size_of(dst.type);
  for (int64_t row = 0; row < bursts; ++row)
    emit(out, UbCopy{at(dst) + row * pitch, at(call.src) + row * pitch, 1, blocks});
}

RectangleCopy move_on_a5(TileOperand dst, TileOperand src) {
  if (src.layout == Layout::Nd && dst.layout == Layout::Zn) {
    const Rectangle part = valid_part(dst);
    if (part.rows % dst.fractal_rows != 0 || part.cols % dst.fractal_cols != 0 || part.cols != src.cols) {
      throw OperandError(OperandError::Kind::Misaligned, "ND becomes ZN only in whole fractals and whole source rows",
                         "make the valid shape a multiple of a fractal, and as wide as the source tile");
    }
    return {packed(dst, part.rows, part.cols), src, part, part};
  }
  if (src.layout == Layout::Nd && dst.layout == Layout::Nz) {
    const Rectangle part{valid_part(src).rows, valid_part(dst).cols};
    return {as_scattered(dst), src, part, part};
  }
  if (src.layout == Layout::Dn) dst = transposed(dst), src = transposed(src);
  return {dst, src, valid_in_both(dst, src), valid_in_both(dst, src)};
}

}  // namespace

namespace ops {
const DefinitionOf<UbMove> tmov_vector = define<UbMove>(signatures::tmov_vector, [](Lowering& out, const UbMove& call) {
  out.on_a5() ? copy_by_function(out, move_on_a5(call.dst, call.src)) : move_on_a2a3(out, call);
});
}  // namespace ops

}  // namespace ascsim::isa

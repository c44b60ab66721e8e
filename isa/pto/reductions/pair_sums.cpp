// TPAIRREDUCESUM.
#include "isa/pto/reductions/functions.hpp"

namespace ascsim::isa {
namespace reductions {
namespace {

void sum_pairs(Lowering& out, const PairSums& call) {
  const TileOperand &dst = call.dst, &src = call.src;
  const Rectangle terms{valid_part(dst).rows, dst.valid_cols / 2 * 2};
  require_covers(out, src, terms);
  if (out.on_a5()) return emit(out, function_of(call));

  const int64_t lanes = lanes_per_repeat(dst.type), rest = terms.cols % lanes, whole = terms.cols - rest;
  // The library gives the result's stride in blocks, although the instruction counts it in units of four blocks.
  const int64_t dst_stride = Rows::of(dst).pitch / kBlockBytes;
  const auto add = [&](int64_t row, int64_t col, int64_t repeats) {
    emit(out, VectorReduction{VectorOpcode::Add, VectorReduction::Group::Pair, dst.type, at(dst, row, col / 2),
                              dst_stride, going_down(shifted(Rows::of(src), col * size_of(src.type)), row), repeats});
    out.barrier();
  };
  const bool goes_down = (has_full_rows(dst) && has_full_rows(src)) || (dst.rows == 1 && src.rows == 1);
  if (goes_down && whole > 0 && terms.rows > 1) {
    out.report(
        Problem::Kind::Harmful,
        "puts the sums of each further row four rows down instead of one: on A2/A3, PTO gives vcpadd a stride in "
        "the wrong unit where both tiles' types say that their rows are full",
        "make the valid columns of one tile DYNAMIC");
  }

  out.set_count_mode(false);
  for (int64_t col = 0; goes_down && col < whole; col += lanes) {
    for (int64_t row = 0; row < terms.rows; row += kMostRepeats)
      add(row, col, std::min(kMostRepeats, terms.rows - row));
  }
  for (int64_t row = 0; row < terms.rows; ++row) {
    for (int64_t col = 0; !goes_down && col < whole; col += lanes) add(row, col, 1);
    if (rest == 0) continue;
    begin_counting(out, rest);
    add(row, whole, 0);
    end_counting(out);
  }
}

}  // namespace
}  // namespace reductions

const DefinitionOf<PairSums> ops::tpairreducesum = define<PairSums>(signatures::tpairreducesum, reductions::sum_pairs);

}  // namespace ascsim::isa

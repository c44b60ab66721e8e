// And, or, not and exclusive or, and shifts by a tile.
#include "isa/pto/elementwise/whole_tiles.hpp"

namespace ascsim::isa {
namespace {

using Op = VectorOpcode;
using Rate = VectorClass;

void combine(Lowering& out, Op opcode, const TileOperand& dst, const TileOperand& a, const TileOperand& b) {
  if (size_of(dst.type) == 2) return pass_over_tiles(out, opcode, as_halfwords(dst), as_halfwords(a), as_halfwords(b));
  const Pass pass(out, {opcode, DType::U16}, Rows::of(dst), Rows::of(a), Rows::of(b));
  pass.by_rows_and_strip(valid_part(as_halfwords(dst)));
}

// The scalar is first spread over `dst`, which need not be the call's result.
void combine_with_terms(Lowering& out, Op opcode, const TileOperand& dst, const Terms& terms) {
  if (!terms.b.is_absent()) return combine(out, opcode, dst, terms.a, terms.b);
  fill_rows(out, dst, terms.scalar);
  out.barrier();
  combine(out, opcode, dst, terms.a, dst);
}

template <Op Opcode>
void and_or(Lowering& out, const Terms& terms) {
  combine_with_terms(out, Opcode, terms.dst, terms);
}

void invert(Lowering& out, const Terms& terms) {
  pass_over_tile(out, Op::Not, as_halfwords(terms.dst), as_halfwords(terms.a));
}

// (a | b) & ~(a & b). The first term covers the valid part of tmp.
void exclusive_or(Lowering& out, const Terms& terms) {
  const TileOperand &dst = terms.dst, &tmp = terms.tmp;
  out.scratch(tmp);
  if (tmp.valid_rows < dst.valid_rows || tmp.valid_cols < dst.valid_cols) {
    out.report(Problem::Kind::Harmful,
               "fills only the valid part of its tmp tile, which is smaller than the result's; as on a board, the "
               "rest of the result is wrong",
               "give the tmp tile the result's valid shape");
  }
  combine_with_terms(out, Op::Or, tmp, terms);
  out.barrier();
  combine_with_terms(out, Op::And, dst, terms);
  out.barrier();
  invert(out, Elementwise{dst, dst});
  out.barrier();
  combine(out, Op::And, dst, dst, tmp);
}

auto shift_by_tile(const Signature& signature, Arithmetic shift) {
  return define_elementwise<Elementwise>(
      signature, shift, {{Rate::Binary}},
      [shift](Lowering& out, const Terms& terms) { emit_scalar_loop(out, terms, shift); });
}

}  // namespace

namespace ops {
const DefinitionOf<Elementwise> tand =
    define_elementwise<Elementwise>(signatures::tand, Arithmetic::And, {{Rate::Binary}}, and_or<Op::And>);
const DefinitionOf<Elementwise> tor =
    define_elementwise<Elementwise>(signatures::tor, Arithmetic::Or, {{Rate::Binary}}, and_or<Op::Or>);
const DefinitionOf<Composite> tands =
    define_elementwise<Composite>(signatures::tands, Arithmetic::And, {{Rate::Unary}}, and_or<Op::And>);
const DefinitionOf<Composite> tors =
    define_elementwise<Composite>(signatures::tors, Arithmetic::Or, {{Rate::Unary}}, and_or<Op::Or>);
const DefinitionOf<Elementwise> tnot =
    define_elementwise<Elementwise>(signatures::tnot, Arithmetic::Not, {{Rate::Unary}}, invert);
const DefinitionOf<ExclusiveOr> txor =
    define_elementwise<ExclusiveOr>(signatures::txor, Arithmetic::Xor, {{Rate::Binary}}, exclusive_or);
const DefinitionOf<ExclusiveOr> txors =
    define_elementwise<ExclusiveOr>(signatures::txors, Arithmetic::Xor, {{Rate::Unary}}, exclusive_or);
const DefinitionOf<Elementwise> tshl = shift_by_tile(signatures::tshl, Arithmetic::ShiftLeft);
const DefinitionOf<Elementwise> tshr = shift_by_tile(signatures::tshr, Arithmetic::ShiftRight);
}  // namespace ops

}  // namespace ascsim::isa

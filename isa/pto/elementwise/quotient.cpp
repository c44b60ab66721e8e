// TDIVS, TRECIP and TRSQRT.
#include "isa/pto/elementwise/whole_tiles.hpp"
#include "pto/instructions/divide.hpp"

namespace ascsim::isa {
namespace {

using enum VectorOpcode;

// No instruction divides by a scalar, so each piece of the result is filled with it first.
void spread_and_divide(Lowering& out, const VectorOperation& piece, bool is_scalar_first) {
  emit(
      out,
      VectorOperation{
          .opcode = Duplicate, .type = piece.type, .dst = piece.dst, .scalar = piece.scalar, .repeats = piece.repeats});
  out.barrier();
  emit(out, VectorOperation{.opcode = Divide,
                            .type = piece.type,
                            .dst = piece.dst,
                            .a = is_scalar_first ? piece.dst : piece.a,
                            .b = is_scalar_first ? piece.a : piece.dst,
                            .repeats = piece.repeats});
}

// In place there is no room for that, and the divisor's rounded reciprocal is multiplied in.
void multiply_by_reciprocal(Lowering& out, VectorOperation piece) {
  piece.opcode = Multiply;
  piece.scalar = scalar_of_value(piece.type, 1 / read_lane<float>(piece.type, &piece.scalar.bits));
  piece.a.repeat_stride = piece.dst.repeat_stride;
  emit(out, piece);
}

void divide_with_scalar(Lowering& out, const TileAndScalar& call) {
  const Terms terms(call);
  const DType type = terms.dst.type;
  if (!out.on_a5() && is_skipped(out, terms)) return;
  require_sources(out, terms);
  if (!is_real(type) && size_of(type) < int64_t{sizeof(int64_t)})
    return emit_scalar_loop(out, terms, Arithmetic::Divide);
  if (out.on_a5()) return emit_function(out, terms, Arithmetic::Divide, {{VectorClass::Divide}});
  pass_with_scalar(out, Divide, terms.dst, terms.a, terms.scalar, [&](Lowering&, const VectorOperation& piece) {
    if (!call.is_scalar_first && piece.dst.address.offset == piece.a.address.offset)
      return multiply_by_reciprocal(out, piece);
    spread_and_divide(out, piece, call.is_scalar_first);
  });
}

void reciprocal(Lowering& out, const TileAndScalar& call) {
  divide_with_scalar(out, {call.dst, call.a, scalar_of_value(call.dst.type, 1), true});
}

// With tmp, which gets a block of ones, the root is divided into those instead of being estimated.
void reciprocal_root(Lowering& out, const Terms& terms) {
  if (terms.tmp.is_absent()) return pass_over_tile(out, Rsqrt, terms.dst, terms.a);
  const DType type = terms.dst.type;
  const Rectangle part = valid_part(terms.dst);
  const VectorOperand ones{out.scratch(terms.tmp), 0, 0};
  out.set_count_mode(true);
  out.set_mask(0, static_cast<uint64_t>(kBlockBytes / size_of(type)));
  emit(out, VectorOperation{.opcode = Duplicate, .type = type, .dst = ones, .scalar = scalar_of_value(type, 1)});
  out.set_mask(0, static_cast<uint64_t>(part.cols));
  for (int64_t row = 0; row < part.rows; ++row)
    emit(out, VectorOperation{.opcode = Sqrt, .type = type, .dst = {at(terms.dst, row)}, .a = {at(terms.a, row)}});
  out.barrier();
  for (int64_t row = 0; row < part.rows; ++row) {
    const VectorOperand roots{at(terms.dst, row)};
    emit(out, VectorOperation{.opcode = Divide, .type = type, .dst = roots, .a = ones, .b = roots});
  }
  out.set_count_mode(false);
  out.set_full_mask();
}

}  // namespace

namespace ops {
const DefinitionOf<TileAndScalar> tdivs = define<TileAndScalar>(signatures::tdivs, divide_with_scalar);
const DefinitionOf<TileAndScalar> trecip = define<TileAndScalar>(signatures::trecip, reciprocal);
const DefinitionOf<Composite> trsqrt = define_elementwise<Composite>(
    signatures::trsqrt, Arithmetic::Rsqrt, {{VectorClass::Exp}, {VectorClass::Divide}}, reciprocal_root);
}  // namespace ops

}  // namespace ascsim::isa

// TPOW and TPOWS. A2/A3 takes exp(b ln a) of floats, and leaves signs, special cases and integers to its scalar unit.
#include <cmath>

#include "isa/machine/scalar/access.hpp"
#include "isa/pto/elementwise/whole_tiles.hpp"
#include "pto/instructions/divide.hpp"

namespace ascsim::isa {
namespace {

using enum VectorOpcode;

// `piece` is the product, with the base as its first source.
void raise_piece(Lowering& out, VectorOperation piece, bool of_magnitude) {
  const auto function = [&](VectorOpcode opcode) {
    emit(out, VectorOperation{
                  .opcode = opcode, .type = piece.type, .dst = piece.dst, .a = piece.a, .repeats = piece.repeats});
    piece.a = piece.dst;
  };
  if (of_magnitude) {
    function(Abs);
    out.barrier();
  }
  function(Log);
  out.barrier();
  emit(out, piece);
  out.barrier();
  function(Exp);
}

void raise_rows(Lowering& out, const TileOperand& to, const Terms& terms, bool of_magnitude) {
  const auto expand = [&](Lowering&, const VectorOperation& piece) { raise_piece(out, piece, of_magnitude); };
  if (terms.b.is_absent()) return pass_with_scalar(out, Multiply, to, terms.a, terms.scalar, expand);
  const Pass pass(out, {Multiply, DType::F32}, Rows::of(to), Rows::of(terms.a), Rows::of(terms.b));
  pass.expanded_by(expand).by_rows_and_strip(valid_part(terms.dst));
}

float settled(float base, float exponent, float power, float of_magnitude) {
  if (exponent == 0 || (base == -1 && std::isinf(exponent))) return 1;
  if (base == 0) return exponent > 0 ? 0 : INFINITY;
  if (!std::isfinite(exponent) || std::trunc(exponent) != exponent) return power;
  return base < 0 && std::fmod(exponent, 2) != 0 ? -of_magnitude : of_magnitude;
}

void settle(Lowering& out, const Terms& terms, const TileOperand& magnitudes) {
  const Rectangle part = valid_part(terms.dst);
  Footprint footprint{region_of_rows(terms.dst, Access::Update, part), region_of_rows(terms.a, Access::Read, part),
                      region_of_rows(magnitudes, Access::Read, part)};
  if (!terms.b.is_absent()) footprint.push_back(region_of_rows(terms.b, Access::Read, part));
  const auto values = [=](const CoreMemory& memory) {
    const float scalar = read_lane<float>(DType::F32, &terms.scalar.bits);
    for (int64_t row = 0; row < part.rows; ++row) {
      const auto line = [&](const TileOperand& tile) {
        return reinterpret_cast<float*>(element(memory, tile, row, 0));
      };
      float* powers = line(terms.dst);
      const float *bases = line(terms.a), *exponents = line(terms.b), *of_magnitudes = line(magnitudes);
      for (int64_t col = 0; col < part.cols; ++col)
        powers[col] =
            settled(bases[col], terms.b.is_absent() ? scalar : exponents[col], powers[col], of_magnitudes[col]);
    }
  };
  out.hand_over(Pipe::Vector, Pipe::Scalar);
  emit(out, ScalarLoop{footprint, part.rows * part.cols * std::ssize(footprint), values});
  out.hand_over(Pipe::Scalar, Pipe::Vector);
}

void power(Lowering& out, Terms terms) {
  if (terms.dst.type == DType::U32) terms.dst.type = terms.a.type = terms.b.type = DType::I32;  // as the routine has it
  if (!is_real(terms.dst.type)) return emit_scalar_loop(out, terms, Arithmetic::Power);
  out.scratch(terms.tmp);
  // Of tmp, only the address and the capacity count.
  TileOperand magnitudes = terms.tmp;
  magnitudes.type = DType::F32;
  magnitudes.static_cols = magnitudes.static_cols && magnitudes.valid_cols == magnitudes.cols;
  magnitudes.valid_rows = terms.dst.valid_rows;
  magnitudes.valid_cols = terms.dst.valid_cols;
  if (terms.dst.valid_rows > 1 && terms.dst.valid_cols > magnitudes.cols) {
    throw OperandError(OperandError::Kind::Operand, "the rows of its tmp tile are shorter than the result's",
                       "give the tmp tile the result's type and valid shape");
  }
  magnitudes.rows = std::max(magnitudes.rows, magnitudes.valid_rows);
  magnitudes.cols = std::max(magnitudes.cols, magnitudes.valid_cols);
  raise_rows(out, magnitudes, terms, true);
  raise_rows(out, terms.dst, terms, false);
  settle(out, terms, magnitudes);
}

const LoopBody kOnA5{{VectorClass::Unary}, {VectorClass::Exp, 2}, {VectorClass::Binary}};

}  // namespace

namespace ops {
const DefinitionOf<Power> tpow = define_elementwise<Power>(signatures::tpow, Arithmetic::Power, kOnA5, power);
const DefinitionOf<Power> tpows = define_elementwise<Power>(signatures::tpows, Arithmetic::Power, kOnA5, power);
}  // namespace ops

}  // namespace ascsim::isa

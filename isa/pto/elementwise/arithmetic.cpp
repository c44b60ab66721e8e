// The elementwise instructions that are one machine instruction on A2/A3.
#include <fmt/format.h>

#include "isa/pto/elementwise/whole_tiles.hpp"
#include "pto/instructions/divide.hpp"

namespace ascsim::isa {
namespace {

using Op = VectorOpcode;
using Rate = VectorClass;
using enum Arithmetic;

auto of_tiles(const Signature& signature, Op opcode, Arithmetic arithmetic, const LoopBody& body = {{Rate::Binary}}) {
  return define_elementwise<Elementwise>(signature, arithmetic, body, [opcode](Lowering& out, const Terms& terms) {
    pass_over_tiles(out, opcode, terms.dst, terms.a, terms.b);
  });
}

auto of_tile(const Signature& signature, Op opcode, Arithmetic arithmetic, Rate rate) {
  return define_elementwise<Elementwise>(signature, arithmetic, {{rate}}, [opcode](Lowering& out, const Terms& terms) {
    pass_over_tile(out, opcode, terms.dst, terms.a);
  });
}

auto with_scalar(const Signature& signature, Op opcode, Arithmetic arithmetic, Shapes needs = Shapes::Covering) {
  const auto lower = [opcode](Lowering& out, const Terms& terms) {
    pass_with_scalar(out, opcode, terms.dst, terms.a, terms.scalar);
  };
  return define_elementwise<TileAndScalar>(signature, arithmetic, {{Rate::Unary}}, lower, needs);
}

// The scalar is negated as a float, which holds only 24 bits of an integer.
void add_negated(Lowering& out, const Terms& terms) {
  const DType type = terms.dst.type;
  const int64_t whole = is_real(type) ? 0 : read_lane<int64_t>(type, &terms.scalar.bits);
  const float value = is_real(type) ? read_lane<float>(type, &terms.scalar.bits) : static_cast<float>(whole);
  if (!is_real(type) && static_cast<int64_t>(value) != whole) {
    out.report(Problem::Kind::Harmful,
               fmt::format("subtracts {} instead of {}, as on a board, where the scalar passes through float",
                           static_cast<int64_t>(value), whole),
               "use TADDS with the negated scalar");
  }
  pass_with_scalar(out, Op::Add, terms.dst, terms.a, scalar_of_value(type, -value));
}

void multiply_by_minus_one(Lowering& out, const Terms& terms) {
  pass_with_scalar(out, Op::Multiply, terms.dst, terms.a, scalar_of_value(terms.dst.type, -1));
}

void add_scaled(Lowering& out, const Terms& terms) {
  if (terms.a.type == terms.dst.type) return pass_with_scalar(out, Op::AddProduct, terms.dst, terms.a, terms.scalar);
  const Pass pass(out,
                  {.opcode = Op::AddProduct, .type = DType::F16, .result_type = DType::F32, .scalar = terms.scalar},
                  Rows::of(terms.dst), Rows::of(terms.a));
  const Rectangle part = valid_part(terms.dst);
  if (!pass.can_go_down() || part.cols / pass.lanes() > part.rows) return pass.counted(part);
  for (int64_t row = 0; row < part.rows; row += kMostRepeats)
    pass.by_strips({std::min(kMostRepeats, part.rows - row), part.cols, row});
}

}  // namespace

namespace ops {
const DefinitionOf<Elementwise> tadd = of_tiles(signatures::tadd, Op::Add, Add);
const DefinitionOf<Elementwise> tsub = of_tiles(signatures::tsub, Op::Subtract, Subtract);
const DefinitionOf<Elementwise> tmul = of_tiles(signatures::tmul, Op::Multiply, Multiply);
const DefinitionOf<Elementwise> tdiv = of_tiles(signatures::tdiv, Op::Divide, Divide, {{Rate::Divide}});
const DefinitionOf<Elementwise> tmax = of_tiles(signatures::tmax, Op::Max, Max);
const DefinitionOf<Elementwise> tmin = of_tiles(signatures::tmin, Op::Min, Min);
const DefinitionOf<Elementwise> tsubrelu =
    of_tiles(signatures::tsubrelu, Op::SubtractRelu, SubtractRelu, {{Rate::Binary, 2}});
const DefinitionOf<Elementwise> tmuladddst =
    of_tiles(signatures::tmuladddst, Op::AddProduct, AddProduct, {{Rate::MultiplyAdd}});
const DefinitionOf<Elementwise> tfusedmuladd =
    of_tiles(signatures::tfusedmuladd, Op::ScaleAndAdd, ScaleAndAdd, {{Rate::MultiplyAdd}});
const DefinitionOf<Elementwise> tfusedmuladdrelu =
    of_tiles(signatures::tfusedmuladdrelu, Op::ScaleAndAddRelu, ScaleAndAddRelu, {{Rate::MultiplyAdd}, {Rate::Unary}});

const DefinitionOf<Elementwise> tabs = of_tile(signatures::tabs, Op::Abs, Abs, Rate::Unary);
const DefinitionOf<Elementwise> trelu = of_tile(signatures::trelu, Op::Relu, Relu, Rate::Unary);
const DefinitionOf<Elementwise> texp = of_tile(signatures::texp, Op::Exp, Exp, Rate::Exp);
const DefinitionOf<Elementwise> tlog = of_tile(signatures::tlog, Op::Log, Log, Rate::Exp);
const DefinitionOf<Elementwise> tsqrt = of_tile(signatures::tsqrt, Op::Sqrt, Sqrt, Rate::Exp);

const DefinitionOf<TileAndScalar> tadds = with_scalar(signatures::tadds, Op::Add, Add, Shapes::Equal);
const DefinitionOf<TileAndScalar> tmuls = with_scalar(signatures::tmuls, Op::Multiply, Multiply);
const DefinitionOf<TileAndScalar> tmaxs = with_scalar(signatures::tmaxs, Op::Max, Max);
const DefinitionOf<TileAndScalar> tmins = with_scalar(signatures::tmins, Op::Min, Min, Shapes::Equal);
const DefinitionOf<TileAndScalar> tshls = with_scalar(signatures::tshls, Op::ShiftLeft, ShiftLeft);
const DefinitionOf<TileAndScalar> tshrs = with_scalar(signatures::tshrs, Op::ShiftRight, ShiftRight);
const DefinitionOf<TileAndScalar> tlrelu = with_scalar(signatures::tlrelu, Op::LeakyRelu, LeakyRelu);
const DefinitionOf<TileAndScalar> tsubs =
    define_elementwise<TileAndScalar>(signatures::tsubs, Subtract, {{Rate::Unary}}, add_negated, Shapes::Equal);
const DefinitionOf<TileAndScalar> tneg =
    define_elementwise<TileAndScalar>(signatures::tneg, Negate, {{Rate::Unary}}, multiply_by_minus_one);
const DefinitionOf<ScaledSum> taxpy =
    define_elementwise<ScaledSum>(signatures::taxpy, AddProduct, {{Rate::MultiplyAdd}}, add_scaled, Shapes::Equal);
}  // namespace ops

}  // namespace ascsim::isa

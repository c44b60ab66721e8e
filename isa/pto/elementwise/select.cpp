// TCMP, TCMPS, TSEL, TSELS and TPRELU.
#include <fmt/format.h>

#include "isa/machine/scalar/access.hpp"
#include "isa/pto/elementwise/select_functions.hpp"
#include "isa/pto/elementwise/whole_tiles.hpp"

namespace ascsim::isa {
namespace {

using pto::CmpMode;
static_assert(static_cast<Relation>(CmpMode::LE) == Relation::LessOrEqual &&
              static_cast<Relation>(CmpMode::GE) == Relation::GreaterOrEqual);

TileOperand mask_for(Lowering& out, TileOperand mask, const Rectangle& part) {
  mask.cols *= static_cast<int32_t>(size_of(mask.type));
  mask.type = DType::U8;
  if (part.rows * part.cols > 0 && (part.rows > mask.rows || ceil_div(part.cols, 8) > mask.cols)) {
    out.report(Problem::Kind::Harmful,
               fmt::format("needs a mask of {} rows of {} bytes, but its mask tile has {} of {}; a board goes beyond",
                           part.rows, ceil_div(part.cols, 8), mask.rows, mask.cols),
               "give the mask tile a bit for each element");
  }
  return mask;
}

// The reals of the same width, which is all that the instructions take but for int32_t's equality.
DType real_like(DType type) { return size_of(type) == 4 ? DType::F32 : DType::F16; }

Relation relation_on_a2a3(Lowering& out, const Comparison& call) {
  if (call.mode <= CmpMode::NE) return Relation::Equal;
  if (call.a.type != DType::I32) return static_cast<Relation>(call.mode);
  out.report(Problem::Kind::Harmful, "compares int32_t for equality only, whatever the mode; so does a board",
             "use CmpMode::EQ or NE, or convert to float first");
  return Relation::Equal;
}

// Whole repeats of each row, and for NE the complement of whole rows of the mask.
void compare_rows(Lowering& out, const Comparison& call) {
  constexpr int64_t kRepeatsAtOnce = 240;  // whose bits fill whole blocks
  const DType type = call.a.type == DType::I32 ? DType::I32 : real_like(call.a.type);
  const Relation relation = relation_on_a2a3(out, call);
  const Rectangle part = valid_part(call.a);
  const int64_t lanes = lanes_per_repeat(type), repeats = ceil_div(part.cols, lanes);
  out.set_count_mode(false);
  out.set_full_mask();
  for (int64_t row = 0; row < part.rows; ++row) {
    for (int64_t done = 0; done < repeats; done += kRepeatsAtOnce) {
      const auto source = [&](const TileOperand& tile) { return VectorOperand{at(tile, row) + done * kRepeatBytes}; };
      emit(out, VectorCompare{relation, type, at(call.mask, row) + done * lanes / 8, source(call.a), source(call.b),
                              call.scalar, std::min(kRepeatsAtOnce, repeats - done)});
    }
  }
  if (call.mode != CmpMode::NE) return;
  out.barrier();
  const Pass complement(out, {VectorOpcode::Not, DType::U16}, Rows::of(call.mask), Rows::of(call.mask));
  complement.counted({1, part.rows * call.mask.cols / 2});
}

void compare(Lowering& out, Comparison call) {
  const Rectangle part = valid_part(call.a);
  call.mask = mask_for(out, call.mask, part);
  require_covers(out, call.b, part);
  if (out.on_a5()) return emit(out, function_of(call));
  if (!call.holder.is_absent()) {
    // The library exchanges a flag with MTE1 too, which is no pipe of a vector core.
    for (const Pipe writer : {Pipe::Vector, Pipe::Mte2}) out.hand_over(writer, Pipe::Scalar);
    call.scalar = {out.read(at(call.holder), size_of(call.a.type)), true};
  }
  compare_rows(out, call);
}

// For each row, the address of its bits goes through `spare` into the compare mask.
void select_of_tiles(Lowering& out, const MaskedChoice& call, Address spare) {
  const DType type = real_like(call.dst.type);
  const Rectangle part = valid_part(call.dst);
  constexpr int64_t kWordBits = 32;
  out.set_count_mode(true);
  for (int64_t row = 0; row < part.rows; ++row) {
    const Address bits = at(call.mask, row);
    out.set_mask(0, static_cast<uint64_t>(lanes_per_repeat(type) / kWordBits));
    emit(out, VectorOperation{.opcode = VectorOpcode::Duplicate,
                              .type = DType::U32,
                              .dst = {spare},
                              .scalar = scalar_operand(static_cast<uint32_t>(bits.offset))});
    out.barrier();
    emit(out, CompareMaskMove{spare, true});
    out.barrier();
    out.set_mask(0, static_cast<uint64_t>(part.cols));
    emit(out, VectorSelect{VectorSelect::Mode::ByAddress,
                           type,
                           {at(call.dst, row)},
                           {at(call.a, row)},
                           {at(call.b, row)},
                           1,
                           true,
                           bits});
  }
  out.set_count_mode(false);
  out.set_full_mask();
}

// The scalar unit stores the scalar without waiting for earlier readers of those bytes.
void select_or_scalar(Lowering& out, const MaskedChoice& call, Address spare) {
  const Rectangle part = valid_part(call.dst);
  emit(out, ElementAccess{spare, size_of(call.dst.type), call.scalar});
  out.set_count_mode(true);
  out.set_mask(0, static_cast<uint64_t>(part.cols));
  out.hand_over(Pipe::Scalar, Pipe::Vector);
  emit(out, CompareMaskMove{spare, true});
  out.barrier();
  for (int64_t row = 0; row < part.rows; ++row) {
    emit(out, VectorSelect{VectorSelect::Mode::OrScalar,
                           real_like(call.dst.type),
                           {at(call.dst, row)},
                           {at(call.a, row)},
                           {at(call.mask, row)}});
  }
  out.set_count_mode(false);
  out.set_full_mask();
}

void select_by_mask(Lowering& out, MaskedChoice call) {
  const Rectangle part = valid_part(call.dst);
  call.mask = mask_for(out, call.mask, part);
  for (const TileOperand& source : {call.a, call.b}) require_covers(out, source, part);
  if (out.on_a5()) return emit(out, function_of(call));
  (call.b.is_absent() ? select_or_scalar : select_of_tiles)(out, call, out.scratch(call.tmp));
}

// The products, of which those of positive elements are then replaced. The row behind the bits is the spare one.
void parametric_relu(Lowering& out, const Terms& terms) {
  out.scratch(terms.tmp);
  const Rectangle part = valid_part(terms.dst);
  // Too few rows are a matter of scratch, and reported as such.
  TileOperand tall = terms.tmp;
  tall.rows = std::max(tall.rows, terms.dst.valid_rows);
  const TileOperand mask = mask_for(out, tall, part);
  pass_over_tiles(out, VectorOpcode::Multiply, terms.dst, terms.a, terms.b);
  out.barrier();
  compare_rows(out, {.mask = mask, .a = terms.a, .scalar = scalar_of_value(terms.a.type, 0), .mode = CmpMode::GT});
  out.barrier();
  out.barrier();
  select_of_tiles(out, {.dst = terms.dst, .mask = mask, .a = terms.a, .b = terms.dst}, at(mask, part.rows));
}

}  // namespace

namespace ops {
const DefinitionOf<Comparison> tcmp = define<Comparison>(signatures::tcmp, compare);
const DefinitionOf<Comparison> tcmps = define<Comparison>(signatures::tcmps, compare);
const DefinitionOf<MaskedChoice> tsel = define<MaskedChoice>(signatures::tsel, select_by_mask);
const DefinitionOf<MaskedChoice> tsels = define<MaskedChoice>(signatures::tsels, select_by_mask);
const DefinitionOf<ParametricRelu> tprelu = define_elementwise<ParametricRelu>(
    signatures::tprelu, Arithmetic::LeakyRelu, {{VectorClass::Binary}}, parametric_relu);
}  // namespace ops

}  // namespace ascsim::isa

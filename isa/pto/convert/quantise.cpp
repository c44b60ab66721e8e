// TQUANT and TDEQUANT.
#include "pto/instructions/quantise.hpp"

#include "isa/machine/values/lanes.hpp"
#include "isa/machine/values/rounding.hpp"
#include "isa/pto/convert/convert.hpp"
#include "isa/pto/vector/loops.hpp"
#include "pto/instructions/rows.hpp"

namespace ascsim::isa {
namespace {

using enum DType;

float factor_of(const CoreMemory& memory, const TileOperand& factors, int64_t row) {
  return read_lane<float>(F32, element(memory, factors, row, 0));
}

// A5's TQUANT takes one factor after the other, whatever the shape of their tile.
TileOperand as_one_column(TileOperand factors) {
  factors.layout = Layout::Dn;
  factors.rows *= factors.cols;
  factors.valid_rows *= factors.valid_cols;
  factors.cols = factors.valid_cols = 1;
  return factors;
}

void quantise_rows(const RowQuantisation& call, const CoreMemory& memory) {
  auto lanes = make_lanes<float>(call.src.valid_cols);
  for (int64_t row = 0; row < call.src.valid_rows; ++row) {
    read_lanes(F32, element(memory, call.src, row, 0), lanes);
    const float scale = factor_of(memory, call.scales, row);
    for (float& lane : lanes) lane *= scale;
    const float offset = call.is_asymmetric ? factor_of(memory, call.offsets, row) : 0;
    for (float& lane : lanes) lane += offset;
    convert_elements({F32, call.dst.type}, std::as_bytes(std::span(lanes)).data(), element(memory, call.dst, row, 0),
                     call.src.valid_cols);
  }
}

void quantise_on_a5(Lowering& out, RowQuantisation call) {
  const Rectangle part = valid_part(call.src), column{part.rows, 1};
  require_inside(call.dst, part, "result");
  Footprint footprint = {region_of(call.dst, Access::Write, part), region_of(call.src, Access::Read, part)};
  for (TileOperand* factors : {&call.scales, &call.offsets}) {
    if (factors->is_absent()) continue;
    *factors = as_one_column(*factors);
    require_covers(out, *factors, column);
    footprint.push_back(region_of(*factors, Access::Read, column));
  }
  emit(out, VectorFunction{std::move(footprint),
                           {loop_by_rows(VectorClass::Binary, F32, part, call.is_asymmetric ? 2 : 1),
                            loop_by_rows(VectorClass::Convert, F32, part, 4)},
                           [=](const CoreMemory& memory) { quantise_rows(call, memory); }});
}

// The source is scaled in place. It is then converted through int32 in tmp, and through half in the source again.
void quantise_on_a2a3(Lowering& out, const RowQuantisation& call) {
  require_covers(out, call.src, valid_part(call.dst));
  const Address scratch = out.scratch(call.tmp);
  for (const auto& [definition, factors] :
       {std::pair(ops::trowexpandmul, call.scales), std::pair(ops::trowexpandadd, call.offsets)}) {
    if (factors.is_absent()) continue;
    const RowCombination combination{call.src, call.src, factors, call.tmp};
    definition.untyped->lower(out, &combination);
    out.barrier();
  }
  TileOperand words = call.src, halves = call.src;
  words.type = I32;
  words.address = static_cast<uint32_t>(scratch.offset);
  words.number = scratch.tile;
  halves.type = F16;
  halves.cols = static_cast<int32_t>(round_up(halves.cols, kBlockBytes / size_of(F16)));
  for (const auto& [to, from] : {std::pair(words, call.src), std::pair(halves, words), std::pair(call.dst, halves)}) {
    convert_on_a2a3(out, {to, from, {}, Rounding::NearestEven, Saturation::On});
    out.barrier();
  }
}

void lower_quantisation(Lowering& out, const RowQuantisation& call) {
  if (call.is_asymmetric && call.offsets.is_absent()) {
    throw OperandError(OperandError::Kind::Operand, "INT8_ASYM was given no offsets",
                       "pass the address of a tile of offsets");
  }
  out.on_a5() ? quantise_on_a5(out, call) : quantise_on_a2a3(out, call);
}

void dequantise_rows(const RowDequantisation& call, const CoreMemory& memory) {
  auto lanes = make_lanes<float>(call.dst.valid_cols);
  for (int64_t row = 0; row < call.dst.valid_rows; ++row) {
    convert_elements({call.src.type, F32}, element(memory, call.src, row, 0),
                     std::as_writable_bytes(std::span(lanes)).data(), call.dst.valid_cols);
    const float offset = factor_of(memory, call.offsets, row), scale = factor_of(memory, call.scales, row);
    for (float& lane : lanes) lane = (lane - offset) * scale;
    write_lanes(F32, lanes, element(memory, call.dst, row, 0));
  }
}

// Bytes become halves in every second block of the result's row, so that those can be widened where they lie.
void widen_row(Lowering& out, DType from, const Address& dst, const Address& source) {
  constexpr int64_t kHalfRepeat = kBlocksPerRepeat / 2;
  const auto convert = [&](DType type, DType result_type, VectorOperand to, VectorOperand a) {
    emit(out, VectorOperation{VectorOpcode::Convert, type, result_type, Rounding::Default, to, a});
    out.barrier();
  };
  if (from == I16) return convert(I16, F32, {dst}, {source, 1, kHalfRepeat});
  convert(I8, F16, {dst, 2, 2 * kBlocksPerRepeat}, {source, 1, kHalfRepeat});
  convert(F16, F32, {dst}, {dst, 2, kBlocksPerRepeat});
}

// The scalar unit fetches each row's two factors.
void scale_row(Lowering& out, const RowDequantisation& call, int64_t row) {
  out.hand_over(Pipe::Vector, Pipe::Scalar);
  const uint64_t offset = out.read(at(call.offsets, row), size_of(F32));
  const uint64_t scale = out.read(at(call.scales, row), size_of(F32), bits_of(1.0F));
  out.hand_over(Pipe::Scalar, Pipe::Vector);
  const VectorOperand lanes{at(call.dst, row)};
  for (const auto& [opcode, bits] :
       {std::pair(VectorOpcode::Add, offset ^ bits_of(-0.0F)), std::pair(VectorOpcode::Multiply, scale)}) {
    emit(out, VectorOperation{.opcode = opcode, .type = F32, .dst = lanes, .a = lanes, .scalar = {bits, true}});
    out.barrier();
  }
}

void lower_dequantisation(Lowering& out, const RowDequantisation& call) {
  const Rectangle part = valid_part(call.dst), column{part.rows, 1};
  require_covers(out, call.src, part);
  for (const TileOperand& factors : {call.scales, call.offsets}) require_covers(out, factors, column);
  if (out.on_a5()) {
    return emit(out, VectorFunction{
                         {region_of(call.dst, Access::Write, part), region_of(call.src, Access::Read, part),
                          region_of(call.scales, Access::Read, column), region_of(call.offsets, Access::Read, column)},
                         {loop_by_rows(VectorClass::Convert, F32, part, call.src.type == I8 ? 2 : 1),
                          loop_by_rows(VectorClass::Unary, F32, part, 2)},
                         [=](const CoreMemory& memory) { dequantise_rows(call, memory); }});
  }
  const auto for_each_row = [&](const auto& visit) {
    out.set_count_mode(true);
    out.set_mask(0, static_cast<uint64_t>(part.cols));
    for (int64_t row = 0; row < part.rows; ++row) visit(row);
    out.set_count_mode(false);
    out.set_full_mask();
  };
  for_each_row([&](int64_t row) { widen_row(out, call.src.type, at(call.dst, row), at(call.src, row)); });
  for_each_row([&](int64_t row) { scale_row(out, call, row); });
}

}  // namespace

namespace ops {
const DefinitionOf<RowQuantisation> tquant = define<RowQuantisation>(signatures::tquant, lower_quantisation);
const DefinitionOf<RowDequantisation> tdequant = define<RowDequantisation>(signatures::tdequant, lower_dequantisation);
}  // namespace ops

}  // namespace ascsim::isa

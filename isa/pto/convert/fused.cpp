// TADDRELUCONV, TSUBRELUCONV and TADDDEQRELU.
#include "isa/machine/values/arithmetic.hpp"
#include "isa/machine/values/rounding.hpp"
#include "isa/pto/vector/loops.hpp"
#include "pto/instructions/convert.hpp"
#include "pto/instructions/quantise.hpp"

namespace ascsim::isa {
namespace {

// The whole repeats of each row, and then the rest of each row by itself. `visit` takes a row, a column and repeats.
void row_by_row(Lowering& out, const Rectangle& part, int64_t lanes, const auto& visit) {
  const int64_t whole = part.cols / lanes;
  for (int64_t row = 0; row < part.rows; ++row) {
    for (int64_t done = 0; done < whole; done += kMostRepeats)
      visit(row, done * lanes, std::min(kMostRepeats, whole - done));
  }
  if (part.cols % lanes == 0) return;
  out.set_mask_to_first(part.cols % lanes);
  for (int64_t row = 0; row < part.rows; ++row) visit(row, whole * lanes, 1);
  out.set_full_mask();
}

Footprint footprint_of(const auto& call, const Rectangle& part) {
  return {region_of(call.dst, Access::Write, part), region_of(call.a, Access::Read, part),
          region_of(call.b, Access::Read, part)};
}

void narrow_rows(const ReluConversion& call, Arithmetic arithmetic, const CoreMemory& memory) {
  const DType from = call.a.type;
  with_lane_type(from, [&]<typename Lane>(Lane) {
    auto left = make_lanes<Lane>(call.dst.valid_cols), right = left;
    for (int64_t row = 0; row < call.dst.valid_rows; ++row) {
      read_lanes(from, element(memory, call.a, row, 0), left);
      read_lanes(from, element(memory, call.b, row, 0), right);
      evaluate({arithmetic, from, Architecture::A5}, left, right.data(), nullptr);
      if (is_real(from)) round_lanes(from, std::span(left));
      convert_elements({is_real(from) ? DType::F32 : DType::I64, call.dst.type}, std::as_bytes(std::span(left)).data(),
                       element(memory, call.dst, row, 0), call.dst.valid_cols);
    }
  });
}

DefinitionOf<ReluConversion> narrowing(const Signature& signature, VectorOpcode opcode, Arithmetic arithmetic) {
  return define<ReluConversion>(signature, [=](Lowering& out, const ReluConversion& call) {
    const Rectangle part = valid_part(call.dst);
    for (const TileOperand& source : {call.a, call.b}) require_covers(out, source, part);
    if (out.on_a5()) {
      const auto loop = [&](VectorClass operation) {
        return loop_over_tiles(operation, call.a.type, part, call.dst, call.a, call.b);
      };
      return emit(out, VectorFunction{footprint_of(call, part),
                                      {loop(VectorClass::Binary), loop(VectorClass::Unary), loop(VectorClass::Convert)},
                                      [=](const CoreMemory& memory) { narrow_rows(call, arithmetic, memory); }});
    }
    const Pass pass(out, {opcode, call.a.type, call.dst.type}, Rows::of(call.dst), Rows::of(call.a), Rows::of(call.b));
    row_by_row(out, part, pass.lanes(),
               [&](int64_t row, int64_t col, int64_t repeats) { pass.along(row, col, repeats); });
  });
}

void dequantise_sums(const DequantisedSum& call, const CoreMemory& memory) {
  auto left = make_lanes<int64_t>(call.dst.valid_cols), right = left;
  auto lanes = make_lanes<float>(call.dst.valid_cols);
  const auto scale = read_lane<float>(DType::F32, &call.scalar.bits);
  for (int64_t row = 0; row < call.dst.valid_rows; ++row) {
    read_lanes(DType::I32, element(memory, call.a, row, 0), left);
    read_lanes(DType::I32, element(memory, call.b, row, 0), right);
    for (size_t i = 0; i < lanes.size(); ++i)
      lanes[i] = static_cast<float>(static_cast<int32_t>(left[i] + right[i])) * scale;
    simd::map(simd::Function::Relu, lanes);
    write_lanes(DType::F16, lanes, element(memory, call.dst, row, 0));
  }
}

// A2/A3 keeps its intermediate results in tmp and in both sources, and scales in three steps.
void lower_dequantised_sum(Lowering& out, const DequantisedSum& call) {
  using enum VectorOpcode;
  using enum DType;
  const Rectangle part = valid_part(call.dst);
  for (const TileOperand& source : {call.a, call.b}) require_covers(out, source, part);
  if (out.on_a5()) {
    return emit(out, VectorFunction{footprint_of(call, part),
                                    {loop_by_rows(VectorClass::Binary, I32, part, 2),
                                     loop_by_rows(VectorClass::Convert, I32, part, 2),
                                     loop_by_rows(VectorClass::Unary, I32, part, 4)},
                                    [=](const CoreMemory& memory) { dequantise_sums(call, memory); }});
  }
  constexpr float kHeadroom = 0x1p17F;
  const Rows dst = Rows::of(call.dst), a = Rows::of(call.a), b = Rows::of(call.b),
             tmp{out.scratch(call.tmp), Rows::of(call.tmp).pitch};
  const auto times = [&](ScalarOperand factor) {
    return Pass(out, {.opcode = Multiply, .type = F32, .scalar = factor}, a, a);
  };
  const std::array steps = {Pass(out, {Add, I32}, tmp, a, b),
                            Pass(out, {Convert, I32, F32}, a, tmp),
                            times(scalar_operand(1 / kHeadroom)),
                            times(call.scalar),
                            times(scalar_operand(kHeadroom)),
                            Pass(out, {.opcode = Duplicate, .type = F32, .scalar = scalar_operand(0.0F)}, tmp),
                            Pass(out, {Max, F32}, b, a, tmp),
                            Pass(out, {Convert, F32, F16}, dst, b)};
  row_by_row(out, part, lanes_per_repeat(I32), [&](int64_t row, int64_t col, int64_t repeats) {
    for (const Pass& step : steps) {
      step.along(row, col, repeats);
      out.barrier();
    }
  });
}

}  // namespace

namespace ops {
const DefinitionOf<ReluConversion> taddreluconv =
    narrowing(signatures::taddreluconv, VectorOpcode::AddRelu, Arithmetic::AddRelu);
const DefinitionOf<ReluConversion> tsubreluconv =
    narrowing(signatures::tsubreluconv, VectorOpcode::SubtractRelu, Arithmetic::SubtractRelu);
const DefinitionOf<DequantisedSum> tadddeqrelu = define<DequantisedSum>(signatures::tadddeqrelu, lower_dequantised_sum);
}  // namespace ops

}  // namespace ascsim::isa

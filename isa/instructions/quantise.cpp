// TQUANT, TDEQUANT and TADDDEQRELU.
#include "pto/instructions/quantise.hpp"

#include <algorithm>

#include "isa/instructions/lowering.hpp"
#include "isa/machine/problem.hpp"
#include "isa/machine/values/arithmetic.hpp"
#include "isa/machine/values/rounding.hpp"

namespace ascsim::isa {
namespace {

using Class = VectorClass;

Region factors_region(const TileOperand& factors, int64_t rows) {
  return checked_region(factors, Access::Read, {rows, 1}, "column of scales or offsets");
}

void apply_scalar(Binary operation, std::span<float> values, float scalar) {
  apply(operation, values.data(), make_lanes<float>(std::ssize(values), scalar).data(), values);
}

float factor_of(const CoreMemory& memory, const TileOperand& factors, int64_t row) {
  return read_lane<float>(DType::F32, element(memory, factors, row, 0));
}

// A5's TQUANT takes one factor after the other, whatever the shape of their tile.
TileOperand quantise_factors(TileOperand factors, Architecture architecture) {
  if (architecture == Architecture::A2A3 || factors.rows == 0) return factors;
  factors.layout = Layout::Dn;
  factors.rows *= factors.cols;
  factors.cols = 1;
  return factors;
}

// A2/A3 scales the source in place, and converts through int32 in tmp and through half in the source again.
Chain lower_quantise(const Instruction& instruction, Architecture architecture) {
  const TileOperand& src = instruction.tiles[1];
  const Rectangle part = valid_part(src);
  const int64_t factors = instruction.tiles[4].rows == 0 ? 1 : 2;
  if (architecture == Architecture::A5)
    return {chain_per_row(src.type, part, {{Class::Binary, factors}, {Class::Convert, 4}})};
  VectorWork work = chain_per_row(src.type, part, {{Class::Convert, 3}});
  work.steps.push_back(step(Class::Broadcast, src.type, factors, ceil_div(part.rows, 8)));
  for (int64_t i = 0; i < factors; ++i) work.steps.push_back(strided_pass(Class::Binary, src.type, part));
  work.inner_barriers = 2 * factors + 3;
  const int64_t elements = part.rows == 0 ? 0 : (part.rows - 1) * src.cols + part.cols;
  return {closed(work),
          {region_of(src, Access::Update, part), scratch_run(instruction.tiles[3], elements * size_of(DType::I32))}};
}

Plan plan_quantise(const Instruction& instruction, Architecture architecture) {
  const TileOperand &dst = instruction.tiles[0], &src = instruction.tiles[1], &offset = instruction.tiles[4];
  if (dst.type == DType::U8 && offset.rows == 0) {
    throw OperandError(OperandError::Kind::OutOfBounds, "INT8_ASYM was given no offsets",
                       "pass the address of a tile of offsets");
  }
  const Rectangle part = valid_part(src);
  Plan plan = lowered_plan(architecture, lower_quantise(instruction, architecture),
                           {checked_region(dst, Access::Write, part, "result"), region_of(src, Access::Read, part),
                            factors_region(quantise_factors(instruction.tiles[2], architecture), part.rows)});
  if (offset.rows != 0) plan.footprint.push_back(factors_region(quantise_factors(offset, architecture), part.rows));
  return plan;
}

void quantise_rows(const Instruction& instruction, const CoreMemory& memory) {
  const TileOperand &dst = instruction.tiles[0], &src = instruction.tiles[1];
  const TileOperand scale = quantise_factors(instruction.tiles[2], memory.architecture);
  const TileOperand offset = quantise_factors(instruction.tiles[4], memory.architecture);
  auto lanes = make_lanes<float>(src.valid_cols);
  for (int64_t row = 0; row < src.valid_rows; ++row) {
    read_lanes(src.type, element(memory, src, row, 0), lanes);
    apply_scalar(Binary::Multiply, lanes, factor_of(memory, scale, row));
    if (offset.rows != 0) apply_scalar(Binary::Add, lanes, factor_of(memory, offset, row));
    convert_elements({DType::F32, dst.type}, std::as_bytes(std::span(lanes)).data(), element(memory, dst, row, 0),
                     src.valid_cols);
  }
  spoil_scratch(lower_quantise(instruction, memory.architecture), region_of(dst, Access::Write, valid_part(src)),
                memory);
}

// On A2/A3 int8 passes through half, and the scalar unit fetches each row's two factors.
Plan plan_dequantise(const Instruction& instruction, Architecture architecture) {
  const TileOperand &dst = instruction.tiles[0], &src = instruction.tiles[1];
  const Rectangle part = valid_part(dst);
  const int64_t conversions = src.type == DType::I8 ? 2 : 1;
  VectorWork work =
      closed(chain_per_row(dst.type, part, {{Class::Convert, conversions}, {Class::Unary, 2}}, conversions + 2));
  if (architecture == Architecture::A2A3) work.scalar_round_trips = part.rows;
  return vector_plan(
      architecture, work,
      {region_of(dst, Access::Write, part), checked_region(src, Access::Read, part, "source region"),
       factors_region(instruction.tiles[2], part.rows), factors_region(instruction.tiles[4], part.rows)});
}

void dequantise_rows(const Instruction& instruction, const CoreMemory& memory) {
  const TileOperand &dst = instruction.tiles[0], &src = instruction.tiles[1];
  auto integers = make_lanes<int64_t>(dst.valid_cols);
  auto lanes = make_lanes<float>(dst.valid_cols);
  for (int64_t row = 0; row < dst.valid_rows; ++row) {
    read_lanes(src.type, element(memory, src, row, 0), integers);
    std::ranges::transform(integers, lanes.begin(), [](int64_t value) { return static_cast<float>(value); });
    apply_scalar(Binary::Subtract, lanes, factor_of(memory, instruction.tiles[4], row));
    apply_scalar(Binary::Multiply, lanes, factor_of(memory, instruction.tiles[2], row));
    write_lanes(dst.type, lanes, element(memory, dst, row, 0));
  }
}

// A2/A3 keeps its intermediate results in tmp and in both sources.
Chain lower_add_dequantise(const Instruction& instruction, Architecture architecture) {
  const Rectangle part = valid_part(instruction.tiles[0]);
  Chain lowering{
      closed(chain_per_row(DType::I32, part, {{Class::Binary, 2}, {Class::Convert, 2}, {Class::Unary, 4}}, 8))};
  if (architecture == Architecture::A5) return lowering;
  for (const TileOperand& tile : std::span(instruction.tiles).subspan(1, 3)) {
    lowering.scratch.push_back(checked_region(tile, Access::Write, part, "source or scratch region"));
  }
  return lowering;
}

Plan plan_add_dequantise(const Instruction& instruction, Architecture architecture) {
  const Rectangle part = valid_part(instruction.tiles[0]);
  return lowered_plan(architecture, lower_add_dequantise(instruction, architecture),
                      {region_of(instruction.tiles[0], Access::Write, part),
                       checked_region(instruction.tiles[1], Access::Read, part, "source region"),
                       checked_region(instruction.tiles[2], Access::Read, part, "source region")});
}

void add_dequantise_rows(const Instruction& instruction, const CoreMemory& memory) {
  const TileOperand &dst = instruction.tiles[0], &a = instruction.tiles[1], &b = instruction.tiles[2];
  auto left = make_lanes<int64_t>(dst.valid_cols), right = left;
  auto lanes = make_lanes<float>(dst.valid_cols);
  for (int64_t row = 0; row < dst.valid_rows; ++row) {
    read_lanes(a.type, element(memory, a, row, 0), left);
    read_lanes(b.type, element(memory, b, row, 0), right);
    for (size_t i = 0; i < lanes.size(); ++i) lanes[i] = static_cast<float>(static_cast<int32_t>(left[i] + right[i]));
    apply_scalar(Binary::Multiply, lanes, read_lane<float>(DType::F32, &instruction.scalar_bits));
    simd::map(simd::Function::Relu, lanes);
    write_lanes(dst.type, lanes, element(memory, dst, row, 0));
  }
  spoil_scratch(lower_add_dequantise(instruction, memory.architecture), region_of(dst, Access::Write, valid_part(dst)),
                memory);
}

Plan plan_relu_convert(const Instruction& instruction, Architecture architecture) {
  using enum VectorClass;
  const Rectangle part = valid_part(instruction.tiles[0]);
  return vector_plan(architecture,
                     architecture == Architecture::A5 ? chain(instruction, part, {{Binary}, {Unary}, {Convert}})
                                                      : chain_per_row(instruction.tiles[1].type, part, {{Convert}}),
                     {region_of(instruction.tiles[0], Access::Write, part),
                      checked_region(instruction.tiles[1], Access::Read, part, "source region"),
                      checked_region(instruction.tiles[2], Access::Read, part, "source region")});
}

template <Arithmetic Operation>
void relu_convert_rows(const Instruction& instruction, const CoreMemory& memory) {
  const TileOperand &dst = instruction.tiles[0], &a = instruction.tiles[1], &b = instruction.tiles[2];
  with_lane_type(a.type, [&]<typename Lane>(Lane) {
    auto left = make_lanes<Lane>(dst.valid_cols), right = left;
    for (int64_t row = 0; row < dst.valid_rows; ++row) {
      read_lanes(a.type, element(memory, a, row, 0), left);
      read_lanes(b.type, element(memory, b, row, 0), right);
      evaluate({Operation, a.type, memory.architecture}, left, right.data(), nullptr);
      if (is_real(a.type)) round_lanes<Lane>(a.type, left);
      convert_elements({is_real(a.type) ? DType::F32 : DType::I64, dst.type},
                       reinterpret_cast<const std::byte*>(left.data()), element(memory, dst, row, 0), dst.valid_cols);
    }
  });
}

}  // namespace

namespace ops {
const Definition taddreluconv{"TADDRELUCONV", plan_relu_convert, relu_convert_rows<Arithmetic::AddRelu>};
const Definition tsubreluconv{"TSUBRELUCONV", plan_relu_convert, relu_convert_rows<Arithmetic::SubtractRelu>};
const Definition tquant{"TQUANT", plan_quantise, quantise_rows};
const Definition tdequant{"TDEQUANT", plan_dequantise, dequantise_rows};
const Definition tadddeqrelu{"TADDDEQRELU", plan_add_dequantise, add_dequantise_rows};
}  // namespace ops

}  // namespace ascsim::isa

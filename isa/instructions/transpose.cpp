// TTRANS of a matrix.
#include "pto/instructions/transpose.hpp"

#include <algorithm>

#include "isa/instructions/inner_flags.hpp"
#include "isa/instructions/vector_work.hpp"
#include "isa/machine/values/lanes.hpp"

namespace ascsim::isa {
namespace {

// A2/A3 transposes 16 blocks a repeat into `tmp`, and copies that to the destination.
Plan plan_transpose(const Instruction& instruction, Architecture architecture) {
  const TileOperand &dst = instruction.tiles[0], &src = instruction.tiles[1], &tmp = instruction.tiles[2];
  const Rectangle part = valid_part(src), result{part.cols, part.rows};
  require_inside(dst, result, "result");
  const int64_t blocks_across = ceil_div(part.cols * size_of(src.type), kBlockBytes);
  const VectorWork work{
      .steps = {step(VectorClass::Transpose, src.type, ceil_div(part.rows, kFractalLines), blocks_across),
                strided_pass(VectorClass::Unary, src.type, result)},
      .inner_barriers = 1};
  const int64_t scratch_bytes = std::min(part.rows * part.cols, int64_t{tmp.rows} * tmp.cols) * size_of(tmp.type);
  return vector_plan(
      architecture, work,
      {region_of(dst, Access::Write, result), region_of(src, Access::Read, part),
       run_of(Space::Ub, Access::Write, tmp.address, architecture == Architecture::A2A3 ? scratch_bytes : 0)});
}

Plan plan_scalar_transpose(const Instruction& instruction, Architecture architecture) {
  const Plan plan = plan_transpose(instruction, architecture);
  const TileOperand& src = instruction.tiles[1];
  return {
      Pipe::Scalar, {plan.footprint[0], plan.footprint[1]}, ScalarWork{int64_t{2} * src.valid_rows * src.valid_cols}};
}

void transpose(const Instruction& instruction, const CoreMemory& memory) {
  const TileOperand &dst = instruction.tiles[0], &src = instruction.tiles[1];
  const int64_t size = size_of(src.type), line_bytes = src.valid_rows * size;
  auto result = make_lanes<std::byte>(src.valid_cols * line_bytes);
  for (int64_t row = 0; row < src.valid_rows; ++row) {
    for (int64_t col = 0; col < src.valid_cols; ++col) {
      copy_bytes(element(memory, src, row, col), result.data() + col * line_bytes + row * size, size);
    }
  }
  if (instruction.definition == &ops::ttrans) {
    const Region scratch = plan_transpose(instruction, memory.architecture).footprint.back();
    copy_bytes(result.data(), memory.at(Space::Ub, scratch.base), std::min(scratch.burst, src.valid_cols * line_bytes));
  }
  for (int64_t row = 0; row < src.valid_cols; ++row) {
    copy_bytes(result.data() + row * line_bytes, element(memory, dst, row, 0), line_bytes);
  }
}

}  // namespace

namespace ops {
const Definition ttrans{"TTRANS", plan_transpose, transpose};
const Definition ttrans_by_scalar{"TTRANS", plan_scalar_transpose, transpose};
}  // namespace ops

void issue_transpose(const Operands& operands, Architecture target, const Call& call) {
  const TileOperand& dst = operands.tiles[0];
  wait_for_events(call);
  // The vector unit of A2/A3 needs rows of the result that hold whole groups of 16 elements.
  if (target == Architecture::A5 || dst.cols % kFractalLines == 0) return issue(ops::ttrans, operands, call.site);
  issue_between_vector_work(ops::ttrans_by_scalar, operands, call.site);
}

}  // namespace ascsim::isa

// TSCATTER by indices and by a pattern. It clears the whole destination first; A2/A3 then places single elements
// with the scalar unit.
#include "isa/instructions/indices.hpp"
#include "isa/instructions/inner_flags.hpp"
#include "isa/instructions/vector_work.hpp"
#include "isa/machine/values/lanes.hpp"
#include "pto/instructions/gather.hpp"

namespace ascsim::isa {
namespace {

Plan plan_clear(const Instruction& instruction, Architecture architecture) {
  const Region all = whole_tile(instruction.tiles[0], Access::Write);
  const VectorStep fill = step(VectorClass::Unary, instruction.tiles[0].type, 1, ceil_div(all.burst, kRepeatBytes));
  return vector_plan(architecture, {.steps = {fill}}, {all});
}

void clear(const Instruction& instruction, const CoreMemory& memory) {
  const TileOperand& dst = instruction.tiles[0];
  fill_elements(dst.type, 0, element(memory, dst, 0, 0), int64_t{dst.rows} * dst.cols);
}

Plan plan_scatter(const Instruction& instruction, Architecture architecture) {
  const TileOperand &dst = instruction.tiles[0], &src = instruction.tiles[1], &indices = instruction.tiles[2];
  const Rectangle part = valid_part(indices);
  require_inside(src, part, "block of values");
  const auto footprint = {whole_tile(dst, Access::Write), region_of(src, Access::Read, part),
                          region_of(indices, Access::Read, part)};
  if (architecture == Architecture::A2A3) return {Pipe::Scalar, footprint, ScalarWork{3 * part.rows * part.cols}};
  const int64_t repeats = part.rows * ceil_div(part.cols, elements_per_repeat(indices.type));
  return vector_plan(architecture, {.steps = {step(VectorClass::Gather, dst.type, 1, repeats)}}, footprint);
}

void scatter(const Instruction& instruction, const CoreMemory& memory) {
  const TileOperand &dst = instruction.tiles[0], &src = instruction.tiles[1], &indices = instruction.tiles[2];
  const int64_t size = size_of(dst.type);
  IndexCheck check(int64_t{dst.rows} * dst.cols, "elements of the destination tile");
  for (int64_t row = 0; row < indices.valid_rows; ++row) {
    for (int64_t col = 0; col < indices.valid_cols; ++col) {
      const int64_t index = read_index(indices.type, element(memory, indices, row, col));
      if (!check.admits(index)) continue;
      copy_bytes(element(memory, src, row, col), memory.at(Space::Ub, dst.address + index * size), size);
    }
  }
  check.report();
}

Plan plan_pattern_scatter(const Instruction& instruction, Architecture architecture) {
  const TileOperand &dst = instruction.tiles[0], &src = instruction.tiles[1];
  const auto pattern = instruction.settings.as<Pattern>();
  const Rectangle part = valid_part(src);
  Rectangle result = part;
  (pattern.whole_rows ? result.rows : result.cols) *= pattern.period;
  require_inside(dst, result, "result");
  const auto footprint = {region_of(dst, Access::Write, result), region_of(src, Access::Read, part)};
  if (architecture == Architecture::A2A3 && !pattern.whole_rows) {
    return {Pipe::Scalar, footprint, ScalarWork{2 * part.rows * part.cols}};
  }
  const VectorStep copy =
      step(VectorClass::Unary, dst.type, part.rows, ceil_div(result.cols, elements_per_repeat(dst.type)));
  return vector_plan(architecture, {.steps = {copy}}, footprint);
}

void scatter_pattern(const Instruction& instruction, const CoreMemory& memory) {
  const TileOperand &dst = instruction.tiles[0], &src = instruction.tiles[1];
  const auto [period, phase, whole_rows] = instruction.settings.as<Pattern>();
  for (int64_t row = 0; row < src.valid_rows; ++row) {
    for (int64_t col = 0; col < src.valid_cols; ++col) {
      std::byte* to = whole_rows ? element(memory, dst, row * period + phase, col)
                                 : element(memory, dst, row, col * period + phase);
      copy_bytes(element(memory, src, row, col), to, size_of(src.type));
    }
  }
}

}  // namespace

namespace ops {
const Definition tscatter_clear{"TSCATTER", plan_clear, clear};
const Definition tscatter{"TSCATTER", plan_scatter, scatter};
const Definition tscatter_pattern{"TSCATTER", plan_pattern_scatter, scatter_pattern};
}  // namespace ops

void issue_scatter(const Definition& definition, const Operands& operands, Architecture target, const Call& call) {
  wait_for_events(call);
  const bool is_plain_copy = &definition == &ops::tscatter_pattern && operands.settings.as<Pattern>().period == 1;
  if (!is_plain_copy) issue(ops::tscatter_clear, operands, call.site);
  if (is_plain_copy || target == Architecture::A5) return issue(definition, operands, call.site);
  issue_between_vector_work(definition, operands, call.site);
}

}  // namespace ascsim::isa

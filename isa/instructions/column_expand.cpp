// TCOLEXPAND, and the arithmetic between a matrix and one value for each of its columns.
#include "isa/instructions/expansion.hpp"
#include "isa/machine/problem.hpp"
#include "pto/instructions/columns.hpp"

namespace ascsim::isa {
namespace {

Plan plan_repeat_row(const Instruction& instruction, Architecture architecture) {
  const TileOperand &dst = instruction.tiles[0], &src = instruction.tiles[1];
  const Rectangle part = valid_part(dst), row{1, part.cols};
  require_inside(src, row, "source row");
  const VectorStep copies =
      step(VectorClass::Unary, dst.type, part.rows, ceil_div(part.cols, elements_per_repeat(dst.type)));
  return vector_plan(architecture, {.steps = {copies}},
                     {region_of(dst, Access::Write, part), region_of(src, Access::Read, row)});
}

void repeat_row(const Instruction& instruction, const CoreMemory& memory) {
  const TileOperand &dst = instruction.tiles[0], &src = instruction.tiles[1];
  for (int64_t row = 0; row < dst.valid_rows; ++row) {
    copy_bytes(element(memory, src, 0, 0), element(memory, dst, row, 0), dst.valid_cols * size_of(dst.type));
  }
}

// The first source is the matrix if it has the destination's valid shape; otherwise the second is.
struct ColumnOperands {
  explicit ColumnOperands(const Instruction& instruction)
      : matrix_first(instruction.tiles[1].valid_rows == instruction.tiles[0].valid_rows &&
                     instruction.tiles[1].valid_cols == instruction.tiles[0].valid_cols),
        matrix(instruction.tiles[matrix_first ? 1 : 2]),
        per_column(instruction.tiles[matrix_first ? 2 : 1]) {
    // The values are read as one run, so a column-major column serves as a row.
    if (per_column.layout == Layout::Dn) per_column = transposed(per_column);
  }

  bool matrix_first;
  TileOperand matrix;
  TileOperand per_column;
};

Plan plan_combine(Expansion expansion, const Instruction& instruction, Architecture architecture) {
  const TileOperand& dst = instruction.tiles[0];
  const ColumnOperands operands(instruction);
  const Rectangle part = valid_part(dst), row{1, part.cols};
  if (operands.matrix.layout != Layout::Nd) {
    throw OperandError(OperandError::Kind::OutOfBounds, "neither source is a row-major tile of the result's shape",
                       "give one of them the destination's layout and valid shape");
  }
  require_inside(operands.matrix, part, "source region");
  require_inside(operands.per_column, row, "per-column operand");

  // A2/A3 goes strip by strip only where it knows at compile time that the rows are full.
  const int64_t strips = ceil_div(part.cols, elements_per_repeat(dst.type));
  const bool by_strips = (dst.has_static_shape() && part.cols == dst.cols) || dst.rows == 1;
  const VectorStep shape = architecture == Architecture::A5 ? strided_pass(VectorClass::Binary, dst.type, part)
                           : by_strips                      ? step(VectorClass::Binary, dst.type, strips, part.rows)
                                                            : step(VectorClass::Binary, dst.type, part.rows, strips);
  VectorWork work{.inner_barriers = expansion.exponential ? shape.instructions : 0};
  expansion.add_passes(work, shape, dst.type, architecture);
  if (!expansion.exponential) {
    work.steps.back().streams = {stream_of(dst, by_strips), stream_of(operands.matrix, by_strips),
                                 stream_of(operands.per_column, false)};
    if (by_strips) work.steps.back().streams.back().repeat_stride = 0;
  }
  return vector_plan(architecture, work,
                     {region_of(dst, Access::Write, part), region_of(operands.matrix, Access::Read, part),
                      region_of(operands.per_column, Access::Read, row)});
}

void combine(Expansion expansion, const Instruction& instruction, const CoreMemory& memory) {
  const TileOperand& dst = instruction.tiles[0];
  const ColumnOperands operands(instruction);
  with_lane_type(dst.type, [&]<typename Lane>(Lane) {
    auto matrix = make_lanes<Lane>(dst.valid_cols), values = matrix;
    read_lanes(dst.type, element(memory, operands.per_column, 0, 0), values);
    for (int64_t row = 0; row < dst.valid_rows; ++row) {
      read_lanes(dst.type, element(memory, operands.matrix, row, 0), matrix);
      expansion.combine(dst.type, std::span(matrix), values.data(), operands.matrix_first);
      write_lanes(dst.type, matrix, element(memory, dst, row, 0));
    }
  });
}

}  // namespace

namespace ops {
const Definition tcolexpand{"TCOLEXPAND", plan_repeat_row, repeat_row};
const Definition tcolexpandadd = define_expansion<plan_combine, combine, Binary::Add>("TCOLEXPANDADD");
const Definition tcolexpandsub = define_expansion<plan_combine, combine, Binary::Subtract>("TCOLEXPANDSUB");
const Definition tcolexpandmul = define_expansion<plan_combine, combine, Binary::Multiply>("TCOLEXPANDMUL");
const Definition tcolexpanddiv = define_expansion<plan_combine, combine, Binary::Divide>("TCOLEXPANDDIV");
const Definition tcolexpandmax = define_expansion<plan_combine, combine, Binary::Max>("TCOLEXPANDMAX");
const Definition tcolexpandmin = define_expansion<plan_combine, combine, Binary::Min>("TCOLEXPANDMIN");
const Definition tcolexpandexpdif = define_expansion<plan_combine, combine, Binary::Subtract, true>("TCOLEXPANDEXPDIF");
}  // namespace ops

}  // namespace ascsim::isa

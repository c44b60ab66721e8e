// TMOV and TEXTRACT out of L1.
#include "pto/instructions/move.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "isa/machine/problem.hpp"
#include "isa/machine/values/lanes.hpp"
#include "isa/machine/values/rounding.hpp"
#include "isa/pto/values/window.hpp"

namespace ascsim::isa {
namespace {

struct Move {
  TileOperand to;
  TileOperand from;
  Rectangle window;
};

// A single row is the operand of TGEMV. It moves as it lies, in units of a fractal's size.
Move row_move(const Instruction& instruction) {
  TileOperand to = instruction.tiles[0], from = instruction.tiles[1];
  const int64_t length = round_up(valid_part(to).cols, kFractalBytes / size_of(to.type));
  for (TileOperand* tile : {&to, &from}) {
    tile->layout = Layout::Nd;
    tile->fractal_rows = tile->fractal_cols = 1;
  }
  return {to, from, {1, length, instruction.row, instruction.col}};
}

// The whole destination is written: its capacity, or the fractals of its valid shape if it is compact.
Move fractal_move(const Instruction& instruction, Architecture architecture) {
  TileOperand to = instruction.tiles[0];
  const TileOperand from = as_stored(instruction.tiles[1]);
  const bool is_left = to.space == Space::L0a, is_a5 = architecture == Architecture::A5;
  const bool transposes = rows_are_contiguous(from) != rows_are_contiguous(to);
  const bool has_spacious_form = is_left && !is_a5 && instruction.definition == &ops::textract;
  if (to.compact || (transposes && size_of(to.type) == 1 && !has_spacious_form)) {
    // Floats are transposed in squares, so their K grows to a multiple of 16.
    const bool squares = transposes || (is_left && !is_a5 && instruction.settings.as<CubeMoveSettings>().k_aligned);
    Rectangle size = valid_part(to);
    int64_t& k = is_left ? size.cols : size.rows;
    if (squares) k = round_up(k, kFractalLines);
    to = packed(to, size.rows, size.cols);
  }
  Rectangle window{to.rows, to.cols, instruction.row, instruction.col};
  // Neither a tile of one row nor the filler of an aligned K has bytes in the source.
  if (from.rows == 1 && window.rows <= from.fractal_rows) window.rows = std::min<int64_t>(window.rows, 1);
  if (to.compact && window.col + to.valid_cols <= from.cols)
    window.cols = std::min(window.cols, from.cols - window.col);
  return {to, from, window};
}

Move move_of(const Instruction& instruction, Architecture architecture) {
  const TileOperand& from = instruction.tiles[1];
  const bool is_row = instruction.tiles[0].space == Space::L0a && from.rows == 1 && runs_along_rows(from);
  return is_row ? row_move(instruction) : fractal_move(instruction, architecture);
}

Plan plan_move(const Instruction& instruction, Architecture architecture) {
  const auto [to, from, window] = move_of(instruction, architecture);
  require_inside(from, window, "window");
  const int64_t col_step = has_fractals(from) ? from.fractal_cols : kFractalBytes / size_of(from.type);
  if (window.row % from.fractal_rows != 0 || window.col % col_step != 0) {
    throw OperandError(OperandError::Kind::Misaligned,
                       fmt::format("the window at ({}, {}) does not start on a fractal of L1", window.row, window.col),
                       fmt::format("use a row that is a multiple of {} and a column that is a multiple of {}",
                                   from.fractal_rows, col_step));
  }
  const Region written = region_of(to, Access::Write, {window.rows, window.cols});
  const Region read = region_of(from, Access::Read, window);
  return {Pipe::Mte1,
          {written, read},
          MoveWork{to.space == Space::L0a ? Path::L1ToL0a : Path::L1ToL0b, 1, written.bytes()}};
}

void move_values(const Instruction& instruction, const CoreMemory& memory) {
  const auto [to, from, window] = move_of(instruction, memory.architecture);
  copy_window(memory, from, window, to);
}

// A row for the bias table or the FixPipe buffer moves whole, whatever its valid length.
Plan plan_table(const Instruction& instruction, Architecture /*architecture*/) {
  const TileOperand &to = instruction.tiles[0], &from = instruction.tiles[1];
  const Region written = run_of(to.space, Access::Write, to.address, from.cols * size_of(to.type));
  const bool is_bias = to.space == Space::Bias;
  return {is_bias ? Pipe::Mte1 : Pipe::Fix,
          {written, run_of(Space::L1, Access::Read, from.address, from.cols * size_of(from.type))},
          MoveWork{is_bias ? Path::L1ToBias : Path::L1ToScaling, 1, written.bytes()}};
}

void move_table(const Instruction& instruction, const CoreMemory& memory) {
  const TileOperand &to = instruction.tiles[0], &from = instruction.tiles[1];
  const std::byte* in = memory.at(from.space, from.address);
  std::byte* out = memory.at(to.space, to.address);
  if (from.type == to.type) return copy_bytes(in, out, from.cols * size_of(from.type));
  convert_elements({from.type, to.type}, in, out, from.cols);
}

}  // namespace

namespace ops {
const Definition tmov{"TMOV", plan_move, move_values};
const Definition textract{"TEXTRACT", plan_move, move_values};
const Definition tmov_table{"TMOV", plan_table, move_table};
}  // namespace ops

}  // namespace ascsim::isa

// TMOV, TEXTRACT and TINSERT from L0C to L1.
#include <fmt/format.h>

#include <algorithm>

#include "isa/machine/problem.hpp"
#include "isa/machine/values/lanes.hpp"
#include "isa/pto/values/fixpipe.hpp"
#include "pto/instructions/move.hpp"

namespace ascsim::isa {
namespace {

struct Drain {
  TileOperand to;
  TileOperand from;
  Rectangle target;
  Rectangle window;
  Quantisation quantisation;
};

// Into NZ, FixPipe moves whole strips, and takes the accumulator's pitch from its capacity even if it is compact.
Drain drain_of(const Instruction& instruction, CubeMove kind) {
  TileOperand to = instruction.tiles[0];
  const TileOperand& from = instruction.tiles[1];
  const Quantisation quantisation = instruction.settings.as<CubeMoveSettings>().quantisation;
  if (!has_fractals(to)) return {to, as_stored(from), valid_part(from), valid_part(from), quantisation};

  // Only floats can be split into strips of 8.
  if (to.type != DType::F32) to.fractal_cols = size_of(to.type) == 1 ? kBlockBytes : kFractalLines;
  Rectangle window = kind == CubeMove::Extract ? valid_part(to) : Rectangle{from.rows, valid_part(from).cols};
  Rectangle target;
  Rectangle& placed = kind == CubeMove::Insert ? target : window;
  placed.row = instruction.row;
  placed.col = instruction.col;
  window.cols = std::max(window.cols, std::min(round_up(window.cols, to.fractal_cols), from.cols - window.col));
  target.rows = window.rows;
  target.cols = window.cols;
  return {to, from, target, window, quantisation};
}

void require_strip_origin(const TileOperand& tile, const Rectangle& part) {
  if (part.col % tile.fractal_cols == 0) return;
  throw OperandError(
      OperandError::Kind::Misaligned,
      fmt::format("the window at ({}, {}) does not start on a fractal of {}", part.row, part.col, name_of(tile.space)),
      fmt::format("use a column that is a multiple of {}", tile.fractal_cols));
}

// Unlike region_of, this does not widen to whole fractals: the rows above and below are left alone.
Region written_by(const Drain& drain) {
  TileOperand lines = drain.to;
  lines.fractal_rows = 1;
  return region_of(lines, Access::Write, drain.target);
}

template <CubeMove Kind>
Plan plan_drain(const Instruction& instruction, Architecture /*architecture*/) {
  const Drain drain = drain_of(instruction, Kind);
  require_accumulator_layout(drain.from);
  require_inside(drain.from, drain.window, "window");
  require_inside(drain.to, drain.target, "written region");
  require_strip_origin(drain.from, drain.window);
  require_strip_origin(drain.to, drain.target);
  const Region written = written_by(drain), table = quantisation_table(drain.quantisation, drain.window);
  Plan plan{Pipe::Fix,
            {written, region_of(drain.from, Access::Read, drain.window)},
            MoveWork{Path::L0cToL1, 1, written.bytes(), drain.window.rows * drain.window.cols}};
  if (!table.empty()) plan.footprint.push_back(table);
  return plan;
}

template <CubeMove Kind>
void drain_values(const Instruction& instruction, const CoreMemory& memory) {
  const auto [to, from, target, window, quantisation] = drain_of(instruction, Kind);
  const std::vector<std::byte> rows = drain_accumulator(instruction, memory, from, window, to.type, quantisation);
  const int64_t size = size_of(to.type), run = to.layout == Layout::Nd ? window.cols : to.fractal_cols;
  for (int64_t row = 0; row < window.rows; ++row) {
    for (int64_t col = 0; col < window.cols; col += run) {
      copy_bytes(rows.data() + (row * window.cols + col) * size,
                 element(memory, to, target.row + row, target.col + col), std::min(run, window.cols - col) * size);
    }
  }
}

}  // namespace

namespace ops {
const Definition tmov_acc{"TMOV", plan_drain<CubeMove::Whole>, drain_values<CubeMove::Whole>};
const Definition textract_acc{"TEXTRACT", plan_drain<CubeMove::Extract>, drain_values<CubeMove::Extract>};
const Definition tinsert_acc{"TINSERT", plan_drain<CubeMove::Insert>, drain_values<CubeMove::Insert>};
}  // namespace ops

}  // namespace ascsim::isa

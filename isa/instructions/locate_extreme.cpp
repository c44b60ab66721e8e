// TROWARGMAX, TROWARGMIN, TCOLARGMAX and TCOLARGMIN. Their tiles are the positions, the source, the scratch and,
// if the caller wants them, the values.
#include "isa/instructions/vector_work.hpp"
#include "isa/machine/problem.hpp"
#include "isa/pto/values/lane_grid.hpp"
#include "pto/instructions/columns.hpp"
#include "pto/instructions/rows.hpp"

namespace ascsim::isa {
namespace {

enum class Along : uint8_t { Rows, Columns };

bool wants_values(const Instruction& instruction) { return instruction.tiles[3].rows != 0; }

// A2/A3 reduces each strip to a value and a position, separates the two, and repeats that on the values until one
// strip is left. The scalar unit then follows the positions back.
VectorWork row_search(const Instruction& instruction, Architecture architecture) {
  const TileOperand& src = instruction.tiles[1];
  const int64_t rows = src.valid_rows, per_repeat = elements_per_repeat(src.type);
  const int64_t strips = ceil_div(src.valid_cols, per_repeat);
  if (architecture == Architecture::A5) {
    constexpr int64_t kStepsToKeepTheBest = 6;
    return {.steps = {step(VectorClass::Reduce, src.type, strips, rows),
                      step(VectorClass::Binary, src.type, kStepsToKeepTheBest * strips, rows)}};
  }
  VectorWork work{.ends_with_barrier = true};
  if (strips == 1) {
    work.steps = {step(VectorClass::Reduce, src.type, 1, rows)};
    if (!wants_values(instruction)) return work;
    const int64_t columns = int{instruction.tiles[0].cols == 1} + int{instruction.tiles[3].cols == 1};
    work.steps.push_back(step(VectorClass::Unary, src.type, columns, ceil_div(2 * rows, per_repeat)));
    work.inner_barriers = columns;
    work.scalar_round_trips = columns < 2 ? 1 : 0;
    return work;
  }
  for (int64_t repeats = strips;; repeats = ceil_div(repeats, per_repeat)) {
    work.steps.push_back(step(VectorClass::Reduce, src.type, rows, repeats));
    if (repeats == 1 || work.steps.size() + 2 > work.steps.capacity()) break;
    work.steps.push_back(step(VectorClass::Unary, src.type, 2 * rows, ceil_div(2 * repeats, per_repeat)));
  }
  for (const VectorStep& stage : work.steps) work.inner_barriers += stage.instructions;
  work.inner_barriers -= 1;
  work.scalar_round_trips = 1;
  return work;
}

// Each further row of a strip is counted and compared, and then its position and value are selected.
VectorWork column_search(const Instruction& instruction, Architecture architecture) {
  const TileOperand& src = instruction.tiles[1];
  const int64_t strips = ceil_div(src.valid_cols, elements_per_repeat(src.type)), further_rows = src.valid_rows - 1;
  if (architecture == Architecture::A5) {
    return {.steps = {step(VectorClass::Binary, src.type, 4 * strips, src.valid_rows)}};
  }
  const int64_t copies = wants_values(instruction) ? 1 : 0;
  const int64_t conversions = copies == 0 && size_of(src.type) == 2 ? 2 : 0;  // from 16-bit to 32-bit positions
  return {.steps = {step(VectorClass::Unary, src.type, (3 + copies) * strips, 1),
                    step(VectorClass::Binary, src.type, 4 * further_rows * strips, 1),
                    step(VectorClass::Convert, src.type, conversions * strips, 1)},
          .inner_barriers = (1 + 2 * further_rows + copies + conversions) * strips - 1,
          .ends_with_barrier = true};
}

Region scratch_of(Along along, const Instruction& instruction, Architecture architecture) {
  const TileOperand &src = instruction.tiles[1], &tmp = instruction.tiles[2];
  const int64_t size = size_of(src.type), strips = ceil_div(src.valid_cols, elements_per_repeat(src.type));
  Region scratch = run_of(Space::Ub, Access::Write, tmp.address, 0);
  if (architecture == Architecture::A5) return scratch;
  if (along == Along::Columns) {
    const int64_t strip_bytes = std::min(round_up(src.valid_cols * size, kBlockBytes), kRepeatBytes);
    scratch.burst = strip_bytes * (size == 2 && !wants_values(instruction) ? 3 : 2);
  } else if (strips > 1) {
    scratch.burst = round_up(2 * strips * size, kBlockBytes) + strips * size;
    scratch.repetitions[0] = {src.valid_rows, tmp.cols * size_of(tmp.type)};
  } else if (wants_values(instruction)) {
    scratch.burst = 2 * size * src.valid_rows;
  }
  return scratch;
}

Region results_of(Along along, const TileOperand& tile, const Rectangle& source) {
  if (tile.rows == 0) return {.space = Space::Ub};
  const Rectangle results = along == Along::Rows ? Rectangle{source.rows, 1} : Rectangle{1, source.cols};
  require_inside(tile, results, "result");
  Region written = region_of(tile, Access::Write, results);
  if (along == Along::Rows) written.alignment = size_of(tile.type);
  return written;
}

template <Along Direction>
Plan plan_search(const Instruction& instruction, Architecture architecture) {
  const TileOperand& src = instruction.tiles[1];
  const Rectangle part = valid_part(src);
  if (part.rows == 0 || part.cols == 0) {
    throw OperandError(OperandError::Kind::OutOfBounds, "an empty source has no extreme",
                       "skip the instruction when the valid shape is empty");
  }
  return vector_plan(
      architecture, (Direction == Along::Rows ? row_search : column_search)(instruction, architecture),
      {results_of(Direction, instruction.tiles[0], part), region_of(src, Access::Read, part),
       scratch_of(Direction, instruction, architecture), results_of(Direction, instruction.tiles[3], part)});
}

void search_with(Along along, Binary extreme, const Instruction& instruction, const CoreMemory& memory) {
  const TileOperand &positions = instruction.tiles[0], &src = instruction.tiles[1], &values = instruction.tiles[3];
  const bool by_rows = along == Along::Rows;
  const int64_t lines = by_rows ? src.valid_rows : src.valid_cols, length = by_rows ? src.valid_cols : src.valid_rows;
  with_lane_type(src.type, [&]<typename Lane>(Lane) {
    LaneGrid<Lane> grid(memory, src, valid_part(src));
    overwrite_scratch(memory, scratch_of(along, instruction, memory.architecture));
    for (int64_t line = 0; line < lines; ++line) {
      const auto at = [&](int64_t index) -> Lane& { return by_rows ? grid.at(line, index) : grid.at(index, line); };
      int64_t best = 0;
      for (int64_t index = 1; index < length; ++index) {
        if (displaces(extreme, at(index), at(best))) best = index;
      }
      const int64_t row = by_rows ? line : 0, col = by_rows ? 0 : line;
      write_lanes(positions.type, std::span(&best, 1), element(memory, positions, row, col));
      if (wants_values(instruction)) write_lanes(src.type, std::span(&at(best), 1), element(memory, values, row, col));
    }
  });
}

template <Along Direction, Binary Extreme>
void search(const Instruction& instruction, const CoreMemory& memory) {
  search_with(Direction, Extreme, instruction, memory);
}

}  // namespace

namespace ops {
const Definition trowargmax{"TROWARGMAX", plan_search<Along::Rows>, search<Along::Rows, Binary::Max>};
const Definition trowargmin{"TROWARGMIN", plan_search<Along::Rows>, search<Along::Rows, Binary::Min>};
const Definition tcolargmax{"TCOLARGMAX", plan_search<Along::Columns>, search<Along::Columns, Binary::Max>};
const Definition tcolargmin{"TCOLARGMIN", plan_search<Along::Columns>, search<Along::Columns, Binary::Min>};
}  // namespace ops

}  // namespace ascsim::isa

// TCONCAT, by the sources' valid widths or by a length for each row.
#include "pto/instructions/concat.hpp"

#include <algorithm>

#include "isa/instructions/vector_work.hpp"
#include "isa/machine/values/lanes.hpp"

namespace ascsim::isa {
namespace {

// A2/A3 copies whole blocks only; A5 scatters the second source to its place.
VectorWork joining_work(DType type, const Rectangle& left, const Rectangle& right, Architecture architecture) {
  const int64_t per_repeat = elements_per_repeat(type);
  const VectorClass placing = architecture == Architecture::A5 ? VectorClass::Gather : VectorClass::Unary;
  return {.steps = {step(VectorClass::Unary, type, left.rows, ceil_div(left.cols, per_repeat)),
                    step(placing, type, right.rows, ceil_div(right.cols, per_repeat))}};
}

Plan plan_concat(const Instruction& instruction, Architecture architecture) {
  const TileOperand &dst = instruction.tiles[0], &a = instruction.tiles[1], &b = instruction.tiles[2];
  const int64_t rows = valid_part(dst).rows;
  const Rectangle left{rows, valid_part(a).cols}, right{rows, valid_part(b).cols}, joined{rows, left.cols + right.cols};
  require_inside(a, left, "first source");
  require_inside(b, right, "second source");
  require_inside(dst, joined, "joined region");

  VectorWork work = joining_work(dst.type, left, right, architecture);
  if (architecture == Architecture::A2A3 && left.cols * size_of(dst.type) % kBlockBytes != 0) {
    work.steps.pop_back();  // the scalar unit loads and stores each element instead
    work.scalar_round_trips = 1;
    work.scalar_accesses = 2 * right.rows * right.cols;
  }
  return vector_plan(
      architecture, work,
      {region_of(dst, Access::Write, joined), region_of(a, Access::Read, left), region_of(b, Access::Read, right)});
}

void copy_row(const CoreMemory& memory, const TileOperand& from, int64_t row, int64_t count, const TileOperand& to,
              int64_t col) {
  copy_bytes(element(memory, from, row, 0), element(memory, to, row, col), count * size_of(to.type));
}

void concat(const Instruction& instruction, const CoreMemory& memory) {
  const TileOperand &dst = instruction.tiles[0], &a = instruction.tiles[1], &b = instruction.tiles[2];
  for (int64_t row = 0; row < dst.valid_rows; ++row) {
    copy_row(memory, a, row, a.valid_cols, dst, 0);
    copy_row(memory, b, row, b.valid_cols, dst, a.valid_cols);
  }
}

// The lengths are data, so the plan claims the most that they can ask for, and the work of the valid widths.
Plan plan_by_lengths(const Instruction& instruction, Architecture architecture) {
  const auto& tiles = instruction.tiles;
  const Rectangle part = valid_part(tiles[0]), column{part.rows, 1};
  VectorWork work = joining_work(tiles[0].type, {part.rows, valid_part(tiles[1]).cols},
                                 {part.rows, valid_part(tiles[2]).cols}, architecture);
  if (architecture == Architecture::A2A3) work.scalar_round_trips = part.rows;

  Plan plan = vector_plan(architecture, work, {region_of(tiles[0], Access::Write, part)});
  for (size_t place = 1; place <= 5 && tiles[place].rows != 0; ++place) {
    const TileOperand& tile = tiles[place];
    const bool is_source = place <= 2;
    const Rectangle used = is_source ? Rectangle{part.rows, std::min<int64_t>(part.cols, tile.cols)} : column;
    require_inside(tile, used, is_source ? "source region" : "column of lengths");
    plan.footprint.push_back(region_of(tile, place == 5 ? Access::Write : Access::Read, used));
  }
  return plan;
}

// A length is stored as a number of elements times the size of the length's own type.
void concat_by_lengths(const Instruction& instruction, const CoreMemory& memory) {
  const TileOperand &dst = instruction.tiles[0], &a = instruction.tiles[1], &b = instruction.tiles[2];
  const TileOperand& totals = instruction.tiles[5];
  const DType length_type = instruction.tiles[3].type;
  const int64_t unit = size_of(length_type);
  for (int64_t row = 0; row < dst.valid_rows; ++row) {
    const auto length = [&](size_t place, int64_t room) {
      const auto stored = read_lane<int64_t>(length_type, element(memory, instruction.tiles[place], row, 0));
      return stored < 0 ? room : std::min(stored / unit, room);  // the chip takes it as unsigned
    };
    const int64_t left = length(3, dst.valid_cols), right = length(4, dst.valid_cols - left);
    copy_row(memory, a, row, std::min<int64_t>(left, a.cols), dst, 0);
    copy_row(memory, b, row, std::min<int64_t>(right, b.cols), dst, left);
    const int64_t total = (left + right) * unit;
    if (totals.rows != 0) write_lanes(length_type, std::span(&total, 1), element(memory, totals, row, 0));
  }
}

}  // namespace

namespace ops {
const Definition tconcat{"TCONCAT", plan_concat, concat};
const Definition tconcat_by_lengths{"TCONCAT", plan_by_lengths, concat_by_lengths};
}  // namespace ops

}  // namespace ascsim::isa

// TPARTADD, TPARTMUL, TPARTMAX, TPARTMIN, TPARTARGMAX and TPARTARGMIN.
#include "pto/instructions/partial.hpp"

#include <fmt/format.h>

#include "isa/instructions/vector_work.hpp"
#include "isa/machine/problem.hpp"
#include "isa/pto/values/lane_grid.hpp"

namespace ascsim::isa {
namespace {

// Each of the three value tiles has its index tile this many places later.
constexpr size_t kIndices = 3;

// A source without elements is absent, even if its other extent does not fit its tile.
Rectangle source_part(const TileOperand& tile) {
  return tile.valid_rows == 0 || tile.valid_cols == 0 ? Rectangle{} : valid_part(tile);
}

// One source covers the destination's valid region, and the other shares a corner of it.
struct Overlap {
  explicit Overlap(const Instruction& instruction) : whole(valid_part(instruction.tiles[0])) {
    const Rectangle a = source_part(instruction.tiles[1]), b = source_part(instruction.tiles[2]);
    const auto covers = [&](const Rectangle& part) { return part.rows >= whole.rows && part.cols >= whole.cols; };
    if (whole.rows == 0 || whole.cols == 0) whole = {};
    if (!covers(a) && !covers(b)) {
      throw OperandError(OperandError::Kind::OutOfBounds,
                         fmt::format("neither source ({} x {} and {} x {}) covers the destination's {} x {}", a.rows,
                                     a.cols, b.rows, b.cols, whole.rows, whole.cols),
                         "give one source the destination's valid shape");
    }
    if (!covers(a)) std::swap(larger, smaller);
    corner = {std::min({a.rows, b.rows, whole.rows}), std::min({a.cols, b.cols, whole.cols})};
  }

  Rectangle whole;
  Rectangle corner;
  size_t larger = 1;  // places among the tile operands
  size_t smaller = 2;
};

// What only the larger source has is copied: the rows below the corner, or everything if the corner is narrower too.
VectorStep copy_step(const TileOperand& dst, const TileOperand& larger, const Overlap& overlap) {
  const int64_t rows = overlap.whole.rows - (overlap.corner.cols == overlap.whole.cols ? overlap.corner.rows : 0);
  const int64_t per_repeat = elements_per_repeat(dst.type);
  if (rows > 0 && dst.cols == larger.cols) {
    return step(VectorClass::Unary, dst.type, 1, ceil_div(rows * dst.cols, per_repeat));
  }
  return step(VectorClass::Unary, dst.type, rows, ceil_div(overlap.whole.cols, per_repeat));
}

Plan plan_partial(const Instruction& instruction, Architecture architecture) {
  const Overlap overlap(instruction);
  const TileOperand &dst = instruction.tiles[0], &larger = instruction.tiles[overlap.larger];
  const bool narrower = overlap.corner.cols > 0 && overlap.corner.cols < overlap.whole.cols;
  const VectorWork work{
      .steps = {copy_step(dst, larger, overlap), strided_pass(VectorClass::Binary, dst.type, overlap.corner)},
      .inner_barriers = narrower ? 1 : 0};
  return vector_plan(architecture, work,
                     {region_of(dst, Access::Write, overlap.whole), region_of(larger, Access::Read, overlap.whole),
                      region_of(instruction.tiles[overlap.smaller], Access::Read, overlap.corner)});
}

void combine_with(Binary operation, const Instruction& instruction, const CoreMemory& memory) {
  const Overlap overlap(instruction);
  const TileOperand& dst = instruction.tiles[0];
  with_lane_type(dst.type, [&]<typename Lane>(Lane) {
    LaneGrid<Lane> result(memory, instruction.tiles[overlap.larger], overlap.whole);
    LaneGrid<Lane> other(memory, instruction.tiles[overlap.smaller], overlap.corner);
    for (int64_t row = 0; row < other.rows(); ++row) {
      accumulate_lanes(operation, dst.type, result.row(row).first(other.row(row).size()), other.row(row).data());
    }
    result.write(memory, dst);
  });
}

template <Binary Operation>
void combine(const Instruction& instruction, const CoreMemory& memory) {
  combine_with(Operation, instruction, memory);
}

// A2/A3 holds the outcome of a comparison for one repeat only: each is compared, then selected twice.
Plan plan_with_indices(const Instruction& instruction, Architecture architecture) {
  const Overlap overlap(instruction);
  const auto& tiles = instruction.tiles;
  const DType type = tiles[0].type;
  const int64_t repeats = overlap.corner.rows * ceil_div(overlap.corner.cols, elements_per_repeat(type));
  const VectorWork work{.steps = {copy_step(tiles[0], tiles[overlap.larger], overlap),
                                  copy_step(tiles[kIndices], tiles[overlap.larger + kIndices], overlap),
                                  architecture == Architecture::A5 ? step(VectorClass::Binary, type, 3, repeats)
                                                                   : step(VectorClass::Binary, type, 3 * repeats, 1)},
                        .inner_barriers = std::max<int64_t>(2 * repeats - 1, 0),
                        .ends_with_barrier = repeats > 0};
  Plan plan = vector_plan(architecture, work, {});
  for (const size_t place : {size_t{0}, overlap.larger, overlap.smaller}) {
    const Rectangle& part = place == overlap.smaller ? overlap.corner : overlap.whole;
    require_inside(tiles[place + kIndices], part, "region of indices");
    for (const size_t offset : {size_t{0}, kIndices}) {
      plan.footprint.push_back(region_of(tiles[place + offset], place == 0 ? Access::Write : Access::Read, part));
    }
  }
  return plan;
}

template <Binary Extreme>
void choose_with_indices(const Instruction& instruction, const CoreMemory& memory) {
  const Overlap overlap(instruction);
  const auto& tiles = instruction.tiles;
  LaneGrid<float> values(memory, tiles[overlap.larger], overlap.whole);
  LaneGrid<float> other_values(memory, tiles[overlap.smaller], overlap.corner);
  LaneGrid<int64_t> indices(memory, tiles[overlap.larger + kIndices], overlap.whole);
  LaneGrid<int64_t> other_indices(memory, tiles[overlap.smaller + kIndices], overlap.corner);
  for (int64_t row = 0; row < overlap.corner.rows; ++row) {
    for (int64_t col = 0; col < overlap.corner.cols; ++col) {
      const float held = values.at(row, col), other = other_values.at(row, col);
      // Of equals, the first source wins.
      if (overlap.larger == 1 ? !displaces(Extreme, other, held) : displaces(Extreme, held, other)) continue;
      values.at(row, col) = other;
      indices.at(row, col) = other_indices.at(row, col);
    }
  }
  values.write(memory, tiles[0]);
  indices.write(memory, tiles[kIndices]);
}

}  // namespace

namespace ops {
const Definition tpartadd{"TPARTADD", plan_partial, combine<Binary::Add>};
const Definition tpartmul{"TPARTMUL", plan_partial, combine<Binary::Multiply>};
const Definition tpartmax{"TPARTMAX", plan_partial, combine<Binary::Max>};
const Definition tpartmin{"TPARTMIN", plan_partial, combine<Binary::Min>};
const Definition tpartargmax{"TPARTARGMAX", plan_with_indices, choose_with_indices<Binary::Max>};
const Definition tpartargmin{"TPARTARGMIN", plan_with_indices, choose_with_indices<Binary::Min>};
}  // namespace ops

}  // namespace ascsim::isa

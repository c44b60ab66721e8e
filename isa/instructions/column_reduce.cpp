// TCOLSUM, TCOLMAX, TCOLMIN and TCOLPROD.
#include <bit>

#include "isa/instructions/vector_work.hpp"
#include "isa/pto/values/lane_grid.hpp"
#include "pto/instructions/columns.hpp"

namespace ascsim::isa {
namespace {

// Only a sum as a tree is given scratch.
bool is_tree(const Instruction& instruction) { return instruction.tiles[2].rows != 0; }

// The first level of the tree. A5 takes one 256-byte strip at a time.
Region scratch_of(const Instruction& instruction, Architecture architecture) {
  const TileOperand &src = instruction.tiles[1], &tmp = instruction.tiles[2];
  const int64_t row_bytes = is_tree(instruction) ? src.valid_cols * size_of(src.type) : 0;
  Region scratch = run_of(Space::Ub, Access::Write, tmp.address,
                          architecture == Architecture::A5 ? std::min(row_bytes, kRepeatBytes) : row_bytes);
  scratch.repetitions[0] = {src.valid_rows / 2, tmp.cols * size_of(tmp.type)};
  return scratch;
}

// One after each level and each odd row, a second after every level but the first, and one after the final copy.
int64_t tree_barriers(int64_t rows) {
  const auto bits = static_cast<uint64_t>(rows);
  const int64_t levels = static_cast<int64_t>(std::bit_width(bits)) - 1, odd_rows = std::popcount(bits) - 1;
  return levels + odd_rows + std::max<int64_t>(levels - 1, 0) + 1;
}

VectorWork column_work(Binary operation, const Instruction& instruction, Architecture architecture) {
  const TileOperand& src = instruction.tiles[1];
  if (src.valid_rows == 0 || src.valid_cols == 0) return {};
  const int64_t per_repeat = elements_per_repeat(src.type), strips = ceil_div(src.valid_cols, per_repeat);
  if (architecture == Architecture::A5) return {.steps = {step(VectorClass::Binary, src.type, strips, src.valid_rows)}};

  // Except in a sum, the ragged end of the rows gets a pass of its own.
  const int64_t tail = operation != Binary::Add && strips > 1 && src.valid_cols % per_repeat != 0 ? 1 : 0;
  const int64_t further_rows = src.valid_rows - 1;
  return {.steps = {step(VectorClass::Unary, src.type, 1, strips),
                    step(VectorClass::Binary, src.type, further_rows, strips - tail),
                    step(VectorClass::Binary, src.type, further_rows * tail, 1)},
          .inner_barriers = is_tree(instruction) ? tree_barriers(src.valid_rows) - 1 : further_rows * (1 + tail),
          .ends_with_barrier = true};
}

template <Binary Operation>
Plan plan_reduction(const Instruction& instruction, Architecture architecture) {
  const TileOperand &dst = instruction.tiles[0], &src = instruction.tiles[1];
  const Rectangle part = valid_part(src), results{std::min<int64_t>(part.rows, 1), part.cols};
  require_inside(dst, results, "result");
  return vector_plan(architecture, column_work(Operation, instruction, architecture),
                     {region_of(dst, Access::Write, results), region_of(src, Access::Read, part),
                      scratch_of(instruction, architecture)});
}

// Leaves the result in row 0. Every step rounds, so the order is that of the chip's lowering.
template <typename Lane>
void fold_rows(Binary operation, DType type, LaneGrid<Lane>& grid, bool tree, Architecture architecture) {
  const auto merge = [&](int64_t into, int64_t from) {
    accumulate_lanes(operation, type, grid.row(into), grid.row(from).data());
  };
  const bool on_a5 = architecture == Architecture::A5;
  if (tree) {
    for (int64_t count = grid.rows(), gap = 1; count > 1; count /= 2, gap *= 2) {
      for (int64_t index = 0; index + 1 < count; index += 2) merge(index * gap, (index + 1) * gap);
      if (count % 2 == 1) merge(on_a5 ? (count - 3) * gap : 0, (count - 1) * gap);
    }
    return;
  }
  for (int64_t row = 1; row < grid.rows(); row += on_a5 ? 2 : 1) {
    if (on_a5 && row + 1 < grid.rows()) merge(row, row + 1);
    merge(0, row);
  }
}

void reduce_with(Binary operation, const Instruction& instruction, const CoreMemory& memory) {
  const TileOperand &dst = instruction.tiles[0], &src = instruction.tiles[1];
  if (src.valid_rows == 0) return;
  with_lane_type(src.type, [&]<typename Lane>(Lane) {
    LaneGrid<Lane> grid(memory, src, valid_part(src));
    fold_rows(operation, src.type, grid, is_tree(instruction), memory.architecture);
    overwrite_scratch(memory, scratch_of(instruction, memory.architecture));
    write_lanes(dst.type, grid.row(0), element(memory, dst, 0, 0));
  });
}

template <Binary Operation>
void reduce(const Instruction& instruction, const CoreMemory& memory) {
  reduce_with(Operation, instruction, memory);
}

}  // namespace

namespace ops {
const Definition tcolsum{"TCOLSUM", plan_reduction<Binary::Add>, reduce<Binary::Add>};
const Definition tcolmax{"TCOLMAX", plan_reduction<Binary::Max>, reduce<Binary::Max>};
const Definition tcolmin{"TCOLMIN", plan_reduction<Binary::Min>, reduce<Binary::Min>};
const Definition tcolprod{"TCOLPROD", plan_reduction<Binary::Multiply>, reduce<Binary::Multiply>};
}  // namespace ops

}  // namespace ascsim::isa

// TROWSUM, TROWMAX, TROWMIN and TROWPROD.
#include <algorithm>
#include <bit>
#include <limits>

#include "isa/instructions/vector_work.hpp"
#include "isa/pto/values/lane_grid.hpp"
#include "isa/pto/values/row_partials.hpp"
#include "pto/instructions/rows.hpp"

namespace ascsim::isa {
namespace {

// On A2/A3, four static float shapes of 8192 elements are reduced block by block, which is much faster.
bool reduces_by_blocks(const TileOperand& dst, const TileOperand& src) {
  return src.type == DType::F32 && dst.layout == Layout::Dn && src.has_static_shape() && src.valid_rows == src.rows &&
         src.valid_cols == src.cols && src.rows * src.cols == 8192 && src.rows >= 8 && src.rows <= 64;
}

VectorWork block_reduction(const TileOperand& src) {
  VectorWork work{.ends_with_barrier = true};
  const int64_t per_block = kBlockBytes / size_of(src.type), per_repeat = elements_per_repeat(src.type);
  for (int64_t width = src.cols; width > 1;) {
    // A block reduction is used where it leaves whole blocks or the result; otherwise the halves are combined.
    const bool by_blocks = width >= per_block * per_block || width == per_block;
    const int64_t repeats = src.rows * width / per_repeat / (by_blocks ? 1 : 2);
    work.steps.push_back(step(by_blocks ? VectorClass::BlockReduce : VectorClass::Binary, src.type, 1, repeats));
    width /= by_blocks ? per_block : 2;
  }
  work.inner_barriers = static_cast<int64_t>(work.steps.size()) - 1;
  return work;
}

// The 256-byte strips of a row are combined into one, which is then reduced.
VectorWork strip_reduction(DType type, const Rectangle& part, Architecture architecture) {
  const int64_t strips = ceil_div(part.cols, elements_per_repeat(type));
  const bool starts_with_copy =
      architecture == Architecture::A2A3 && strips == 2 && part.cols % elements_per_repeat(type) != 0;
  const int64_t combining = std::max<int64_t>(strips - 1, 0);
  return {.steps = {step(VectorClass::Unary, type, starts_with_copy ? 1 : 0, part.rows),
                    step(VectorClass::Binary, type, combining, part.rows),
                    step(VectorClass::Reduce, type, architecture == Architecture::A5 ? strips : 1, part.rows)},
          .inner_barriers = combining + (starts_with_copy ? 1 : 0),
          .ends_with_barrier = true};
}

// No reducing instruction multiplies, and A2/A3 has none for integers, whose order does not matter anyway.
bool reduces_lane_by_lane(Binary operation, DType type) { return operation == Binary::Multiply || !is_real(type); }

// A2/A3 then combines a row's blocks one at a time, and the scalar unit finishes it.
VectorWork scalar_finished_reduction(DType type, const Rectangle& part) {
  const int64_t blocks = part.rows * ceil_div(part.cols * size_of(type), kBlockBytes);
  return {.steps = {step(VectorClass::Binary, type, blocks, 1)},
          .inner_barriers = blocks,
          .ends_with_barrier = true,
          .scalar_round_trips = part.rows};
}

// A5 multiplies the strips, and halves the last one again and again with an interleave and a product.
VectorWork halving_product(DType type, const Rectangle& part) {
  const int64_t per_repeat = elements_per_repeat(type), halvings = std::countr_zero(static_cast<uint64_t>(per_repeat));
  return {.steps = {step(VectorClass::Binary, type, ceil_div(part.cols, per_repeat) + 2 * halvings, part.rows)}};
}

VectorWork reduction_work(Binary operation, const TileOperand& dst, const TileOperand& src, Architecture architecture) {
  const Rectangle part = valid_part(src);
  if (architecture == Architecture::A5) {
    return operation == Binary::Multiply ? halving_product(src.type, part)
                                         : strip_reduction(src.type, part, architecture);
  }
  if (reduces_lane_by_lane(operation, src.type)) return scalar_finished_reduction(src.type, part);
  return reduces_by_blocks(dst, src) ? block_reduction(src) : strip_reduction(src.type, part, architecture);
}

// The part of `tmp` that holds partial results. It is empty on A5, which keeps them in registers.
Region scratch_of(Binary operation, const Instruction& instruction, Architecture architecture) {
  const TileOperand &dst = instruction.tiles[0], &src = instruction.tiles[1], &tmp = instruction.tiles[2];
  Region scratch = run_of(Space::Ub, Access::Write, tmp.address, 0);
  if (architecture == Architecture::A5) return scratch;
  const int64_t per_repeat = elements_per_repeat(src.type);
  if (reduces_lane_by_lane(operation, src.type)) {
    scratch.burst = kBlockBytes;
  } else if (reduces_by_blocks(dst, src)) {
    scratch.burst = int64_t{src.rows} * src.cols * size_of(src.type) / 8;
  } else if (src.valid_cols > per_repeat) {
    const int64_t pairs = operation == Binary::Add ? src.valid_cols / per_repeat / 2 : 1;
    scratch.burst = std::max<int64_t>(pairs, 1) * kRepeatBytes;
    scratch.repetitions[0] = {src.valid_rows, tmp.cols * size_of(src.type)};
  }
  return scratch;
}

template <Binary Operation>
Plan plan_reduction(const Instruction& instruction, Architecture architecture) {
  const TileOperand &dst = instruction.tiles[0], &src = instruction.tiles[1];
  const Rectangle part = valid_part(src), results{part.rows, 1};
  require_inside(dst, results, "result");
  Region written = region_of(dst, Access::Write, results);
  written.alignment = size_of(dst.type);

  return vector_plan(architecture, reduction_work(Operation, dst, src, architecture),
                     {written, region_of(src, Access::Read, part), scratch_of(Operation, instruction, architecture)});
}

std::vector<float> reduce_by_instructions(Binary operation, const Instruction& instruction, const CoreMemory& memory) {
  const TileOperand &dst = instruction.tiles[0], &src = instruction.tiles[1];
  const int64_t per_repeat = elements_per_repeat(src.type), per_block = kBlockBytes / size_of(src.type);
  RowPartials partials(operation, memory, src, identity_of<float>(operation));
  if (memory.architecture == Architecture::A5) {
    partials.fold_neighbours(per_repeat);
    partials.accumulate();
  } else if (reduces_by_blocks(dst, src)) {
    const VectorWork work = block_reduction(src);
    for (const VectorStep& stage : work.steps) {
      stage.operation == VectorClass::Binary ? partials.pair_runs(per_block) : partials.fold_neighbours(per_block);
    }
  } else {
    while (partials.width() > per_repeat) partials.pair_runs(per_repeat);
    partials.fold_neighbours(per_repeat);
  }
  return std::move(partials).results();
}

template <typename Lane>
Lane reduce_lane_by_lane(Binary operation, DType type, std::span<Lane> row, Architecture architecture) {
  if (row.empty()) return identity_of<Lane>(operation);
  const bool on_a5 = architecture == Architecture::A5;
  size_t width = std::min(row.size(), static_cast<size_t>((on_a5 ? kRepeatBytes : kBlockBytes) / size_of(type)));
  for (size_t first = width; first < row.size(); first += width) {
    accumulate_lanes(operation, type, row.first(std::min(width, row.size() - first)), &row[first]);
  }
  if (on_a5) {
    for (size_t upper = std::bit_ceil(width) / 2; upper > 0; width = upper, upper /= 2) {
      accumulate_lanes(operation, type, row.first(width - upper), &row[upper]);
    }
  } else {
    // The scalar unit works in float, and rounds to half only at the end.
    for (size_t lane = 1; lane < width; ++lane) apply(operation, row.data(), &row[lane], row.first(1));
  }
  return row[0];
}

void reduce_with(Binary operation, const Instruction& instruction, const CoreMemory& memory) {
  const TileOperand &dst = instruction.tiles[0], &src = instruction.tiles[1];
  const auto finish = [&](const auto& results) {
    overwrite_scratch(memory, scratch_of(operation, instruction, memory.architecture));
    for (int64_t row = 0; row < src.valid_rows; ++row) {
      write_lanes(dst.type, std::span(results.data() + row, 1), element(memory, dst, row, 0));
    }
  };
  if (!reduces_lane_by_lane(operation, src.type)) return finish(reduce_by_instructions(operation, instruction, memory));
  with_lane_type(src.type, [&]<typename Lane>(Lane) {
    LaneGrid<Lane> grid(memory, src, valid_part(src));
    std::vector<Lane> results;
    results.reserve(static_cast<size_t>(grid.rows()));
    for (int64_t row = 0; row < grid.rows(); ++row) {
      results.push_back(reduce_lane_by_lane(operation, src.type, grid.row(row), memory.architecture));
    }
    finish(results);
  });
}

template <Binary Operation>
void reduce(const Instruction& instruction, const CoreMemory& memory) {
  reduce_with(Operation, instruction, memory);
}

}  // namespace

namespace ops {
const Definition trowsum{"TROWSUM", plan_reduction<Binary::Add>, reduce<Binary::Add>};
const Definition trowmax{"TROWMAX", plan_reduction<Binary::Max>, reduce<Binary::Max>};
const Definition trowmin{"TROWMIN", plan_reduction<Binary::Min>, reduce<Binary::Min>};
const Definition trowprod{"TROWPROD", plan_reduction<Binary::Multiply>, reduce<Binary::Multiply>};
}  // namespace ops

}  // namespace ascsim::isa

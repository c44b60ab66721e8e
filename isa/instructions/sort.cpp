// TSORT32.
#include "pto/instructions/sort.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "isa/instructions/sorted_pairs.hpp"

namespace ascsim::isa {
namespace {

struct SortShape {
  int64_t rows = 0;
  int64_t values = 0;   // in a row
  int64_t pairs = 0;    // with the padding of the last run, as far as the tiles have room for it
  int64_t scratch = 0;  // elements of `tmp`, where a row is padded
  bool shares_indices = false;
};

SortShape sort_shape(const Instruction& instruction, Architecture architecture) {
  const TileOperand &dst = instruction.tiles[0], &src = instruction.tiles[1], &indices = instruction.tiles[2];
  const int64_t size = size_of(src.type), cols = valid_part(src).cols;
  // Without `tmp`, the hardware leaves an incomplete run out.
  const int64_t values = instruction.tiles[3].rows == 0 ? cols / kSortedRun * kSortedRun : cols;
  const int64_t padded = round_up(values, kSortedRun);
  const bool copies_row = values * (architecture == Architecture::A5 ? size : 1) <= kSortedRun * kMostSortRepeats;
  return {.rows = valid_part(dst).rows,
          .values = values,
          .pairs = std::max(values, std::min({padded, dst.cols * size / kPairBytes, int64_t{indices.cols}})),
          .scratch = padded == values ? 0 : (copies_row ? padded : kSortedRun),
          .shares_indices = indices.valid_rows == 1};
}

Plan plan_sort(const Instruction& instruction, Architecture architecture) {
  const TileOperand &dst = instruction.tiles[0], &src = instruction.tiles[1], &indices = instruction.tiles[2];
  const SortShape shape = sort_shape(instruction, architecture);
  const Rectangle result{shape.rows, shape.pairs * kPairBytes / size_of(dst.type)}, values{shape.rows, shape.values};
  const Rectangle used{shape.shares_indices ? 1 : shape.rows, shape.pairs};
  require_inside(dst, result, "result");
  require_inside(src, values, "block of values");
  require_inside(indices, used, "block of indices");
  const int64_t padded_rows = shape.scratch == 0 ? 0 : shape.rows;
  const VectorWork work{
      .steps = {step(VectorClass::Unary, src.type, padded_rows, ceil_div(shape.scratch, elements_per_repeat(src.type))),
                step(VectorClass::Unary, src.type, padded_rows, 1), sorting(src.type, shape.rows, shape.values)},
      .inner_barriers = std::max<int64_t>(shape.rows - 1, 0) + 2 * padded_rows,
      .ends_with_barrier = true};
  return vector_plan(
      architecture, work,
      {region_of(dst, Access::Write, result), region_of(src, Access::Read, values),
       region_of(indices, Access::Read, used),
       run_of(Space::Ub, Access::Write, instruction.tiles[3].address, shape.scratch * size_of(src.type))});
}

void sort_runs(const Instruction& instruction, const CoreMemory& memory) {
  const TileOperand &dst = instruction.tiles[0], &src = instruction.tiles[1], &indices = instruction.tiles[2];
  const SortShape shape = sort_shape(instruction, memory.architecture);
  const int64_t size = size_of(src.type);
  const ScoredIndex padding{src.type == DType::F16 ? 0xfe00 : 0xffc00000};  // a negative NaN, which sorts last
  for (int64_t row = 0; row < shape.rows; ++row) {
    auto pairs = make_lanes(round_up(shape.values, kSortedRun), padding);
    const std::byte* values = element(memory, src, row, 0);
    const std::byte* labels = element(memory, indices, shape.shares_indices ? 0 : row, 0);
    for (int64_t col = 0; col < shape.pairs; ++col) {
      ScoredIndex& pair = pairs[static_cast<size_t>(col)];
      if (col < shape.values) std::memcpy(&pair.value, values + col * size, static_cast<size_t>(size));
      std::memcpy(&pair.index, labels + col * size_of(DType::U32), sizeof pair.index);
    }
    std::byte* scratch = memory.at(Space::Ub, instruction.tiles[3].address);
    for (const ScoredIndex& pair : std::span(pairs).last(static_cast<size_t>(shape.scratch))) {
      fill_elements(src.type, pair.value, std::exchange(scratch, scratch + size), 1);
    }
    for (auto run = pairs.begin(); run != pairs.end(); run += kSortedRun) {
      std::stable_sort(run, run + kSortedRun, [&](const ScoredIndex& a, const ScoredIndex& b) {
        return rank_of(src.type, a) > rank_of(src.type, b);
      });
    }
    write_pairs(std::span(pairs).first(static_cast<size_t>(shape.pairs)), element(memory, dst, row, 0));
  }
}

}  // namespace

namespace ops {
const Definition tsort32{"TSORT32", plan_sort, sort_runs};
}  // namespace ops

}  // namespace ascsim::isa

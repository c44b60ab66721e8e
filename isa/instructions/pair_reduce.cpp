// TPAIRREDUCESUM.
#include "isa/instructions/vector_work.hpp"
#include "isa/pto/values/lane_grid.hpp"
#include "pto/instructions/rows.hpp"

namespace ascsim::isa {
namespace {

// The destination's valid shape is that of the source; an odd last column has no partner.
struct Pairs {
  Pairs(const Instruction& instruction, Architecture architecture)
      : dst(instruction.tiles[0]),
        src(instruction.tiles[1]),
        sums{valid_part(dst).rows, dst.valid_cols / 2},
        terms{sums.rows, 2 * sums.cols} {
    const auto has_full_rows = [](const TileOperand& tile) {
      return tile.has_static_shape() && tile.valid_cols == tile.cols;
    };
    gapless = has_full_rows(dst) && has_full_rows(src);
    // A5 takes such tiles as one long row, so the sums follow each other without a gap too.
    if (gapless && architecture == Architecture::A5) dst.cols /= 2;
  }

  TileOperand dst;
  TileOperand src;
  Rectangle sums;
  Rectangle terms;
  bool gapless = false;
};

Plan plan_pair_sums(const Instruction& instruction, Architecture architecture) {
  const Pairs pairs(instruction, architecture);
  require_inside(pairs.src, pairs.terms, "source region");
  const DType type = pairs.src.type;
  const int64_t rows = pairs.terms.rows, strips = ceil_div(pairs.terms.cols, elements_per_repeat(type));

  // A2/A3 follows every instruction with a barrier, and covers all rows at once only in whole strips without gaps.
  const int64_t whole = pairs.gapless ? pairs.terms.cols / elements_per_repeat(type) : 0;
  const int64_t singles = rows * (strips - whole);
  VectorWork work{
      .steps = {step(VectorClass::BlockReduce, type, whole, rows), step(VectorClass::BlockReduce, type, singles, 1)},
      .inner_barriers = std::max<int64_t>(whole + singles - 1, 0),
      .ends_with_barrier = true};
  if (architecture == Architecture::A5) work.steps = {strided_pass(VectorClass::BlockReduce, type, pairs.terms)};
  return vector_plan(
      architecture, work,
      {region_of(pairs.dst, Access::Write, pairs.sums), region_of(pairs.src, Access::Read, pairs.terms)});
}

void sum_pairs(const Instruction& instruction, const CoreMemory& memory) {
  const Pairs pairs(instruction, memory.architecture);
  LaneGrid<float> grid(memory, pairs.src, pairs.terms);
  for (int64_t row = 0; row < grid.rows(); ++row) {
    const std::span<float> sums = grid.row(row).first(static_cast<size_t>(pairs.sums.cols));
    fold_pairs(Binary::Add, sums.data(), sums);
    write_lanes(pairs.dst.type, sums, element(memory, pairs.dst, row, 0));
  }
}

}  // namespace

const Definition ops::tpairreducesum{"TPAIRREDUCESUM", plan_pair_sums, sum_pairs};

}  // namespace ascsim::isa

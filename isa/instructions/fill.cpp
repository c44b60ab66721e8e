// TEXPANDS, TFILLPAD and TTRI.
#include "pto/instructions/fill.hpp"

#include <algorithm>

#include "isa/instructions/vector_work.hpp"
#include "isa/machine/values/lanes.hpp"
#include "isa/pto/values/window.hpp"

namespace ascsim::isa {
namespace {

Plan plan_l1_fill(std::initializer_list<Region> regions) {
  MoveWork work{.path = Path::FillL1, .instructions = 0};
  for (const Region& region : regions) {
    work.instructions += region.empty() ? 0 : 1;
    work.bytes += region.bytes();
  }
  return {Pipe::Mte2, regions, work};
}

void fill_region(const CoreMemory& memory, const Region& region, DType type, uint64_t bits) {
  region.for_each_burst([&](int64_t address) {
    fill_elements(type, bits, memory.at(region.space, address), region.burst / size_of(type));
  });
}

// A Mat tile is filled whole, a Vec tile over its valid region.
Region expanded_region(const TileOperand& dst) {
  return region_of(dst, Access::Write, dst.space == Space::L1 ? Rectangle{dst.rows, dst.cols} : valid_part(dst));
}

Plan plan_expand_scalar(const Instruction& instruction, Architecture architecture) {
  const TileOperand& dst = instruction.tiles[0];
  if (dst.space == Space::L1) return plan_l1_fill({expanded_region(dst)});
  const VectorStep fill = dst.layout == Layout::Nd
                              ? pass(VectorClass::Unary, instruction, valid_part(dst))
                              : strided_pass(VectorClass::Unary, dst.type, valid_part(transposed(dst)));
  return vector_plan(architecture, {.steps = {fill}}, {expanded_region(dst)});
}

void expand_scalar(const Instruction& instruction, const CoreMemory& memory) {
  const TileOperand& dst = instruction.tiles[0];
  fill_region(memory, expanded_region(dst), dst.type, instruction.scalar_bits);
}

// In L1 the fill works in 32-byte lines: those under the valid rows, then whole strips to the right. What is left of
// the last valid strip is cleared by the load that brings it.
std::array<Region, 2> l1_padding(const TileOperand& tile) {
  const Rectangle valid = valid_part(tile);
  const int64_t strips = ceil_div(valid.cols, tile.fractal_cols), strip_bytes = tile.rows * kBlockBytes;
  const int64_t bottom = tile.pad_to_fractal ? round_up(valid.rows, kFractalLines) : tile.rows;
  Region below =
      run_of(Space::L1, Access::Write, tile.address + valid.rows * kBlockBytes, (bottom - valid.rows) * kBlockBytes);
  below.repetitions[0] = {strips, strip_bytes};
  const int64_t strips_right = tile.pad_to_fractal ? 0 : tile.cols / tile.fractal_cols - strips;
  return {below, run_of(Space::L1, Access::Write, tile.address + strips * strip_bytes, strips_right * strip_bytes)};
}

// In UB the padding reaches the end of each row, and down to the destination's last valid row.
struct Padding {
  Padding(const Instruction& instruction, Architecture architecture) : kept(valid_part(instruction.tiles[1])) {
    const TileOperand &dst = instruction.tiles[0], &src = instruction.tiles[1];
    const Rectangle valid = valid_part(dst);
    require_inside(dst, kept, "source region");
    if (architecture == Architecture::A2A3) {
      if (valid.rows == 0 || valid.cols == 0) {
        kept = {};
        return;
      }
      // A source with the same pad value is trusted to be padded to whole blocks, as TLOAD leaves it.
      const bool trusted = src.has_pad && src.pad_bits == dst.pad_bits;
      if (trusted) kept.cols = round_up(kept.cols, kBlockBytes / size_of(dst.type));
    }
    right = {kept.rows, dst.cols - kept.cols, 0, kept.cols};
    below = {std::max<int64_t>(valid.rows - kept.rows, 0), dst.cols, kept.rows, 0};
  }

  Rectangle kept;
  Rectangle right;
  Rectangle below;
};

template <bool InPlace>
Plan plan_fill_padding(const Instruction& instruction, Architecture architecture) {
  const TileOperand &dst = instruction.tiles[0], &src = instruction.tiles[1];
  if (dst.space == Space::L1) {
    const auto [below, right] = l1_padding(dst);
    return plan_l1_fill({below, right});
  }
  const Padding padding(instruction, architecture);
  const Rectangle copied = InPlace ? Rectangle{} : padding.kept;
  VectorWork work{.steps = {strided_pass(VectorClass::Unary, dst.type, copied),
                            strided_pass(VectorClass::Unary, dst.type, padding.right),
                            strided_pass(VectorClass::Unary, dst.type, padding.below)},
                  .inner_barriers = 1};
  // A2/A3 pads a begun block under a mask, or for bytes, which have none, with the scalar unit.
  const int64_t ragged_bytes = padding.right.cols * size_of(dst.type) % kBlockBytes;
  if (architecture == Architecture::A2A3 && ragged_bytes > 0 && size_of(dst.type) == 1) {
    work.scalar_round_trips = 1;
    work.scalar_accesses = padding.right.rows * ragged_bytes;
  } else if (ragged_bytes > 0) {
    work.inner_barriers = 2;
  }
  Region right = region_of(dst, Access::Write, padding.right);
  right.alignment = size_of(dst.type);
  return vector_plan(architecture, work,
                     {region_of(dst, Access::Write, copied), right, region_of(dst, Access::Write, padding.below),
                      region_of(src, Access::Read, copied)});
}

template <bool InPlace>
void fill_padding(const Instruction& instruction, const CoreMemory& memory) {
  const TileOperand &dst = instruction.tiles[0], &src = instruction.tiles[1];
  if (dst.space == Space::L1) {
    for (const Region& region : l1_padding(dst)) fill_region(memory, region, DType::U8, 0);
    return;
  }
  const Padding padding(instruction, memory.architecture);
  if (!InPlace) copy_window(memory, src, padding.kept, dst);
  for (const Rectangle& part : {padding.right, padding.below}) {
    fill_region(memory, region_of(dst, Access::Write, part), dst.type, dst.pad_bits);
  }
}

// How many elements at the start of a row differ from the rest of it.
int64_t triangle_prefix(const Instruction& instruction, int64_t row) {
  return std::clamp<int64_t>(row + instruction.col + (instruction.upper ? 0 : 1), 0, instruction.tiles[0].valid_cols);
}

// Each row is filled, then its prefix is filled again, with a barrier after both.
Plan plan_triangle(const Instruction& instruction, Architecture architecture) {
  const TileOperand& dst = instruction.tiles[0];
  const Rectangle part = valid_part(dst);
  const int64_t per_repeat = elements_per_repeat(dst.type);
  int64_t prefixes = 0, prefix_repeats = 0;
  for (int64_t row = 0; row < part.rows; ++row) {
    const int64_t prefix = triangle_prefix(instruction, row);
    prefixes += prefix > 0 ? 1 : 0;
    prefix_repeats += ceil_div(prefix, per_repeat);
  }
  const VectorWork work{
      .steps = {step(VectorClass::Unary, dst.type, part.rows, ceil_div(part.cols, per_repeat)),
                step(VectorClass::Unary, dst.type, prefixes, ceil_div(prefix_repeats, std::max<int64_t>(prefixes, 1)))},
      .inner_barriers = std::max<int64_t>(part.rows + prefixes - 1, 0),
      .ends_with_barrier = true};
  return vector_plan(architecture, work, {region_of(dst, Access::Write, part)});
}

void fill_triangle(const Instruction& instruction, const CoreMemory& memory) {
  const TileOperand& dst = instruction.tiles[0];
  with_lane_type(dst.type, [&]<typename Lane>(Lane) {
    auto lanes = make_lanes<Lane>(dst.valid_cols);
    for (int64_t row = 0; row < dst.valid_rows; ++row) {
      std::ranges::fill(lanes, instruction.upper ? 1 : 0);
      std::fill_n(lanes.begin(), triangle_prefix(instruction, row), instruction.upper ? 0 : 1);
      write_lanes(dst.type, lanes, element(memory, dst, row, 0));
    }
  });
}

}  // namespace

namespace ops {
const Definition texpands{"TEXPANDS", plan_expand_scalar, expand_scalar};
const Definition tfillpad{"TFILLPAD", plan_fill_padding<false>, fill_padding<false>};
const Definition tfillpad_expand{"TFILLPAD_EXPAND", plan_fill_padding<false>, fill_padding<false>};
const Definition tfillpad_inplace{"TFILLPAD_INPLACE", plan_fill_padding<true>, fill_padding<true>};
const Definition ttri{"TTRI", plan_triangle, fill_triangle};
}  // namespace ops

}  // namespace ascsim::isa

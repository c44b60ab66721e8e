#include "isa/instructions/vector_work.hpp"

#include <algorithm>

namespace ascsim::isa {

VectorStep strided_pass(VectorClass operation, DType type, const Rectangle& part) {
  const int64_t strips = ceil_div(part.cols, elements_per_repeat(type));
  return step(operation, type, std::min(strips, part.rows), std::max(strips, part.rows));
}

VectorStep pass(VectorClass operation, const Instruction& instruction, const Rectangle& part) {
  const DType type = instruction.tiles[0].type;
  const bool contiguous = std::ranges::all_of(
      instruction.tiles, [&](const TileOperand& tile) { return tile.rows == 0 || tile.cols == part.cols; });
  if (!contiguous) return strided_pass(operation, type, part);
  return step(operation, type, 1, ceil_div(part.rows * part.cols, elements_per_repeat(type)));
}

UbStream stream_of(const TileOperand& tile, bool by_strips) {
  const int64_t stride = by_strips ? tile.cols * size_of(tile.type) : kRepeatBytes;
  return {static_cast<int32_t>(tile.address / kBlockBytes), 1, static_cast<int32_t>(stride / kBlockBytes)};
}

bool goes_by_strips(const VectorStep& step, DType type, const Rectangle& part) {
  return step.repeats == part.rows && step.instructions == ceil_div(part.cols, elements_per_repeat(type));
}

Plan vector_plan(Architecture architecture, VectorWork work, std::initializer_list<Region> footprint) {
  if (architecture == Architecture::A5) {
    work.inner_barriers = 0;
    work.ends_with_barrier = true;
  }
  return {Pipe::Vector, footprint, std::move(work)};
}

}  // namespace ascsim::isa

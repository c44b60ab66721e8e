// TPREFETCH.
#include <algorithm>

#include "isa/instructions/global_transfer.hpp"
#include "isa/machine/problem.hpp"
#include "isa/machine/values/lanes.hpp"
#include "pto/instructions/load_store.hpp"

namespace ascsim::isa {
namespace {

// Each matrix of the tensor passes through the tile: at once if it fits, and else in pieces of the tile's shape.
struct Pieces {
  Region global;
  int64_t rows;
  int64_t row_bytes;
};

Pieces pieces_of(const Instruction& instruction) {
  const TileOperand& tile = instruction.tiles[0];
  const GlobalOperand& global = instruction.global;
  const int64_t size = size_of(global.type), tile_row_bytes = tile.cols * size_of(tile.type);
  double bytes = static_cast<double>(size);
  for (const int64_t extent : global.shape) bytes *= static_cast<double>(std::max<int64_t>(extent, 1));
  if (std::ranges::min(global.shape) < 0 || bytes > 0x1p37) {
    throw OperandError(OperandError::Kind::OutOfBounds, "the global shape is negative, or larger than any device",
                       "give the GlobalTensor the shape of its data");
  }
  Region region{Space::Gm, Access::Read, size, reinterpret_cast<intptr_t>(global.data), global.shape[4] * size};
  for (size_t level = 0; level < 4; ++level) {
    region.repetitions[level] = global_steps(global, global.shape[3 - level], global.stride[3 - level]);
  }
  const int64_t rows = global.shape[3];
  if (rows * region.burst <= tile.rows * tile_row_bytes) return {region, rows, region.burst};
  return {region, std::min<int64_t>(rows, tile.rows), std::min(region.burst, tile_row_bytes)};
}

Plan plan_prefetch(const Instruction& instruction, Architecture /*architecture*/) {
  const auto [global, rows, row_bytes] = pieces_of(instruction);
  const auto& steps = global.repetitions;
  const int64_t matrices = steps[1].count * steps[2].count * steps[3].count;
  const int64_t pieces = global.empty() ? 0 : ceil_div(steps[0].count, rows) * ceil_div(global.burst, row_bytes);
  return {
      Pipe::Mte2,
      {run_of(Space::Ub, Access::Write, instruction.tiles[0].address, rows * round_up(row_bytes, kBlockBytes)), global},
      MoveWork{Path::GmToUb, matrices * pieces, global.bytes()}};
}

void prefetch(const Instruction& instruction, const CoreMemory& memory) {
  const Pieces pieces = pieces_of(instruction);
  int64_t burst = 0;
  pieces.global.for_each_burst([&](int64_t address) {
    const int64_t row = burst++ % pieces.global.repetitions[0].count % pieces.rows;
    for (int64_t done = 0; done < pieces.global.burst; done += pieces.row_bytes) {
      const int64_t bytes = std::min(pieces.row_bytes, pieces.global.burst - done);
      copy_bytes(memory.at(Space::Gm, address + done),
                 memory.at(Space::Ub, instruction.tiles[0].address + row * round_up(bytes, kBlockBytes)), bytes);
    }
  });
}

}  // namespace

namespace ops {
const Definition tprefetch{"TPREFETCH", plan_prefetch, prefetch};
}  // namespace ops

}  // namespace ascsim::isa

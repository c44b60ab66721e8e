#include "isa/instructions/indices.hpp"

#include <fmt/format.h>

#include <cstring>

#include "isa/machine/problem.hpp"

namespace ascsim::isa {

int64_t read_index(DType type, const std::byte* from) {
  uint32_t index = 0;
  std::memcpy(&index, from, size_of(type) == 2 ? 2 : 4);
  return index;
}

Region whole_tile(const TileOperand& tile, Access access) {
  return run_of(tile.space, access, tile.address, int64_t{tile.rows} * tile.cols * size_of(tile.type));
}

void IndexCheck::report() const {
  if (!first_stray_) return;
  throw OperandError(OperandError::Kind::OutOfBounds,
                     fmt::format("the index {} lies beyond the {} {}", *first_stray_, limit_, things_),
                     "keep the indices in range, and let the instruction wait for whatever writes them");
}

}  // namespace ascsim::isa

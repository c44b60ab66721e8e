// For signatures that go by the size of an element.
#pragma once

#include "ascsim/type_sets.hpp"

namespace ascsim::isa {

constexpr int element_size(const TileOperand& tile) {
  using namespace types;
  const Set type = set_of(tile.type);
  return (type & kInt64) != 0 ? 8 : (type & (kInt32 | kF32)) != 0 ? 4 : (type & (kInt16 | kF16 | kBF16)) != 0 ? 2 : 1;
}

}  // namespace ascsim::isa

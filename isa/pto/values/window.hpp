#pragma once

#include "isa/pto/tile_geometry.hpp"

namespace ascsim::isa {

// Copies `window` of `from` to the top left of `to`, whatever the two layouts.
void copy_window(const CoreMemory& memory, const TileOperand& from, const Rectangle& window, const TileOperand& to);

}  // namespace ascsim::isa

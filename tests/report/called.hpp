#pragma once

#include <pto/pto-inst.hpp>

AICORE inline void fill_and_wait() {
  pto::Tile<pto::TileType::Vec, float, 8, 64> tile;
  TASSIGN(tile, 0);
  TEXPANDS(tile, 1.0F);
  pipe_barrier(PIPE_ALL);
}

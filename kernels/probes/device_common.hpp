#pragma once

#include <pto/pto-inst.hpp>

#include "probes_kernel.hpp"

namespace probes {

using namespace pto;

using Extent = Shape<1, 1, 1, DYNAMIC, DYNAMIC>;
using Pitch = Stride<1, 1, 1, DYNAMIC, 1>;
using Window = GlobalTensor<half, Extent, Pitch>;

AICORE inline Window window(__gm__ half* first, int rows, int cols, int pitch) {
  return {first, Extent(rows, cols), Pitch(pitch)};
}

AICORE inline event_t event(int id) { return static_cast<event_t>(id); }

template <typename Number>
AICORE inline Number at_most(Number value, Number limit) {
  return value < limit ? value : limit;
}

template <int Rows, int Cols>
using InUb = Tile<TileType::Vec, half, Rows, Cols, BLayout::RowMajor, DYNAMIC, DYNAMIC>;
template <int Rows, int Cols>
using InL1 = Tile<TileType::Mat, half, Rows, Cols, BLayout::ColMajor, DYNAMIC, DYNAMIC, SLayout::RowMajor>;

template <typename Target>
AICORE inline Target placed(int address, int rows, int cols) {
  Target tile(rows, cols);
  TASSIGN(tile, address);
  return tile;
}

}  // namespace probes

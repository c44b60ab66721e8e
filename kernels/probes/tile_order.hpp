// Which output tile a core computes in each round.
#pragma once

#include "device_common.hpp"
#include "schedule_kernel.hpp"

namespace probes {

// In elements. A tile without columns is none.
struct OutputTile {
  int row = 0;
  int col = 0;
  int cols = 0;
};

AICORE inline OutputTile numbered_tile(const Schedule& schedule, int number) {
  const int down = schedule.m / schedule.tile_m, across = schedule.n / schedule.tile_n;
  const auto tile = [&](int row, int col) {
    return OutputTile{row * schedule.tile_m, col * schedule.tile_n, schedule.tile_n};
  };
  if (schedule.order == TileOrder::Rows) return tile(number / across, number % across);
  if (schedule.order == TileOrder::Columns) return tile(number % down, number / down);
  if (schedule.order == TileOrder::Strips) {
    const int strip = number / (kStripCols * down), within = number % (kStripCols * down);
    const int width = at_most(across - strip * kStripCols, kStripCols), row = within / width;
    return tile(strip % 2 == 0 ? row : down - 1 - row, strip * kStripCols + within % width);
  }
  // The last window also takes the rows that are left over.
  const int last = down < kWindowRows ? 0 : down / kWindowRows - 1;
  const int window = at_most(number / (kWindowRows * across), last), top = window * kWindowRows;
  const int height = window == last ? down - top : kWindowRows, within = number - top * across, col = within / height;
  return tile(top + within % height, window % 2 == 0 ? col : across - 1 - col);
}

AICORE inline OutputTile tile_of_round(const Schedule& schedule, int round) {
  const int core = static_cast<int>(get_block_idx()), cores = static_cast<int>(get_block_num());
  const int first = round * cores, left = (schedule.m / schedule.tile_m) * (schedule.n / schedule.tile_n) - first;
  const int parts = schedule.splits_tail && 2 * left <= cores ? 2 : 1;
  if (core >= parts * left) return {};
  OutputTile tile = numbered_tile(schedule, first + core / parts);
  tile.cols /= parts;
  tile.col += core % parts * tile.cols;
  return tile;
}

}  // namespace probes

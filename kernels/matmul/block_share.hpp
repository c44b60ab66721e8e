// Which output tiles a block computes.
#pragma once

#include "matmul_kernel.hpp"

namespace matmul {

AICORE inline int at_most(int value, int limit) { return value < limit ? value : limit; }

// Every `stride`-th tile from `begin` to `end`, counted row by row in a rectangle of tiles.
struct BlockShare {
  int top = 0, left = 0, width = 1;
  int64_t begin = 0, end = 0, stride = 1;

  AICORE int row_of(int64_t tile) const { return top + static_cast<int>(tile / width); }
  AICORE int col_of(int64_t tile) const { return left + static_cast<int>(tile % width); }
};

AICORE inline BlockShare share_of_block(const Params& params, int tile_m, int tile_n) {
  const int tiles_down = (params.m + tile_m - 1) / tile_m, tiles_across = (params.n + tile_n - 1) / tile_n;
  const int block = static_cast<int>(get_block_idx()), blocks = static_cast<int>(get_block_num());
  if (params.grid_rows != 0) {
    const int grid_cols = blocks / params.grid_rows;
    const int cell_height = (tiles_down + params.grid_rows - 1) / params.grid_rows;
    const int cell_width = (tiles_across + grid_cols - 1) / grid_cols;
    const int top = block % params.grid_rows * cell_height, left = block / params.grid_rows * cell_width;
    const int height = at_most(tiles_down - top, cell_height), width = at_most(tiles_across - left, cell_width);
    if (height <= 0 || width <= 0) return {};
    return {top, left, width, 0, int64_t{height} * width, 1};
  }
  const int64_t tiles = int64_t{tiles_down} * tiles_across;
  // Only neighbours in a row share A, so a block that keeps some of it takes a run of tiles.
  if (params.kept_chunks != 0) return {0, 0, tiles_across, tiles * block / blocks, tiles * (block + 1) / blocks, 1};
  return {0, 0, tiles_across, block, tiles, blocks};
}

}  // namespace matmul

// Rearranges a row-major matrix into strips of 16 columns, tile by tile through two pairs of UB buffers.
#pragma once

#include "device_common.hpp"

namespace probes {

constexpr int kStripWidth = 16, kStripsInTile = kNzTileCols / kStripWidth;

// Each row goes as one repeat or register, whose eight blocks land `stride` blocks apart.
AICORE inline void scatter_rows(__ubuf__ half* strips, __ubuf__ half* tile, uint16_t rows, int stride) {
#if __NPU_ARCH__ == 2201
  vcopy(strips, tile, rows, stride, 1, 1, kStripsInTile);
#else
  __VEC_SCOPE__ {
    RegTensor<half> line;
    const MaskReg all = pset_b16(PAT_ALL);
    for (uint16_t row = 0; row < rows; ++row) {
      vlds(line, tile, int64_t{row} * kNzTileCols, NORM);
      vsstb(line, strips + row * kStripWidth, stride << 16, all);
    }
  }
#endif
}

AICORE inline void rearrange_tile(const NdToNz& plan, int buffer, int top, int left, __gm__ half* x, __gm__ half* z) {
  auto* tile = reinterpret_cast<__ubuf__ half*>(get_imm(buffer * kNzTileBytes));
  auto* strips = reinterpret_cast<__ubuf__ half*>(get_imm(plan.strips_at[buffer]));
  const int rows = at_most(plan.rows - top, kNzTileRows);
  const event_t id = event(buffer);

  wait_flag(PIPE_V, PIPE_MTE2, id);
  copy_gm_to_ubuf(tile, x + int64_t{top} * plan.cols + left, 0, rows, kStripsInTile,
                  (plan.cols - kNzTileCols) / kStripWidth, 0);
  PtoSetWaitFlag<PIPE_MTE2, PIPE_V>(id, id);
  wait_flag(PIPE_MTE3, PIPE_V, id);
  scatter_rows(strips, tile, rows, plan.strip_stride);
  set_flag(PIPE_V, PIPE_MTE2, id);
  PtoSetWaitFlag<PIPE_V, PIPE_MTE3>(id, id);
  copy_ubuf_to_gm(z + int64_t{left} * plan.rows + top * kStripWidth, strips, 0, kStripsInTile, rows,
                  plan.strip_stride - rows, plan.rows - rows);
  set_flag(PIPE_MTE3, PIPE_V, id);
}

// The cores stand in rows of kNzGridCols. The first of those rows take one more row of tiles.
AICORE inline void rearrange_share(const NdToNz& plan, __gm__ half* x, __gm__ half* z) {
  const int core = static_cast<int>(get_block_idx()), bands = static_cast<int>(get_block_num()) / kNzGridCols;
  const int down = (plan.rows + kNzTileRows - 1) / kNzTileRows, width = plan.cols / kNzGridCols;
  const auto top_of = [&](int band) { return (band * (down / bands) + at_most(band, down % bands)) * kNzTileRows; };
  const int band = core / kNzGridCols, first_col = core % kNzGridCols * width;
  for (int buffer = 0; buffer < 2; ++buffer) {
    set_flag(PIPE_V, PIPE_MTE2, event(buffer));
    set_flag(PIPE_MTE3, PIPE_V, event(buffer));
  }
  int tiles = 0;
  for (int top = top_of(band); top < top_of(band + 1); top += kNzTileRows) {
    for (int left = first_col; left < first_col + width; left += kNzTileCols)
      rearrange_tile(plan, tiles++ % 2, top, left, x, z);
  }
  for (int buffer = 0; buffer < 2; ++buffer) {
    wait_flag(PIPE_V, PIPE_MTE2, event(buffer));
    wait_flag(PIPE_MTE3, PIPE_V, event(buffer));
  }
}

}  // namespace probes

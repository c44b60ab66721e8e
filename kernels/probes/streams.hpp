// The probes that stream data: plain loads, and vector add.
#pragma once

#include "device_common.hpp"

namespace probes {

template <typename Target>
AICORE void read_band(const Read& read, __gm__ half* band, int rows, int first_col, int end_col, int64_t& loads_left) {
  for (int row = 0; row < rows; row += read.tile_rows) {
    for (int col = first_col; col < end_col && loads_left > 0; col += read.tile_cols, --loads_left) {
      auto tile = placed<Target>(0, at_most(rows - row, read.tile_rows), at_most(end_col - col, read.tile_cols));
      Window source = window(band + int64_t{row} * read.cols + col, tile.GetValidRow(), tile.GetValidCol(), read.cols);
      TLOAD(tile, source);
    }
  }
}

template <template <int, int> typename Target>
AICORE void read_matrix(const Read& read, __gm__ half* x) {
  const int core = static_cast<int>(get_block_idx()), cores = static_cast<int>(get_block_num());
  const int rows = read.rows / cores, width = read.cols / read.slices;
  int64_t loads_left = read.loads;
  for (int pass = 0; pass < read.slices * read.passes; ++pass) {
    const int first_col = pass / read.passes * width;
    for (int turn = 0; turn < (read.all_bands != 0 ? cores : 1); ++turn) {
      const int band = read.all_bands != 0 && read.rotated == 0 ? turn : (core + turn) % cores;
      __gm__ half* first = x + int64_t{band} * rows * read.cols;
      if (read.tile_rows > 64) {
        read_band<Target<256, 64>>(read, first, rows, first_col, first_col + width, loads_left);
      } else {
        read_band<Target<64, 1024>>(read, first, rows, first_col, first_col + width, loads_left);
      }
    }
  }
}

AICORE inline void add_chunk(const Add& add, int buffer, int length, __gm__ half* x, __gm__ half* y, __gm__ half* z) {
  using Chunk = InUb<1, kLongestChunk>;
  auto a = placed<Chunk>(add.x_at[buffer], 1, length), b = placed<Chunk>(add.y_at[buffer], 1, length);
  auto sum = placed<Chunk>(add.z_at[buffer], 1, length);
  Window from_x = window(x, 1, length, length), from_y = window(y, 1, length, length),
         to = window(z, 1, length, length);
  const pipe_t adder = add.on_scalar != 0 ? PIPE_S : PIPE_V;

  wait_flag(adder, PIPE_MTE2, event(buffer));
  TLOAD(a, from_x);
  TLOAD(b, from_y);
  set_flag(PIPE_MTE2, adder, event(buffer));
  wait_flag(PIPE_MTE2, adder, event(buffer));
  wait_flag(PIPE_MTE3, adder, event(buffer));
  if (add.on_scalar != 0) {
    for (int i = 0; i < length; ++i)
      sum.SetValue(i, static_cast<half>(static_cast<float>(a.GetValue(i)) + static_cast<float>(b.GetValue(i))));
  } else {
    TADD(sum, a, b);
  }
  set_flag(adder, PIPE_MTE2, event(buffer));
  set_flag(adder, PIPE_MTE3, event(buffer));
  wait_flag(adder, PIPE_MTE3, event(buffer));
  TSTORE(to, sum);
  set_flag(PIPE_MTE3, adder, event(buffer));
}

// The first cores take one row more.
AICORE inline void add_rows(const Add& add, __gm__ half* x, __gm__ half* y, __gm__ half* z) {
  const auto first_element = [&](int64_t core) {
    return (core * (add.rows / get_block_num()) + at_most(core, add.rows % get_block_num())) * add.cols;
  };
  const pipe_t adder = add.on_scalar != 0 ? PIPE_S : PIPE_V;
  for (int buffer = 0; buffer < add.buffers; ++buffer) {
    set_flag(adder, PIPE_MTE2, event(buffer));
    set_flag(PIPE_MTE3, adder, event(buffer));
  }
  const int64_t end = first_element(get_block_idx() + 1);
  for (int64_t at = first_element(get_block_idx()), chunk = 0; at < end; at += add.chunk, ++chunk) {
    add_chunk(add, static_cast<int>(chunk % add.buffers), static_cast<int>(at_most<int64_t>(end - at, add.chunk)),
              x + at, y + at, z + at);
  }
  for (int buffer = 0; buffer < add.buffers; ++buffer) {
    wait_flag(adder, PIPE_MTE2, event(buffer));
    wait_flag(PIPE_MTE3, adder, event(buffer));
  }
}

}  // namespace probes

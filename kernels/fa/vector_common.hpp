// What all of attention's code for the vector cores shares.
#pragma once

#include "device_common.hpp"

namespace fa {

// A5 orders vector instructions by itself.
AICORE inline void vector_barrier() {
#ifdef __DAV_C220_VEC__
  pipe_barrier(PIPE_V);
#endif
}

// One float for each of N rows. Row operations take it as a column, and element-wise ones as a row.
template <int N>
struct PerRow {
  Tile<TileType::Vec, float, N, 1, BLayout::ColMajor> column;
  Tile<TileType::Vec, float, 1, N> row;

  AICORE explicit PerRow(int address) {
    TASSIGN(column, address);
    TASSIGN(row, address);
  }
};

constexpr int kMostOwnRows = 64;  // half of the highest block

template <int Cols>
AICORE inline void store_rows(__gm__ float* target, int address, int rows) {
  Tile<TileType::Vec, float, kMostOwnRows, Cols, BLayout::RowMajor, DYNAMIC, Cols> tile(rows);
  TASSIGN(tile, address);
  auto to = whole_rows<float, Cols>(target, rows);
  TSTORE(to, tile);
}

// Rows x cols of a row-major matrix, all three sizes given at run time.
template <typename T>
AICORE inline auto rectangle(__gm__ T* first, int rows, int cols, int64_t pitch) {
  using Extent = Shape<1, 1, 1, DYNAMIC, DYNAMIC>;
  using Pitch = Stride<1, 1, 1, DYNAMIC, 1>;
  return GlobalTensor<T, Extent, Pitch>(first, Extent(rows, cols), Pitch(pitch));
}

template <typename T, int Rows, int Cols>
using UpTo = Tile<TileType::Vec, T, Rows, Cols, BLayout::RowMajor, DYNAMIC, DYNAMIC>;

template <typename Placed>
AICORE inline Placed placed_at(int address, Placed tile) {
  TASSIGN(tile, address);
  return tile;
}

AICORE inline void store_per_row(__gm__ float* target, int address, int rows) {
  auto values = placed_at(address, UpTo<float, 1, kMostOwnRows>(1, rows));
  auto to = rectangle(target, 1, rows, rows);
  TSTORE(to, values);
}

// The first row of `scores` may see the keys up to `diagonal`, and each row after it one more. `penalty` is scratch.
template <typename Scores>
AICORE inline void mask_later_keys(Scores& scores, Scores& penalty, int diagonal) {
  if (diagonal >= static_cast<int>(scores.GetValidCol()) - 1) return;
  TTRI<Scores, 1>(penalty, diagonal + 1);
  vector_barrier();
  TMULS(penalty, penalty, -3.4e38F);
  vector_barrier();
  TADD(scores, scores, penalty);
  vector_barrier();
}

}  // namespace fa

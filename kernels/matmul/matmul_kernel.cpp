// MatMul on the cube cores: each block computes a share of the output tiles.
#include "matmul_kernel.hpp"

#include <iterator>
#include <utility>

#include "tile_pipeline.hpp"

namespace matmul {

template <typename T, int TileM, int TileK, int TileN, int ChunkK>
__global__ AICORE void tiled_matmul(Params params, __gm__ T* a, __gm__ T* b, __gm__ uint8_t* c) {
  const int tiles_down = (params.m + TileM - 1) / TileM, tiles_across = (params.n + TileN - 1) / TileN;
  const int block = static_cast<int>(get_block_idx()), blocks = static_cast<int>(get_block_num());

  // A block walks a rectangle of tiles row by row: every `stride`-th tile of all, or every tile of its grid cell.
  int top = 0, left = 0, height = tiles_down, width = tiles_across, first = block, stride = blocks;
  if (params.grid_rows != 0) {
    const int grid_cols = blocks / params.grid_rows;
    const int cell_height = (tiles_down + params.grid_rows - 1) / params.grid_rows;
    const int cell_width = (tiles_across + grid_cols - 1) / grid_cols;
    top = block % params.grid_rows * cell_height;
    left = block / params.grid_rows * cell_width;
    height = at_most(tiles_down - top, cell_height);
    width = at_most(tiles_across - left, cell_width);
    first = 0;
    stride = 1;
    if (height <= 0 || width <= 0) return;
  }

  int64_t begin = first, end = int64_t{height} * width;
  if (params.kept_chunks != 0 && params.grid_rows == 0) {
    // Only neighbours in a row share A, so the block takes a run of tiles.
    begin = end * block / blocks;
    end = end * (block + 1) / blocks;
    stride = 1;
  }

  TilePipeline<T, TileM, TileK, TileN, ChunkK> pipeline(params, a, b, c);
  pipeline.open();
  for (int64_t tile = begin; tile < end; tile += stride) {
    pipeline.compute((top + static_cast<int>(tile / width)) * TileM, (left + static_cast<int>(tile % width)) * TileN);
  }
  pipeline.close();
}

template <typename T, size_t Index>
bool launch_if_tiled(const Tiling& wanted, const Params& params, int blocks, void* a, void* b, void* c, void* stream) {
  constexpr Tiling kOwn = kTilings[Index];
  if (wanted.m != kOwn.m || wanted.k != kOwn.k || wanted.n != kOwn.n || wanted.k_l1 != kOwn.k_l1) return false;
  // clang-format off
  tiled_matmul<T, kTilings[Index].m, kTilings[Index].k, kTilings[Index].n, kTilings[Index].k_l1>
      <<<blocks, nullptr, stream>>>(params, static_cast<T*>(a), static_cast<T*>(b), static_cast<uint8_t*>(c));
  // clang-format on
  return true;
}

template <typename T, size_t... Indices>
bool launch_any(std::index_sequence<Indices...> /*indices*/, const Tiling& tiling, const Params& params, int blocks,
                void* a, void* b, void* c, void* stream) {
  return (launch_if_tiled<T, Indices>(tiling, params, blocks, a, b, c, stream) || ...);
}

bool matmul_launch(const Tiling& tiling, Input input, const Params& params, int blocks, void* a, void* b, void* c,
                   void* stream) {
  constexpr auto kAll = std::make_index_sequence<std::size(kTilings)>();
  return input == Input::BF16 ? launch_any<bfloat16_t>(kAll, tiling, params, blocks, a, b, c, stream)
                              : launch_any<half>(kAll, tiling, params, blocks, a, b, c, stream);
}

}  // namespace matmul

// MatMul on the cube cores: each block computes a share of the output tiles.
#include "matmul_kernel.hpp"

#include <iterator>
#include <utility>

#include "tile_pipeline.hpp"

namespace matmul {

template <typename T, int TileM, int TileK, int TileN, int ChunkK>
__global__ AICORE void tiled_matmul(Params params, __gm__ T* a, __gm__ T* b, __gm__ uint8_t* c) {
  const BlockShare share = share_of_block(params, TileM, TileN);
  if (share.begin >= share.end) return;
  TilePipeline<T, TileM, TileK, TileN, ChunkK> pipeline(params, a, b, c);
  pipeline.open();
  for (int64_t tile = share.begin; tile < share.end; tile += share.stride)
    pipeline.compute(share.row_of(tile) * TileM, share.col_of(tile) * TileN);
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

// FlashAttention: one block takes `Rows` rows of Q through all of K and V, in tiles of `Keys` keys.
#include "fa_kernel.hpp"

#include <iterator>
#include <utility>

#include "cube_side.hpp"
#include "vector_side.hpp"

namespace fa {

template <int Head, int Rows, int Keys>
__global__ AICORE void flash_attention(Params params, uint64_t ffts, __gm__ half* q, __gm__ half* k, __gm__ half* v,
                                       __gm__ float* o, __gm__ float* score_rings, __gm__ half* probability_rings,
                                       __gm__ float* partial_rings, __gm__ float* debug_scores,
                                       __gm__ half* debug_probabilities, __gm__ float* debug_partials,
                                       __gm__ float* debug_factors) {
  set_ffts_base_addr(ffts);
  using Sizes = Block<Head, Rows, Keys>;
  // clang-format off
  [[maybe_unused]] const Sizes block{params, q, k, v, o,
                                     {score_rings, params}, {probability_rings, params}, {partial_rings, params},
                                     debug_scores, debug_probabilities, debug_partials, debug_factors};
  // clang-format on
#ifdef __DAV_CUBE__
  CubeSide<Sizes>(block).run();
#endif
#ifdef __DAV_VEC__
  VectorSide<Sizes>(block).run();
#endif
}

constexpr size_t kHeads = std::size(kHeadSizes), kHeights = std::size(kBlockRows), kWidths = std::size(kTileKeys);

// `Variant` counts through every combination of the three sizes.
template <size_t Variant>
bool launch_if_sized(int head, int rows, int tile, const Params& params, const Buffers& b, void* stream) {
  constexpr int kHead = kHeadSizes[Variant % kHeads], kRows = kBlockRows[Variant / kHeads % kHeights];
  constexpr int kKeys = kTileKeys[Variant / kHeads / kHeights];
  if (head != kHead || rows != kRows || tile != kKeys) return false;
  // clang-format off
  flash_attention<kHead, kRows, kKeys><<<params.s0 / kRows, nullptr, stream>>>(
      params, b.ffts, static_cast<half*>(b.q), static_cast<half*>(b.k), static_cast<half*>(b.v),
      static_cast<float*>(b.o), static_cast<float*>(b.score_rings), static_cast<half*>(b.probability_rings),
      static_cast<float*>(b.partial_rings), static_cast<float*>(b.debug_scores),
      static_cast<half*>(b.debug_probabilities), static_cast<float*>(b.debug_partials),
      static_cast<float*>(b.debug_factors));
  // clang-format on
  return true;
}

template <size_t... Variants>
bool launch_any(std::index_sequence<Variants...> /*variants*/, int head, int rows, int tile, const Params& params,
                const Buffers& buffers, void* stream) {
  return (launch_if_sized<Variants>(head, rows, tile, params, buffers, stream) || ...);
}

bool launch(int head, int rows, int tile, const Params& params, const Buffers& buffers, void* stream) {
  return launch_any(std::make_index_sequence<kHeads * kHeights * kWidths>(), head, rows, tile, params, buffers, stream);
}

}  // namespace fa

// FlashAttention: one block takes `Rows` rows of Q through its share of K and V, in tiles of `Keys` keys.
#include "fa_kernel.hpp"

#include <iterator>
#include <utility>

#include "cube_side.hpp"
#include "vector_side.hpp"

#if __NPU_ARCH__ == 2201
#include <pto/npu/a2a3/custom/TSyncCVID.hpp>
#else
#include <pto/npu/a5/custom/TSyncCVID.hpp>
#endif

namespace fa {

constexpr int kMostCores = 64;

template <int Head, int Rows, int Keys, bool HalfScores, bool HalfPartials>
__global__ AICORE void flash_attention(Params params, uint64_t ffts, __gm__ half* q, __gm__ half* k, __gm__ half* v,
                                       __gm__ float* o, __gm__ float* maxima, __gm__ float* sums,
                                       __gm__ uint8_t* mailboxes, __gm__ uint8_t* score_rings,
                                       __gm__ half* probability_rings, __gm__ uint8_t* partial_rings,
                                       __gm__ float* debug_scores, __gm__ half* debug_probabilities,
                                       __gm__ float* debug_partials, __gm__ float* debug_factors) {
  set_ffts_base_addr(ffts);
  const Share share = share_of_block(params, Rows, Keys);
  if (share.tiles == 0) return;
  int owner = static_cast<int>(get_block_idx());
  if (mailboxes != nullptr) owner = TSYNC_CVID<kMailboxBytes, kMostCores>(owner, mailboxes);

  using Sizes = Block<Head, Rows, Keys, HalfScores, HalfPartials>;
  // clang-format off
  [[maybe_unused]] const Sizes block{params, share, q, k, v, o, maxima, sums,
                                     {reinterpret_cast<__gm__ typename Sizes::Score*>(score_rings), owner, params},
                                     {probability_rings, owner, params},
                                     {reinterpret_cast<__gm__ typename Sizes::Partial*>(partial_rings), owner, params},
                                     debug_scores, debug_probabilities, debug_partials, debug_factors};
  // clang-format on
#ifdef __DAV_CUBE__
  CubeSide<Sizes>(block).run();
#endif
#ifdef __DAV_VEC__
  VectorSide<Sizes>(block).run();
#endif
}

// This build has the variant that FA_VARIANT spells out, or else those that are built ahead.
#ifdef FA_VARIANT
constexpr size_t kVariants = 1;
constexpr Variant variant_at(size_t /*index*/) { return {FA_VARIANT}; }
#else
constexpr size_t kHeads = std::size(kHeadSizes), kHeights = std::size(kBlockRows);
constexpr size_t kVariants = kHeads * kHeights * std::size(kTileKeys);
constexpr Variant variant_at(size_t index) {
  return {kHeadSizes[index % kHeads], kBlockRows[index / kHeads % kHeights], kTileKeys[index / kHeads / kHeights],
          false, false};
}
#endif

template <size_t Index>
bool launch_if_wanted(const Variant& wanted, const Params& params, const Buffers& b, void* stream) {
  constexpr Variant kOwn = variant_at(Index);
  constexpr int kHead = kOwn.head, kRows = kOwn.rows, kKeys = kOwn.keys;
  constexpr bool kHalfScores = kOwn.half_scores, kHalfPartials = kOwn.half_partials;
  if (wanted.head != kHead || wanted.rows != kRows || wanted.keys != kKeys || wanted.half_scores != kHalfScores ||
      wanted.half_partials != kHalfPartials) {
    return false;
  }
  const int blocks = params.matrices * ((params.s0 + kRows - 1) / kRows) * params.splits;
  // clang-format off
  flash_attention<kHead, kRows, kKeys, kHalfScores, kHalfPartials><<<blocks, nullptr, stream>>>(
      params, b.ffts, static_cast<half*>(b.q), static_cast<half*>(b.k), static_cast<half*>(b.v),
      static_cast<float*>(b.o), static_cast<float*>(b.maxima), static_cast<float*>(b.sums),
      static_cast<uint8_t*>(b.mailboxes), static_cast<uint8_t*>(b.score_rings),
      static_cast<half*>(b.probability_rings), static_cast<uint8_t*>(b.partial_rings),
      static_cast<float*>(b.debug_scores), static_cast<half*>(b.debug_probabilities),
      static_cast<float*>(b.debug_partials), static_cast<float*>(b.debug_factors));
  // clang-format on
  return true;
}

template <size_t... Indices>
bool launch_any(std::index_sequence<Indices...> /*indices*/, const Variant& variant, const Params& params,
                const Buffers& buffers, void* stream) {
  return (launch_if_wanted<Indices>(variant, params, buffers, stream) || ...);
}

bool fa_launch(const Variant& variant, const Params& params, const Buffers& buffers, void* stream) {
  return launch_any(std::make_index_sequence<kVariants>(), variant, params, buffers, stream);
}

}  // namespace fa

// The two sides of the exchange between a cube core and its vector cores.
#pragma once

#include "device_common.hpp"

namespace probes {

constexpr int kReady = 0, kFree = 1, kHalfSide = kExchangeSide / 2, kSlotElements = kExchangeSide * kExchangeSide;

AICORE inline void signal_other_side(pipe_t after, int flag) {
  constexpr int kCubeVectorMode = 2;
  ffts_cross_core_sync(after, 1 | kCubeVectorMode << 4 | flag << 8);
}

using Product = TileAcc<float, kExchangeSide, kExchangeSide>;

// Its values do not matter.
AICORE inline Product any_product() {
  TileLeft<half, kExchangeSide, kExchangeSide> left;
  TileRight<half, kExchangeSide, kExchangeSide> right;
  Product product;
  TASSIGN(left, 0);
  TASSIGN(right, 0);
  TASSIGN(product, 0);
  TMATMUL(product, left, right);
  pipe_barrier(PIPE_ALL);
  return product;
}

AICORE inline void exchange_on_cube(int rounds, bool to_cube, __gm__ half* slot) {
  Window whole = window(slot, kExchangeSide, kExchangeSide, kExchangeSide);
  if (to_cube) {
    auto tile = placed<InL1<kExchangeSide, kExchangeSide>>(0, kExchangeSide, kExchangeSide);
    for (int round = 0; round < rounds; ++round) {
      wait_flag_dev(kReady);
      TLOAD(tile, whole);
      signal_other_side(PIPE_MTE2, kFree);
    }
    return;
  }

  Product product = any_product();
  for (int round = 0; round < rounds; ++round) {
    if (round > 0) wait_flag_dev(kFree);
    TSTORE(whole, product);
    pipe_barrier(PIPE_ALL);
    signal_other_side(PIPE_FIX, kReady);
  }
  wait_flag_dev(kFree);
}

// Towards the cube, each round adds fresh rows of x and y.
AICORE inline void exchange_on_vector(int rounds, bool to_cube, __gm__ half* slot, __gm__ half* x, __gm__ half* y) {
  using Half = InUb<kHalfSide, kExchangeSide>;
  const int64_t own = get_subblockid() * kSlotElements / 2;
  const auto half_at = [&](__gm__ half* tile) { return window(tile + own, kHalfSide, kExchangeSide, kExchangeSide); };
  Window mine = half_at(slot);
  auto a = placed<Half>(0, kHalfSide, kExchangeSide), b = placed<Half>(kSlotElements, kHalfSide, kExchangeSide);
  for (int round = 0; round < rounds; ++round) {
    if (to_cube) {
      const int64_t fresh = (round * get_block_num() + get_block_idx()) * kSlotElements;
      Window from_x = half_at(x + fresh), from_y = half_at(y + fresh);
      TLOAD(a, from_x);
      TLOAD(b, from_y);
      pipe_barrier(PIPE_ALL);
      TADD(a, a, b);
      pipe_barrier(PIPE_ALL);
      if (round > 0) wait_flag_dev(kFree);
      TSTORE(mine, a);
    } else {
      wait_flag_dev(kReady);
      TLOAD(a, mine);
    }
    pipe_barrier(PIPE_ALL);
    signal_other_side(PIPE_MTE3, to_cube ? kReady : kFree);
  }
  if (to_cube) wait_flag_dev(kFree);
}

}  // namespace probes

// The 950's exchange between a cube core and its vector cores, which does not pass through global memory.
#pragma once

#include "exchange.hpp"

namespace probes {

#if __NPU_ARCH__ != 2201
constexpr int kOfSecondVectorCore = 16;  // what a cube core adds to a flag's id

AICORE inline void signal_vector_cores(pipe_t pipe, int flag) {
  set_intra_block(pipe, flag);
  set_intra_block(pipe, flag + kOfSecondVectorCore);
}

AICORE inline void wait_for_vector_cores(pipe_t pipe, int flag) {
  wait_intra_block(pipe, flag);
  wait_intra_block(pipe, flag + kOfSecondVectorCore);
}

AICORE inline void exchange_directly_on_cube(int rounds, bool to_cube) {
  if (to_cube) {
    for (int round = 0; round < rounds; ++round) {
      wait_for_vector_cores(PIPE_MTE1, kReady);
      signal_vector_cores(PIPE_MTE1, kFree);
    }
    return;
  }

  using Half = Tile<TileType::Vec, float, kHalfSide, kExchangeSide>;
  Half halves;
  TASSIGN(halves, 0);
  Product product = any_product();
  for (int round = 0; round < rounds; ++round) {
    if (round > 0) wait_for_vector_cores(PIPE_FIX, kFree);
    TMOV<Half, Product, AccToVecMode::DualModeSplitM>(halves, product);
    pipe_barrier(PIPE_ALL);
    signal_vector_cores(PIPE_FIX, kReady);
  }
  wait_for_vector_cores(PIPE_FIX, kFree);
}

AICORE inline void exchange_directly_on_vector(int rounds, bool to_cube) {
  if (!to_cube) {
    for (int round = 0; round < rounds; ++round) {
      wait_intra_block(PIPE_V, kReady);
      set_intra_block(PIPE_V, kFree);
    }
    return;
  }

  Tile<TileType::Vec, half, kHalfSide, kExchangeSide, BLayout::ColMajor, kHalfSide, kExchangeSide, SLayout::RowMajor>
      own;
  TASSIGN(own, 0);
  auto whole = placed<InL1<kExchangeSide, kExchangeSide>>(0, kExchangeSide, kExchangeSide);
  for (int round = 0; round < rounds; ++round) {
    if (round > 0) wait_intra_block(PIPE_MTE3, kFree);
    TINSERT(whole, own, get_subblockid() * kHalfSide, 0);
    set_intra_block(PIPE_MTE3, kReady);
  }
  wait_intra_block(PIPE_MTE3, kFree);
}
#endif

}  // namespace probes

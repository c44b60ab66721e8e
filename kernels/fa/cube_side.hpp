// FlashAttention on the cube core: scores = Q K^T, and partial outputs = P V.
#pragma once

#include "device_common.hpp"

namespace fa {

template <typename Block>
class CubeSide {
 public:
  AICORE explicit CubeSide(const Block& block) : block_(block) {}

  AICORE void run() {
    for (int buffer = 0; buffer < 4; ++buffer) set_flag(PIPE_MTE1, PIPE_MTE2, event(buffer));
    for (int side = 0; side < 2; ++side) set_flag(PIPE_M, PIPE_MTE1, event(side));
    load_queries();

    const int tiles = block_.tiles(), lead = block_.params.preload;
    for (int tile = 0; tile < lead && tile < tiles; ++tile) {
      for (int step = 0; step < kSteps; ++step) score(tile, step, (tile * kSteps + step) % 2);
    }
    for (int tile = 0; tile < tiles; ++tile) {
      // With no lead the tile's own scores must be complete first; with one, the two stages take turns.
      for (int step = 0; step < kSteps && lead == 0; ++step) score(tile, step, 0);
      for (int step = 0; step < kSteps; ++step) {
        if (lead > 0 && tile + lead < tiles) score(tile + lead, step, 0);
        weigh_values(tile, step);
      }
    }

    for (int buffer = 0; buffer < 4; ++buffer) wait_flag(PIPE_MTE1, PIPE_MTE2, event(buffer));
    for (int side = 0; side < 2; ++side) wait_flag(PIPE_M, PIPE_MTE1, event(side));
    block_.scores.drain(tiles);
    block_.partials.drain(tiles);
    wait_for_other_side<PIPE_S>(kFinishedFlag);
  }

 private:
  static constexpr int kHead = Block::kHead, kRows = Block::kRows, kSteps = Block::kSteps;

  // L1 holds Q, then two buffers each of K, V and P.
  static constexpr int kQAt = 0, kKAt = kStepBytes, kVAt = 3 * kStepBytes, kPAt = 5 * kStepBytes;
  static constexpr int kAccumulatorBytes = kL0cBytes / 2;

  template <int Rows, int Cols>
  using ByRows = Tile<TileType::Mat, half, Rows, Cols, BLayout::ColMajor, Rows, Cols, SLayout::RowMajor>;
  using KeysTransposed =
      Tile<TileType::Mat, half, kHead, kKeyStep, BLayout::RowMajor, kHead, kKeyStep, SLayout::ColMajor>;

  AICORE static int64_t first_key(int tile, int step) { return static_cast<int64_t>(tile * kSteps + step) * kKeyStep; }

  // Moves two operands from L1 buffer `buffer` into the next side of L0, and returns that side.
  template <typename Left, typename Right, typename LeftSource, typename RightSource>
  AICORE int stage(Left& left, Right& right, LeftSource& left_source, RightSource& right_source, int buffer) {
    const int side = products_++ % 2;
    TASSIGN(left, side * kStepBytes);
    TASSIGN(right, side * kStepBytes);
    set_flag(PIPE_MTE2, PIPE_MTE1, event(buffer));
    wait_flag(PIPE_MTE2, PIPE_MTE1, event(buffer));
    wait_flag(PIPE_M, PIPE_MTE1, event(side));
    TMOV(left, left_source);
    TMOV(right, right_source);
    set_flag(PIPE_MTE1, PIPE_MTE2, event(buffer));
    set_flag(PIPE_MTE1, PIPE_M, event(side));
    wait_flag(PIPE_MTE1, PIPE_M, event(side));
    return side;
  }

  // The flag after the first load of K covers this too.
  AICORE void load_queries() {
#pragma ascsim stage QK
    TASSIGN(q_, kQAt);
    auto q = window<half, kRows, kHead>(block_.q + block_.first_row() * kHead, kHead);
    TLOAD(q_, q);
  }

  AICORE void score(int tile, int step, int accumulator) {
#pragma ascsim stage QK
    const int buffer = (tile * kSteps + step) % 2;
    KeysTransposed k;
    TASSIGN(k, kKAt + buffer * kStepBytes);
    GlobalTensor<half, Shape<1, 1, 1, kHead, kKeyStep>, Stride<1, 1, 1, 1, kHead>, Layout::DN> keys(
        block_.k + first_key(tile, step) * kHead);
    wait_flag(PIPE_MTE1, PIPE_MTE2, event(buffer));
    TLOAD(k, keys);

    TileLeft<half, kRows, kHead> left;
    TileRight<half, kHead, kKeyStep> right;
    TileAcc<float, kRows, kKeyStep> scores;
    TASSIGN(scores, accumulator * kAccumulatorBytes);
    const int side = stage(left, right, q_, k, buffer);
    TMATMUL<AccPhase::Final>(scores, left, right);
    set_flag(PIPE_M, PIPE_MTE1, event(side));

    if (block_.debug_scores != nullptr) {
      const int64_t pitch = block_.params.s1;
      auto copy = window<float, kRows, kKeyStep>(
          block_.debug_scores + block_.first_row() * pitch + first_key(tile, step), pitch);
      TSTORE<STPhase::Partial>(copy, scores);
    }
    if (step == 0) block_.scores.wait_for_space(tile);
    auto slot = window<float, kRows, kKeyStep>(block_.scores.slot(tile) + step * Block::kStepElements, kKeyStep);
    TSTORE<STPhase::Final>(slot, scores);
    if (step == kSteps - 1) block_.scores.publish();
  }

  AICORE void weigh_values(int tile, int step) {
#pragma ascsim stage PV
    const int pair = (tile * kSteps + step) % 2, buffer = 2 + pair;
    const bool last = step == kSteps - 1;
    ByRows<kKeyStep, kHead> v;
    ByRows<kRows, kKeyStep> p;
    TASSIGN(v, kVAt + pair * kStepBytes);
    TASSIGN(p, kPAt + pair * kStepBytes);
    auto values = window<half, kKeyStep, kHead>(block_.v + first_key(tile, step) * kHead, kHead);
    auto weights =
        window<half, kRows, kKeyStep>(block_.probabilities.slot(tile) + step * Block::kStepElements, kKeyStep);
    wait_flag(PIPE_MTE1, PIPE_MTE2, event(buffer));
    TLOAD(v, values);
    if (step == 0) block_.probabilities.wait_for_tile();
    TLOAD(p, weights);
    if (last) block_.probabilities.release(tile);

    TileLeft<half, kRows, kKeyStep> left;
    TileRight<half, kKeyStep, kHead> right;
    TileAcc<float, kRows, kHead> partial;
    TASSIGN(partial, kAccumulatorBytes);
    const int side = stage(left, right, p, v, buffer);
    // The cube overlaps products of fewer than ten fractals, so those need a barrier between them.
    if (step > 0 && kRows * kHead < 10 * 16 * 16) pipe_barrier(PIPE_M);
    if constexpr (kSteps == 1) {
      TMATMUL<AccPhase::Final>(partial, left, right);
    } else if (step == 0) {
      TMATMUL<AccPhase::Partial>(partial, left, right);
    } else if (last) {
      TMATMUL_ACC<AccPhase::Final>(partial, left, right);
    } else {
      TMATMUL_ACC<AccPhase::Partial>(partial, left, right);
    }
    set_flag(PIPE_M, PIPE_MTE1, event(side));
    if (last) store_partial(tile, partial);
  }

  AICORE void store_partial(int tile, TileAcc<float, kRows, kHead>& partial) {
    if (block_.debug_partials != nullptr) {
      const int64_t row = static_cast<int64_t>(tile) * block_.params.s0 + block_.first_row();
      auto copy = window<float, kRows, kHead>(block_.debug_partials + row * kHead, kHead);
      TSTORE<STPhase::Partial>(copy, partial);
    }
    block_.partials.wait_for_space(tile);
    auto slot = window<float, kRows, kHead>(block_.partials.slot(tile), kHead);
    TSTORE<STPhase::Final>(slot, partial);
    block_.partials.publish();
  }

  const Block& block_;
  ByRows<kRows, kHead> q_;
  int products_ = 0;
};

}  // namespace fa

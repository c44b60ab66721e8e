// FlashAttention on the cube core: scores = Q K^T, and partial outputs = P V.
#pragma once

#include "device_common.hpp"

namespace fa {

// Products are always of whole tiles. What they make of rows and keys past the end, the vector side drops.
template <typename Block>
class CubeSide {
 public:
  AICORE explicit CubeSide(const Block& block) : block_(block), q_(block.share.rows) {}

  AICORE void run() {
    for (int buffer = 0; buffer < 4; ++buffer) set_flag(PIPE_MTE1, PIPE_MTE2, event(buffer));
    for (int side = 0; side < 2; ++side) set_flag(PIPE_M, PIPE_MTE1, event(side));
    load_queries();

    const int tiles = block_.share.tiles, lead = block_.params.preload;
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
  using ByRows = Tile<TileType::Mat, half, Rows, Cols, BLayout::ColMajor, DYNAMIC, Cols, SLayout::RowMajor>;
  using KeysTransposed =
      Tile<TileType::Mat, half, kHead, kKeyStep, BLayout::RowMajor, kHead, DYNAMIC, SLayout::ColMajor>;

  // Of K and V.
  AICORE int64_t offset_of(int tile, int step) const {
    return (block_.share.matrix * block_.params.s1 + block_.first_key(tile, step)) * kHead;
  }
  AICORE int keys_in(int tile, int step) const { return at_most(block_.keys_in(tile) - step * kKeyStep, kKeyStep); }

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
    const Share& share = block_.share;
    auto q =
        whole_rows<half, kHead>(block_.q + (share.matrix * block_.params.s0 + share.first_row) * kHead, share.rows);
    TLOAD(q_, q);
  }

  AICORE void score(int tile, int step, int accumulator) {
#pragma ascsim stage QK
    if (step >= block_.steps_in(tile)) return;
    const int buffer = (tile * kSteps + step) % 2, count = keys_in(tile, step);
    KeysTransposed k(count);
    TASSIGN(k, kKAt + buffer * kStepBytes);
    using Extent = Shape<1, 1, 1, kHead, DYNAMIC>;
    GlobalTensor<half, Extent, Stride<1, 1, 1, 1, kHead>, Layout::DN> keys(block_.k + offset_of(tile, step),
                                                                           Extent(count));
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
          block_.debug_scores + block_.share.first_row * pitch + block_.first_key(tile, step), pitch);
      TSTORE<STPhase::Partial>(copy, scores);
    }
    if (step == 0) block_.scores.wait_for_space(tile);
    auto slot = window<typename Block::Score, kRows, kKeyStep>(block_.scores.slot(tile) + step * Block::kStepElements,
                                                               kKeyStep);
    TSTORE<STPhase::Final>(slot, scores);
    if (step == block_.steps_in(tile) - 1) block_.scores.publish();
  }

  AICORE void weigh_values(int tile, int step) {
#pragma ascsim stage PV
    if (step >= block_.steps_in(tile)) return;
    const int pair = (tile * kSteps + step) % 2, buffer = 2 + pair, count = keys_in(tile, step);
    const bool last = step == block_.steps_in(tile) - 1;
    ByRows<kKeyStep, kHead> v(count);
    ByRows<kRows, kKeyStep> p(kRows);
    TASSIGN(v, kVAt + pair * kStepBytes);
    TASSIGN(p, kPAt + pair * kStepBytes);
    auto values = whole_rows<half, kHead>(block_.v + offset_of(tile, step), count);
    auto weights = whole_rows<half, kKeyStep>(block_.probabilities.slot(tile) + step * Block::kStepElements, kRows);
    wait_flag(PIPE_MTE1, PIPE_MTE2, event(buffer));
    TLOAD(v, values);
    if (count < kKeyStep) TFILLPAD(v, v);  // a weight of zero would not cancel a NaN that lies there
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
    if (kSteps == 1 || (step == 0 && last)) {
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
      const int64_t row = static_cast<int64_t>(tile) * block_.params.s0 + block_.share.first_row;
      auto copy = window<float, kRows, kHead>(block_.debug_partials + row * kHead, kHead);
      TSTORE<STPhase::Partial>(copy, partial);
    }
    block_.partials.wait_for_space(tile);
    auto slot = window<typename Block::Partial, kRows, kHead>(block_.partials.slot(tile), kHead);
    TSTORE<STPhase::Final>(slot, partial);
    block_.partials.publish();
  }

  const Block& block_;
  ByRows<kRows, kHead> q_;
  int products_ = 0;
};

}  // namespace fa

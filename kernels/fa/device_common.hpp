// What FlashAttention's cube and vector sides share: the block's part of the problem, and the rings between them.
#pragma once

#include <pto/pto-inst.hpp>
#include <type_traits>

#include "fa_kernel.hpp"

namespace fa {

using namespace pto;

// Rows x Cols of a row-major matrix whose rows are a run-time pitch apart.
template <typename T, int Rows, int Cols>
using Window = GlobalTensor<T, Shape<1, 1, 1, Rows, Cols>, Stride<1, 1, 1, DYNAMIC, 1>>;

template <typename T, int Rows, int Cols>
AICORE inline Window<T, Rows, Cols> window(__gm__ T* first, int64_t pitch) {
  return Window<T, Rows, Cols>(first, {}, Stride<1, 1, 1, DYNAMIC, 1>(pitch));
}

// The same for a run-time number of whole rows.
template <typename T, int Cols>
AICORE inline auto whole_rows(__gm__ T* first, int rows) {
  using Extent = Shape<1, 1, 1, DYNAMIC, Cols>;
  return GlobalTensor<T, Extent, Stride<1, 1, 1, Cols, 1>>(first, Extent(rows));
}

AICORE inline int at_most(int value, int limit) { return value < limit ? value : limit; }
AICORE inline int pieces_of(int size, int piece) { return (size + piece - 1) / piece; }

// The tiles that a block of rows goes through. No block is higher than a tile is wide, so its first row decides.
AICORE inline int tiles_for(const Params& params, int first_row, int keys) {
  const int all = pieces_of(params.s1, keys);
  return params.causal != 0 && params.skips_masked != 0 ? at_most(first_row / keys + 1, all) : all;
}

AICORE inline event_t event(int id) { return static_cast<event_t>(id); }

AICORE inline void signal_other_side(pipe_t after, int flag) {
  constexpr int kCubeVectorMode = 2;
  ffts_cross_core_sync(after, 1 | kCubeVectorMode << 4 | flag << 8);
}

// A5 holds only the pipe that needs the signal; A2/A3 holds the scalar unit.
template <pipe_t Needy>
AICORE inline void wait_for_other_side(int flag) {
#if __NPU_ARCH__ != 2201
  wait_flag_dev(Needy, flag);
#else
  wait_flag_dev(flag);
#endif
}

// A FIFO of tiles in global memory. `ReadyFlag` announces each tile, and the next flag returns `period` slots.
template <typename T, int SlotElements, int ReadyFlag, pipe_t Writer>
class Ring {
 public:
  AICORE Ring(__gm__ T* rings, int64_t owner, const Params& params)
      : first_(rings + owner * params.slots * SlotElements), slots_(params.slots), period_(params.sync_period) {}

  AICORE __gm__ T* slot(int tile) const { return first_ + static_cast<int64_t>(tile % slots_) * SlotElements; }

  AICORE void wait_for_space(int tile) const {
    if (tile >= slots_ && tile % period_ == 0) wait_for_other_side<Writer>(ReadyFlag + 1);
  }
  AICORE void publish() const { signal_other_side(Writer, ReadyFlag); }

  AICORE void wait_for_tile() const { wait_for_other_side<PIPE_MTE2>(ReadyFlag); }
  AICORE void release(int tile) const {
    if ((tile + 1) % period_ == 0) signal_other_side(PIPE_MTE2, ReadyFlag + 1);
  }

  // The producer takes the returns that no later tile waited for, so that the counter is clean for the next block.
  AICORE void drain(int tiles) const {
    for (int returned = period_; returned <= tiles; returned += period_) {
      if (returned - period_ + slots_ >= tiles) wait_for_other_side<Writer>(ReadyFlag + 1);
    }
  }

 private:
  __gm__ T* first_;
  int slots_;
  int period_;
};

constexpr int kFinishedFlag = 6;

// A block's part of the problem: some rows of one matrix, against a run of its tiles.
struct Share {
  int64_t matrix;
  int split;
  int first_row;
  int rows;
  int first_tile;
  int tiles;  // 0 if the mask leaves these rows fewer tiles than there are splits
};

AICORE inline Share share_of_block(const Params& params, int rows, int keys) {
  const int block = static_cast<int>(get_block_idx()), row_blocks = pieces_of(params.s0, rows);
  const int split = block % params.splits, place = block / params.splits;
  const int matrix = params.longest_first != 0 ? place % params.matrices : place / row_blocks;
  const int first_row =
      rows * (params.longest_first != 0 ? row_blocks - 1 - place / params.matrices : place % row_blocks);

  // The first splits take one tile more than the others.
  const int tiles = tiles_for(params, first_row, keys), each = tiles / params.splits, extra = tiles % params.splits;
  return {matrix,
          split,
          first_row,
          at_most(params.s0 - first_row, rows),
          split * each + at_most(split, extra),
          each + (split < extra ? 1 : 0)};
}

template <int Head, int Rows, int Keys, bool HalfScores, bool HalfPartials>
struct Block {
  static constexpr bool kHalfScores = HalfScores, kHalfPartials = HalfPartials;
  using Score = std::conditional_t<HalfScores, half, float>;
  using Partial = std::conditional_t<HalfPartials, half, float>;

  static constexpr int kHead = Head, kRows = Rows, kKeys = Keys;
  static constexpr int kSteps = Keys / kKeyStep;
  static constexpr int kStepElements = Rows * kKeyStep;  // a slot of scores or probabilities is kSteps of these

  Params params;
  Share share;
  __gm__ half* q;
  __gm__ half* k;
  __gm__ half* v;
  __gm__ float* o;
  __gm__ float* maxima;
  __gm__ float* sums;
  Ring<Score, Rows * Keys, 0, PIPE_FIX> scores;
  Ring<half, Rows * Keys, 2, PIPE_MTE3> probabilities;
  Ring<Partial, Rows * Head, 4, PIPE_FIX> partials;
  __gm__ float* debug_scores;
  __gm__ half* debug_probabilities;
  __gm__ float* debug_partials;
  __gm__ float* debug_factors;

  // Tiles count from the block's own first.
  AICORE int first_key(int tile, int step = 0) const { return (share.first_tile + tile) * Keys + step * kKeyStep; }
  AICORE int keys_in(int tile) const { return at_most(params.s1 - first_key(tile), Keys); }
  AICORE int steps_in(int tile) const { return pieces_of(keys_in(tile), kKeyStep); }
};

}  // namespace fa

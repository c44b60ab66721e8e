// What FlashAttention's cube and vector sides share: the block's part of the problem, and the rings between them.
#pragma once

#include <pto/pto-inst.hpp>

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
  AICORE Ring(__gm__ T* rings, const Params& params)
      : first_(rings + get_block_idx() * params.slots * SlotElements),
        slots_(params.slots),
        period_(params.sync_period) {}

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

template <int Head, int Rows, int Keys>
struct Block {
  static constexpr int kHead = Head, kRows = Rows, kKeys = Keys;
  static constexpr int kSteps = Keys / kKeyStep;
  static constexpr int kStepElements = Rows * kKeyStep;  // a slot of scores or probabilities is kSteps of these

  Params params;
  __gm__ half* q;
  __gm__ half* k;
  __gm__ half* v;
  __gm__ float* o;
  Ring<float, Rows * Keys, 0, PIPE_FIX> scores;
  Ring<half, Rows * Keys, 2, PIPE_MTE3> probabilities;
  Ring<float, Rows * Head, 4, PIPE_FIX> partials;
  __gm__ float* debug_scores;
  __gm__ half* debug_probabilities;
  __gm__ float* debug_partials;
  __gm__ float* debug_factors;

  AICORE int64_t first_row() const { return get_block_idx() * Rows; }

  // Under the causal mask, tiles wholly above the diagonal are skipped.
  AICORE int tiles() const {
    const int all = params.s1 / Keys, up_to_diagonal = static_cast<int>(first_row() / Keys) + 1;
    return params.causal != 0 && up_to_diagonal < all ? up_to_diagonal : all;
  }
};

}  // namespace fa

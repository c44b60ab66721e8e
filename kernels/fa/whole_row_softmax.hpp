// The softmax of unfused attention. Slices of whole rows go round the cores, so each score is read once.
#pragma once

#include "row_kernels.hpp"
#include "vector_common.hpp"

namespace fa {

template <int Cols>
class WholeRowSoftmax {
 public:
  AICORE WholeRowSoftmax(const Softmax& softmax, __gm__ float* scores, __gm__ half* probabilities)
      : softmax_(softmax), scores_(scores), probabilities_(probabilities) {}

  AICORE void run() {
#pragma ascsim stage softmax
    for (int buffer = 0; buffer < 2; ++buffer) {
      set_flag(PIPE_V, PIPE_MTE2, event(buffer));
      set_flag(PIPE_MTE3, PIPE_V, event(buffer));
    }
    const int first = static_cast<int>(get_block_idx()) * kRows, stride = static_cast<int>(get_block_num()) * kRows;
    for (int row = first; row < softmax_.rows; row += stride) take_slice(row, row / stride % 2);
    for (int buffer = 0; buffer < 2; ++buffer) {
      wait_flag(PIPE_V, PIPE_MTE2, event(buffer));
      wait_flag(PIPE_MTE3, PIPE_V, event(buffer));
    }
  }

 private:
  static constexpr int kRows = kLongestSoftmaxRow / Cols;

  // UB: two input buffers, two fp16 output buffers, scratch, and a value for each row.
  static constexpr int kOutputAt = 2 * kStepBytes, kScratchAt = 3 * kStepBytes, kPerRowAt = 4 * kStepBytes;

  using Scores = UpTo<float, kRows, Cols>;
  using Column = Tile<TileType::Vec, float, 8, 1, BLayout::ColMajor, DYNAMIC, 1>;

  AICORE void take_slice(int row, int buffer) {
    const int rows = at_most(softmax_.rows - row, kRows), cols = softmax_.cols;
    auto scores = placed_at(buffer * kStepBytes, Scores(rows, cols));
    auto probabilities = placed_at(kOutputAt + buffer * kStepBytes / 2, UpTo<half, kRows, Cols>(rows, cols));
    auto from = rectangle(scores_ + int64_t{row} * cols, rows, cols, cols);
    auto to = rectangle(probabilities_ + int64_t{row} * cols, rows, cols, cols);

    wait_flag(PIPE_V, PIPE_MTE2, event(buffer));
    TLOAD(scores, from);
    set_flag(PIPE_MTE2, PIPE_V, event(buffer));
    wait_flag(PIPE_MTE2, PIPE_V, event(buffer));
    normalise(scores, row);
    wait_flag(PIPE_MTE3, PIPE_V, event(buffer));
    TCVT(probabilities, scores, RoundMode::CAST_RINT);
    set_flag(PIPE_V, PIPE_MTE2, event(buffer));
    set_flag(PIPE_V, PIPE_MTE3, event(buffer));
    wait_flag(PIPE_V, PIPE_MTE3, event(buffer));
    TSTORE(to, probabilities);
    set_flag(PIPE_MTE3, PIPE_V, event(buffer));
  }

  AICORE void normalise(Scores& scores, int row) {
    auto scratch = placed_at(kScratchAt, Scores(scores.GetValidRow(), scores.GetValidCol()));
    auto per_row = placed_at(kPerRowAt, Column(scores.GetValidRow()));
    if (softmax_.causal != 0) mask_later_keys(scores, scratch, row);
    TROWMAX(per_row, scores, scratch);
    vector_barrier();
    TROWEXPANDSUB(scores, scores, per_row);
    vector_barrier();
    TMULS(scores, scores, softmax_.scale);
    vector_barrier();
    TEXP(scores, scores);
    vector_barrier();
    TROWSUM(per_row, scores, scratch);
    vector_barrier();
    TROWEXPANDDIV(scores, scores, per_row);
    vector_barrier();
  }

  Softmax softmax_;
  __gm__ float* scores_;
  __gm__ half* probabilities_;
};

}  // namespace fa

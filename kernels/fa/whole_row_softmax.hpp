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
  static constexpr int kRows = kLongestSoftmaxRow / Cols, kFoldedCols = 64;

  enum class Fold : uint8_t { Max, Sum };

  // UB: two input buffers, two fp16 output buffers, two of scratch, and a value for each row.
  static constexpr int kOutputAt = 2 * kStepBytes, kScratchAt = 3 * kStepBytes, kSpareAt = 4 * kStepBytes;
  static constexpr int kPerRowAt = 5 * kStepBytes;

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
    normalise(buffer * kStepBytes, row, rows);
    wait_flag(PIPE_MTE3, PIPE_V, event(buffer));
    TCVT(probabilities, scores, RoundMode::CAST_RINT);
    set_flag(PIPE_V, PIPE_MTE2, event(buffer));
    set_flag(PIPE_V, PIPE_MTE3, event(buffer));
    wait_flag(PIPE_V, PIPE_MTE3, event(buffer));
    TSTORE(to, probabilities);
    set_flag(PIPE_MTE3, PIPE_V, event(buffer));
  }

  // A reduction goes through a long row strip by strip, with a barrier after each. Halving the row takes far fewer.
  template <Fold Kind>
  AICORE Scores fold(int address, int rows) const {
    int width = softmax_.cols;
    for (int kept = Cols / 2; kept >= kFoldedCols; kept /= 2) {
      if (width <= kept) continue;
      auto left = placed_at(address, Scores(rows, kept)),
           right = placed_at(address + kept * 4, Scores(rows, width - kept));
      auto folded = placed_at(kScratchAt, Scores(rows, kept));
      if constexpr (Kind == Fold::Max) {
        TPARTMAX(folded, left, right);
      } else {
        TPARTADD(folded, left, right);
      }
      vector_barrier();
      address = kScratchAt;
      width = kept;
    }
    return placed_at(address, Scores(rows, width));
  }

  AICORE void normalise(int address, int row, int rows) {
    auto scores = placed_at(address, Scores(rows, softmax_.cols));
    auto scratch = placed_at(kScratchAt, Scores(rows, softmax_.cols)),
         spare = placed_at(kSpareAt, Scores(rows, kFoldedCols));
    auto per_row = placed_at(kPerRowAt, Column(rows));
    if (softmax_.causal != 0) mask_later_keys(scores, scratch, row);
    auto candidates = fold<Fold::Max>(address, rows);
    TROWMAX(per_row, candidates, spare);
    vector_barrier();
    TROWEXPANDSUB(scores, scores, per_row);
    vector_barrier();
    TMULS(scores, scores, softmax_.scale);
    vector_barrier();
    TEXP(scores, scores);
    vector_barrier();
    auto terms = fold<Fold::Sum>(address, rows);
    TROWSUM(per_row, terms, spare);
    vector_barrier();
    TROWEXPANDDIV(scores, scores, per_row);
    vector_barrier();
  }

  Softmax softmax_;
  __gm__ float* scores_;
  __gm__ half* probabilities_;
};

}  // namespace fa

// FlashAttention on a vector core, which owns half of the block's rows: streaming softmax, and the running output.
#pragma once

#include "device_common.hpp"

namespace fa {

// A5 orders vector instructions by itself.
AICORE inline void vector_barrier() {
#ifdef __DAV_C220_VEC__
  pipe_barrier(PIPE_V);
#endif
}

// One float for each of N rows. Row operations take it as a column, and element-wise ones as a row.
template <int N>
struct PerRow {
  Tile<TileType::Vec, float, N, 1, BLayout::ColMajor> column;
  Tile<TileType::Vec, float, 1, N> row;

  AICORE explicit PerRow(int address) {
    TASSIGN(column, address);
    TASSIGN(row, address);
  }
};

template <typename Block>
class VectorSide {
 public:
  AICORE explicit VectorSide(const Block& block)
      : block_(block), own_row_(static_cast<int>(get_subblockid()) * kRows) {}

  AICORE void run() {
    for (int buffer = 0; buffer < 2; ++buffer) {
      set_flag(PIPE_V, PIPE_MTE2, event(buffer));
      set_flag(PIPE_MTE3, PIPE_V, event(buffer));
    }
    const int tiles = block_.tiles(), lead = block_.params.preload;
    for (int tile = 0; tile < lead && tile < tiles; ++tile) softmax(tile);
    for (int tile = 0; tile < tiles; ++tile) {
      if (tile + lead < tiles) softmax(tile + lead);
      update(tile);
    }
    finish();

    for (int buffer = 0; buffer < 2; ++buffer) {
      wait_flag(PIPE_V, PIPE_MTE2, event(buffer));
      wait_flag(PIPE_MTE3, PIPE_V, event(buffer));
    }
    block_.probabilities.drain(tiles);
    signal_other_side(PIPE_MTE3, kFinishedFlag);
  }

 private:
  static constexpr int kHead = Block::kHead, kKeys = Block::kKeys, kRows = Block::kRows / 2;

  // Scores are taken in slices of as many rows as fill an input buffer.
  static constexpr int kFittingRows = kStepBytes / 4 / kKeys;
  static constexpr int kSliceRows = kFittingRows < kRows ? kFittingRows : kRows;

  // UB: two input buffers, two fp16 output buffers, the running output, scratch, and then values per row.
  static constexpr int kInputAt = 0, kOutputAt = 2 * kStepBytes, kRunningAt = 3 * kStepBytes,
                       kScratchAt = 4 * kStepBytes;
  static constexpr int kPerRowBytes = kRows * 4;
  static constexpr int kMaxAt = 5 * kStepBytes, kSumAt = kMaxAt + kPerRowBytes;
  static constexpr int kTileMaxAt = kSumAt + kPerRowBytes, kTileSumAt = kTileMaxAt + kPerRowBytes;
  static constexpr int kFactorsAt = kTileSumAt + kPerRowBytes;  // one set for each tile in flight

  static constexpr int kRunningFlag = 2;

  using Scores = Tile<TileType::Vec, float, kSliceRows, kKeys>;
  using Probabilities = Tile<TileType::Vec, half, kSliceRows, kKeys>;
  using Output = Tile<TileType::Vec, float, kRows, kHead>;
  template <typename T>
  using StepColumns = Tile<TileType::Vec, T, kSliceRows, kKeys, BLayout::RowMajor, kSliceRows, kKeyStep>;

  AICORE static int factors_at(int tile) { return kFactorsAt + tile % (kMaxSlots + 1) * kPerRowBytes; }
  AICORE int64_t first_row() const { return block_.first_row() + own_row_; }

  // Where a slice's rows start in one step's part of a ring slot.
  AICORE int slot_offset(int row, int step) const { return step * Block::kStepElements + (own_row_ + row) * kKeyStep; }

  AICORE void softmax(int tile) {
#pragma ascsim stage softmax
    block_.scores.wait_for_tile();
    for (int row = 0; row < kRows; row += kSliceRows) {
      const int input = inputs_++ % 2, output = outputs_++ % 2;
      const int input_at = kInputAt + input * kStepBytes, output_at = kOutputAt + output * kStepBytes / 2;
      const bool last = row + kSliceRows == kRows;

      wait_flag(PIPE_V, PIPE_MTE2, event(input));
      load_scores(tile, row, input_at);
      if (last) block_.scores.release(tile);
      set_flag(PIPE_MTE2, PIPE_V, event(input));

      Scores scores;
      Probabilities probabilities;
      TASSIGN(scores, input_at);
      TASSIGN(probabilities, output_at);
      wait_flag(PIPE_MTE2, PIPE_V, event(input));
      wait_flag(PIPE_MTE3, PIPE_V, event(output));
      if (block_.params.causal != 0) mask(scores, first_row() + row - static_cast<int64_t>(tile) * kKeys);
      if (tile == 0) {
        first_softmax(scores, probabilities, row);
      } else {
        later_softmax(scores, probabilities, row, tile);
      }
      set_flag(PIPE_V, PIPE_MTE2, event(input));
      set_flag(PIPE_V, PIPE_MTE3, event(output));

      if (row == 0) block_.probabilities.wait_for_space(tile);
      wait_flag(PIPE_V, PIPE_MTE3, event(output));
      store_probabilities(tile, row, output_at);
      if (last) block_.probabilities.publish();
      if (block_.debug_probabilities != nullptr) store_debug(tile, row, probabilities);
      set_flag(PIPE_MTE3, PIPE_V, event(output));
    }
  }

  AICORE void load_scores(int tile, int row, int address) {
    for (int step = 0; step < Block::kSteps; ++step) {
      StepColumns<float> columns;
      TASSIGN(columns, address + step * kKeyStep * 4);
      auto slot = window<float, kSliceRows, kKeyStep>(block_.scores.slot(tile) + slot_offset(row, step), kKeyStep);
      TLOAD(columns, slot);
    }
  }

  AICORE void store_probabilities(int tile, int row, int address) {
    for (int step = 0; step < Block::kSteps; ++step) {
      StepColumns<half> columns;
      TASSIGN(columns, address + step * kKeyStep * 2);
      auto slot =
          window<half, kSliceRows, kKeyStep>(block_.probabilities.slot(tile) + slot_offset(row, step), kKeyStep);
      TSTORE(slot, columns);
    }
  }

  AICORE void store_debug(int tile, int row, Probabilities& probabilities) {
    const int64_t pitch = block_.params.s1, at = first_row() + row;
    auto copy = window<half, kSliceRows, kKeys>(block_.debug_probabilities + at * pitch + int64_t{tile} * kKeys, pitch);
    TSTORE(copy, probabilities);
    if (tile == 0) return;
    PerRow<kSliceRows> factor(factors_at(tile) + row * 4);
    auto factors =
        window<float, 1, kSliceRows>(block_.debug_factors + int64_t{tile} * block_.params.s0 + at, kSliceRows);
    TSTORE(factors, factor.row);
  }

  // The slice's first row may see keys up to `diagonal` of this tile, and each row after it one more.
  AICORE static void mask(Scores& scores, int64_t diagonal) {
    if (diagonal >= kKeys - 1) return;
    Scores penalty;
    TASSIGN(penalty, kScratchAt);
    TTRI<Scores, 1>(penalty, static_cast<int>(diagonal) + 1);
    vector_barrier();
    TMULS(penalty, penalty, -3.4e38F);
    vector_barrier();
    TADD(scores, scores, penalty);
    vector_barrier();
  }

  // Steps on whole slices are long enough to need no barrier between them.
  AICORE void first_softmax(Scores& scores, Probabilities& probabilities, int row) {
    PerRow<kSliceRows> max(kMaxAt + row * 4), sum(kSumAt + row * 4);
    Scores scratch;
    TASSIGN(scratch, kScratchAt);

    TROWMAX(max.column, scores, scratch);
    vector_barrier();
    TROWEXPANDSUB(scores, scores, max.column);
    TMULS(scores, scores, block_.params.scale);
    TEXP(scores, scores);
    vector_barrier();
    TROWSUM(sum.column, scores, scratch);
    TCVT(probabilities, scores, RoundMode::CAST_RINT);
  }

  AICORE void later_softmax(Scores& scores, Probabilities& probabilities, int row, int tile) {
    PerRow<kSliceRows> max(kMaxAt + row * 4), sum(kSumAt + row * 4), factor(factors_at(tile) + row * 4);
    PerRow<kSliceRows> new_max(kTileMaxAt + row * 4), tile_sum(kTileSumAt + row * 4);
    Scores scratch;
    TASSIGN(scratch, kScratchAt);

    TROWMAX(new_max.column, scores, scratch);
    vector_barrier();
    TMAX(new_max.row, new_max.row, max.row);
    vector_barrier();
    TSUB(factor.row, max.row, new_max.row);
    vector_barrier();
    TMOV(max.row, new_max.row);
    vector_barrier();
    TROWEXPANDSUB(scores, scores, new_max.column);
    TMULS(factor.row, factor.row, block_.params.scale);
    TMULS(scores, scores, block_.params.scale);
    TEXP(factor.row, factor.row);
    TEXP(scores, scores);
    TCVT(probabilities, scores, RoundMode::CAST_RINT);
    vector_barrier();
    TMUL(sum.row, sum.row, factor.row);
    TROWSUM(tile_sum.column, scores, scratch);
    vector_barrier();
    TADD(sum.row, sum.row, tile_sum.row);
  }

  AICORE void update(int tile) {
#pragma ascsim stage update
    Output running, partial;
    TASSIGN(running, kRunningAt);
    auto slot = window<float, kRows, kHead>(block_.partials.slot(tile) + own_row_ * kHead, kHead);
    block_.partials.wait_for_tile();
    if (tile == 0) {
      TLOAD(running, slot);
      block_.partials.release(tile);
      set_flag(PIPE_MTE2, PIPE_V, event(kRunningFlag));
      return;
    }

    const int input = inputs_++ % 2;
    TASSIGN(partial, kInputAt + input * kStepBytes);
    wait_flag(PIPE_V, PIPE_MTE2, event(input));
    TLOAD(partial, slot);
    block_.partials.release(tile);
    set_flag(PIPE_MTE2, PIPE_V, event(input));

    PerRow<kRows> factor(factors_at(tile));
    if (tile == 1) wait_flag(PIPE_MTE2, PIPE_V, event(kRunningFlag));
    wait_flag(PIPE_MTE2, PIPE_V, event(input));
    TROWEXPANDMUL(running, running, factor.column);
    vector_barrier();
    TADD(running, running, partial);
    vector_barrier();
    set_flag(PIPE_V, PIPE_MTE2, event(input));
  }

  AICORE void finish() {
#pragma ascsim stage update
    Output running;
    TASSIGN(running, kRunningAt);
    PerRow<kRows> sum(kSumAt);
    if (block_.tiles() == 1) wait_flag(PIPE_MTE2, PIPE_V, event(kRunningFlag));
    TROWEXPANDDIV(running, running, sum.column);
    set_flag(PIPE_V, PIPE_MTE3, event(kRunningFlag));
    wait_flag(PIPE_V, PIPE_MTE3, event(kRunningFlag));
    auto o = window<float, kRows, kHead>(block_.o + first_row() * kHead, kHead);
    TSTORE(o, running);
  }

  const Block& block_;
  int own_row_;
  int inputs_ = 0;
  int outputs_ = 0;
};

}  // namespace fa

// FlashAttention on a vector core, which owns half of the block's rows: streaming softmax, and the running output.
#pragma once

#include "vector_common.hpp"

namespace fa {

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
    const int tiles = block_.share.tiles, lead = block_.params.preload;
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
  AICORE int first_row() const { return block_.share.first_row + own_row_; }

  // Scores of fp16 are widened into the scratch buffer, and their input buffer then serves as scratch.
  AICORE static int scores_at(int input_at) { return Block::kHalfScores ? kScratchAt : input_at; }
  AICORE static int scratch_at(int input_at) { return Block::kHalfScores ? input_at : kScratchAt; }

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

      Scores scores, scratch;
      Probabilities probabilities;
      TASSIGN(scores, scores_at(input_at));
      TASSIGN(scratch, scratch_at(input_at));
      TASSIGN(probabilities, output_at);
      wait_flag(PIPE_MTE2, PIPE_V, event(input));
      wait_flag(PIPE_MTE3, PIPE_V, event(output));
      prepare_scores(scores, input_at, block_.keys_in(tile));
      if (block_.params.causal != 0) mask_later_keys(scores, scratch, first_row() + row - block_.first_key(tile));
      if (tile == 0) {
        first_softmax(scores, scratch, probabilities, row);
      } else {
        later_softmax(scores, scratch, probabilities, row, tile);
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
    using Score = typename Block::Score;
    for (int step = 0; step < block_.steps_in(tile); ++step) {
      StepColumns<Score> columns;
      TASSIGN(columns, address + step * kKeyStep * static_cast<int>(sizeof(Score)));
      auto slot = window<Score, kSliceRows, kKeyStep>(block_.scores.slot(tile) + slot_offset(row, step), kKeyStep);
      TLOAD(columns, slot);
    }
  }

  AICORE void store_probabilities(int tile, int row, int address) {
    for (int step = 0; step < block_.steps_in(tile); ++step) {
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

  // Widens a loaded slice if it is of fp16, and lets no row see the keys past the end of a short tile.
  AICORE void prepare_scores(Scores& scores, int input_at, int keys) {
    if constexpr (Block::kHalfScores) {
      Probabilities narrow;
      TASSIGN(narrow, input_at);
      vector_barrier();
      TCVT(scores, narrow, RoundMode::CAST_NONE);
      vector_barrier();
    }
    if (keys == kKeys) return;
    Tile<TileType::Vec, float, kSliceRows, kKeys, BLayout::RowMajor, kSliceRows, DYNAMIC> present(keys);
    Tile<TileType::Vec, float, kSliceRows, kKeys, BLayout::RowMajor, kSliceRows, kKeys, SLayout::NoneBox, 512,
         PadValue::Min>
        padded;
    TASSIGN(present, scores_at(input_at));
    TASSIGN(padded, scores_at(input_at));
    TFILLPAD_INPLACE(padded, present);
    vector_barrier();
  }

  // Steps on whole slices are long enough to need no barrier between them.
  AICORE void first_softmax(Scores& scores, Scores& scratch, Probabilities& probabilities, int row) {
    PerRow<kSliceRows> max(kMaxAt + row * 4), sum(kSumAt + row * 4);

    TROWMAX(max.column, scores, scratch);
    vector_barrier();
    TROWEXPANDSUB(scores, scores, max.column);
    TMULS(scores, scores, block_.params.scale);
    TEXP(scores, scores);
    vector_barrier();
    TROWSUM(sum.column, scores, scratch);
    TCVT(probabilities, scores, RoundMode::CAST_RINT);
  }

  AICORE void later_softmax(Scores& scores, Scores& scratch, Probabilities& probabilities, int row, int tile) {
    PerRow<kSliceRows> max(kMaxAt + row * 4), sum(kSumAt + row * 4), factor(factors_at(tile) + row * 4);
    PerRow<kSliceRows> new_max(kTileMaxAt + row * 4), tile_sum(kTileSumAt + row * 4);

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
    Output running;
    TASSIGN(running, kRunningAt);
    auto slot = window<typename Block::Partial, kRows, kHead>(block_.partials.slot(tile) + own_row_ * kHead, kHead);
    block_.partials.wait_for_tile();
    if constexpr (!Block::kHalfPartials) {
      if (tile == 0) {
        TLOAD(running, slot);
        block_.partials.release(tile);
        set_flag(PIPE_MTE2, PIPE_V, event(kRunningFlag));
        return;
      }
    }

    const int input = inputs_++ % 2;
    Tile<TileType::Vec, typename Block::Partial, kRows, kHead> partial;
    TASSIGN(partial, kInputAt + input * kStepBytes);
    wait_flag(PIPE_V, PIPE_MTE2, event(input));
    TLOAD(partial, slot);
    block_.partials.release(tile);
    set_flag(PIPE_MTE2, PIPE_V, event(input));

    if (tile == 1) wait_for_first_partial();
    wait_flag(PIPE_MTE2, PIPE_V, event(input));
    if constexpr (Block::kHalfPartials) {
      Output wide;
      TASSIGN(wide, tile == 0 ? kRunningAt : kScratchAt);
      vector_barrier();
      TCVT(wide, partial, RoundMode::CAST_NONE);
      vector_barrier();
      if (tile > 0) accumulate(running, wide, tile);
    } else {
      accumulate(running, partial, tile);
    }
    set_flag(PIPE_V, PIPE_MTE2, event(input));
  }

  // One of fp32 is loaded straight into the running output.
  AICORE static void wait_for_first_partial() {
    if constexpr (!Block::kHalfPartials) wait_flag(PIPE_MTE2, PIPE_V, event(kRunningFlag));
  }

  AICORE static void accumulate(Output& running, Output& partial, int tile) {
    PerRow<kRows> factor(factors_at(tile));
    TROWEXPANDMUL(running, running, factor.column);
    vector_barrier();
    TADD(running, running, partial);
    vector_barrier();
  }

  // A split leaves the division to the combining kernel, and gives it the maximum and the sum of each row.
  AICORE void finish() {
#pragma ascsim stage update
    const Params& params = block_.params;
    const Share& share = block_.share;
    if (share.tiles == 1) wait_for_first_partial();
    const int rows = at_most(share.rows - own_row_, kRows);
    if (rows <= 0) return;

    Output running;
    TASSIGN(running, kRunningAt);
    PerRow<kRows> sum(kSumAt);
    if (params.splits == 1) TROWEXPANDDIV(running, running, sum.column);
    set_flag(PIPE_V, PIPE_MTE3, event(kRunningFlag));
    wait_flag(PIPE_V, PIPE_MTE3, event(kRunningFlag));

    const int64_t row = (share.matrix * params.splits + share.split) * params.s0 + first_row();
    store_rows<kHead>(block_.o + row * kHead, kRunningAt, rows);
    if (params.splits == 1) return;
    store_per_row(block_.maxima + row, kMaxAt, rows);
    store_per_row(block_.sums + row, kSumAt, rows);
  }

  const Block& block_;
  int own_row_;
  int inputs_ = 0;
  int outputs_ = 0;
};

}  // namespace fa

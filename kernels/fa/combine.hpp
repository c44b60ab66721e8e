// Joins the splits of S1. A split's output counts by exp(its maximum - the largest), over the sums weighted likewise.
#pragma once

#include "row_kernels.hpp"
#include "vector_common.hpp"

namespace fa {

constexpr int kBandRows = 16;  // that a core combines at a time

template <int Head>
class Combiner {
 public:
  AICORE Combiner(const Params& params, int keys, __gm__ float* outputs, __gm__ float* maxima, __gm__ float* sums,
                  __gm__ float* o)
      : params_(params), keys_(keys), outputs_(outputs), maxima_(maxima), sums_(sums), o_(o) {}

  AICORE void run() {
#pragma ascsim stage combine
    for (int buffer = 0; buffer < 2; ++buffer) set_flag(PIPE_V, PIPE_MTE2, event(buffer));
    const int64_t bands = pieces_of(params_.s0, kBandRows);
    for (int64_t band = get_block_idx(); band < params_.matrices * bands; band += get_block_num()) {
      if (band >= get_block_num()) pipe_barrier(PIPE_ALL);
      combine(band / bands, static_cast<int>(band % bands) * kBandRows);
    }
    for (int buffer = 0; buffer < 2; ++buffer) wait_flag(PIPE_V, PIPE_MTE2, event(buffer));
  }

 private:
  // UB: two input buffers and the total, then tables with a line for each split and a column for each row.
  static constexpr int kBandBytes = kBandRows * Head * 4, kLineBytes = kBandRows * 4;
  static constexpr int kTotalAt = 2 * kBandBytes, kWeightsAt = 3 * kBandBytes;
  static constexpr int kSumsAt = kWeightsAt + kMaxSplits * kLineBytes, kOverallAt = kSumsAt + kMaxSplits * kLineBytes;
  static constexpr int kOtherFlag = 2;

  using Band = Tile<TileType::Vec, float, kBandRows, Head, BLayout::RowMajor, DYNAMIC, Head>;
  using Column = Tile<TileType::Vec, float, kBandRows, 1, BLayout::ColMajor, DYNAMIC, 1>;
  using Table = UpTo<float, kMaxSplits, kBandRows>;

  AICORE void combine(int64_t matrix, int first_row) {
    const int rows = at_most(params_.s0 - first_row, kBandRows);
    const int splits = at_most(tiles_for(params_, first_row, keys_), params_.splits);  // that had a tile
    const int64_t in_first_split = matrix * params_.splits * params_.s0 + first_row;
    find_weights(in_first_split, splits, rows);
    for (int split = 0; split < splits; ++split) add(in_first_split + int64_t{split} * params_.s0, split, rows);

    set_flag(PIPE_V, PIPE_MTE3, event(kOtherFlag));
    wait_flag(PIPE_V, PIPE_MTE3, event(kOtherFlag));
    store_rows<Head>(o_ + (matrix * params_.s0 + first_row) * Head, kTotalAt, rows);
  }

  AICORE void find_weights(int64_t row, int splits, int rows) {
    auto weights = placed_at(kWeightsAt, Table(splits, rows)), sums = placed_at(kSumsAt, Table(splits, rows));
    auto overall = placed_at(kOverallAt, UpTo<float, 1, kBandRows>(1, rows));
    auto stored_maxima = rectangle(maxima_ + row, splits, rows, params_.s0);
    auto stored_sums = rectangle(sums_ + row, splits, rows, params_.s0);
    TLOAD(weights, stored_maxima);
    TLOAD(sums, stored_sums);
    set_flag(PIPE_MTE2, PIPE_V, event(kOtherFlag));
    wait_flag(PIPE_MTE2, PIPE_V, event(kOtherFlag));

    TCOLMAX(overall, weights);
    vector_barrier();
    TCOLEXPANDSUB(weights, weights, overall);
    vector_barrier();
    TMULS(weights, weights, params_.scale);
    vector_barrier();
    TEXP(weights, weights);
    vector_barrier();
    TMUL(sums, sums, weights);
    vector_barrier();
    TCOLSUM(overall, sums);
    vector_barrier();
    TCOLEXPANDDIV(weights, weights, overall);
    vector_barrier();
  }

  AICORE void add(int64_t row, int split, int rows) {
    const int buffer = split % 2;
    auto output = placed_at(buffer * kBandBytes, Band(rows)), total = placed_at(kTotalAt, Band(rows));
    auto weight = placed_at(kWeightsAt + split * kLineBytes, Column(rows));
    auto stored = whole_rows<float, Head>(outputs_ + row * Head, rows);
    wait_flag(PIPE_V, PIPE_MTE2, event(buffer));
    TLOAD(output, stored);
    set_flag(PIPE_MTE2, PIPE_V, event(buffer));
    wait_flag(PIPE_MTE2, PIPE_V, event(buffer));
    TROWEXPANDMUL(split == 0 ? total : output, output, weight);
    vector_barrier();
    if (split > 0) TADD(total, total, output);
    set_flag(PIPE_V, PIPE_MTE2, event(buffer));
  }

  Params params_;
  int keys_;
  __gm__ float* outputs_;
  __gm__ float* maxima_;
  __gm__ float* sums_;
  __gm__ float* o_;
};

}  // namespace fa

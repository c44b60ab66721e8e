// Sorts one row in UB, as pairs of a value and its column.
#pragma once

#include <pto/pto-inst.hpp>

#include "topk_kernel.hpp"

namespace topk {

using namespace pto;

constexpr int kPairBytes = 8;
constexpr int kMergedRuns = 4;

AICORE inline int at_most(int value, int limit) { return value < limit ? value : limit; }
AICORE inline int rounded_up(int value, int step) { return (value + step - 1) / step * step; }

// The 950 keeps its vector instructions in order by itself.
AICORE inline void vector_barrier() {
#ifdef __DAV_C220_VEC__
  pipe_barrier(PIPE_V);
#endif
}

template <typename T, int Rows, int Cols>
using Block = Tile<TileType::Vec, T, Rows, Cols, BLayout::RowMajor, DYNAMIC, DYNAMIC>;

// Its arguments are addresses in UB.
template <typename T, int Width>
class RowSort {
 public:
  // Copies move whole blocks, so up to three pairs more than k are kept.
  AICORE RowSort(const Params& params, int columns, int scratch)
      : cols_(params.cols),
        length_(rounded_up(params.cols, kRun)),
        kept_(rounded_up(params.k, BLOCK_BYTE_SIZE / kPairBytes)),
        columns_(columns),
        scratch_(scratch) {}

  // The instruction pads a short last run with values that sort last, and ends with a barrier.
  AICORE void sort_runs(int runs, int row) const {
    auto sorted = pairs_at<T>(runs, length_);
    auto values = row_at<T>(row, cols_), padded = row_at<T>(scratch_, length_);
    auto columns = row_at<uint32_t>(columns_, length_);
    TSORT32(sorted, values, columns, padded);
  }

  // Leaves the largest pairs at `best`, and spoils the runs.
  AICORE void merge(int best, int runs) const {
    int longest = kRun;
    for (; longest * kMergedRuns <= length_; longest *= kMergedRuns) merge_by_fours(runs, longest);
    // Up to three runs of each length are left, longest first.
    for (int merged = longest, run = longest; merged < length_; merged += run) {
      while (merged + run > length_) run /= kMergedRuns;
      merge_two(runs, merged, run);
    }
    copy(best, runs, kept_);
  }

  AICORE void pick_values(int values, int best) const {
    constexpr MaskPattern kFirstOfPair = sizeof(T) == 2 ? MaskPattern::P0001 : MaskPattern::P0101;
    pick<T, kFirstOfPair>(values, best);
  }

  AICORE void pick_indices(int indices, int best) const { pick<uint32_t, MaskPattern::P1010>(indices, best); }

 private:
  template <typename Element>
  static constexpr int kPerPair = kPairBytes / sizeof(Element);
  template <typename Element>
  using Pairs = Block<Element, 1, Width * kPerPair<Element>>;

  template <typename Element>
  AICORE static Block<Element, 1, Width> row_at(int address, int count) {
    Block<Element, 1, Width> row(1, count);
    TASSIGN(row, address);
    return row;
  }

  template <typename Element>
  AICORE static Pairs<Element> pairs_at(int address, int count) {
    Pairs<Element> pairs(1, count * kPerPair<Element>);
    TASSIGN(pairs, address);
    return pairs;
  }

  AICORE static void copy(int to, int from, int count) {
    auto target = pairs_at<T>(to, count), source = pairs_at<T>(from, count);
    TMOV(target, source);
  }

  AICORE void merge_by_fours(int runs, int run) const {
    const int count = length_ - length_ % (run * kMergedRuns);
    auto merged = pairs_at<T>(scratch_, count), source = pairs_at<T>(runs, count);
    TMRGSORT(merged, source, run * kPerPair<T>);
    vector_barrier();
    copy(runs, scratch_, count);
    vector_barrier();
  }

  // Merges the first `merged` pairs with the run behind them. Only the start of either can be among the largest.
  AICORE void merge_two(int runs, int merged, int run) const {
    const int from_first = at_most(merged, kept_), from_second = at_most(run, kept_);
    auto first = pairs_at<T>(runs, from_first), second = pairs_at<T>(runs + merged * kPairBytes, from_second);
    auto both = pairs_at<T>(runs, from_first + from_second), scratch = pairs_at<T>(scratch_, length_);
    MrgSortExecutedNumList unused;
    TMRGSORT<Pairs<T>, Pairs<T>, Pairs<T>, Pairs<T>, false>(both, unused, scratch, first, second);
    vector_barrier();
  }

  template <typename Element, MaskPattern Pattern>
  AICORE void pick(int to, int best) const {
    auto picked = row_at<Element>(to, kept_);
    auto pairs = pairs_at<Element>(best, kept_);
    TGATHER<decltype(picked), decltype(pairs), Pattern>(picked, pairs);
  }

  int cols_;
  int length_;  // in pairs, with the padding
  int kept_;
  int columns_;
  int scratch_;
};

}  // namespace topk

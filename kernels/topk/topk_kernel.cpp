// Top-k on the vector cores: each block sorts a share of the rows.
#include "topk_kernel.hpp"

#include "row_sort.hpp"

namespace topk {

template <typename T>
using GlobalRows = GlobalTensor<T, Shape<1, 1, 1, DYNAMIC, DYNAMIC>, Stride<1, 1, 1, DYNAMIC, 1>>;

// One core's way from rows of x to their largest values.
template <typename T, int Width, int Rows, int Sets>
class RowPipeline {
 public:
  AICORE RowPipeline(const Params& params, __gm__ T* x, __gm__ T* values, __gm__ uint32_t* indices)
      : params_(params), x_(x), values_(values), indices_(indices), sort_(params, kColumns, kScratch) {}

  // The flag of the first rows covers the columns too.
  AICORE void open(__gm__ uint32_t* columns) const {
    const int count = rounded_up(params_.cols, kRun);
    load<1>(kColumns, columns, 1, count, count);
    for (int set = 0; set < Sets; ++set) {
      set_flag(PIPE_V, PIPE_MTE2, static_cast<event_t>(set));
      set_flag(PIPE_MTE3, PIPE_V, static_cast<event_t>(set));
    }
  }

  AICORE void close() const {
    for (int set = 0; set < Sets; ++set) {
      wait_flag(PIPE_V, PIPE_MTE2, static_cast<event_t>(set));
      wait_flag(PIPE_MTE3, PIPE_V, static_cast<event_t>(set));
    }
  }

  AICORE void select(int64_t first, int rows, int set) const {
    const auto own = static_cast<event_t>(set), second = static_cast<event_t>(Sets + set);
    wait_flag(PIPE_V, PIPE_MTE2, own);
    load<Rows>(kInput.at(set), x_ + first * params_.row_stride, rows, params_.cols, params_.row_stride);
    set_flag(PIPE_MTE2, PIPE_V, own);

    wait_flag(PIPE_MTE2, PIPE_V, own);
    for (int row = 0; row < rows; ++row) sort_.sort_runs(kRuns.at(set, row), kInput.at(set, row));
    set_flag(PIPE_V, PIPE_MTE2, own);
    for (int row = 0; row < rows; ++row) sort_.merge(kBest.at(set, row), kRuns.at(set, row));
    vector_barrier();

    wait_flag(PIPE_MTE3, PIPE_V, own);
    for (int row = 0; row < rows; ++row) sort_.pick_values(kValues.at(set, row), kBest.at(set, row));
    set_flag(PIPE_V, PIPE_MTE3, own);
    for (int row = 0; row < rows; ++row) sort_.pick_indices(kIndices.at(set, row), kBest.at(set, row));
    set_flag(PIPE_V, PIPE_MTE3, second);

    wait_flag(PIPE_V, PIPE_MTE3, own);
    store(values_ + first * params_.k, kValues.at(set), rows);
    wait_flag(PIPE_V, PIPE_MTE3, second);
    store(indices_ + first * params_.k, kIndices.at(set), rows);
    set_flag(PIPE_MTE3, PIPE_V, own);
  }

 private:
  // A part of UB with room for every row of every set.
  struct Area {
    int start;
    int column_bytes;

    AICORE constexpr int at(int set, int row = 0) const { return start + (set * Rows + row) * Width * column_bytes; }
  };

  static constexpr Area kRuns{0, kPairBytes};
  static constexpr Area kBest{kRuns.at(Sets), kPairBytes};
  static constexpr Area kInput{kBest.at(Sets), sizeof(T)};
  static constexpr Area kValues{kInput.at(Sets), sizeof(T)};
  static constexpr Area kIndices{kValues.at(Sets), sizeof(uint32_t)};
  static constexpr int kColumns = kIndices.at(Sets);
  static constexpr int kScratch = kColumns + Width * sizeof(uint32_t);

  template <int TileRows, typename Element>
  AICORE static void load(int address, __gm__ Element* from, int rows, int cols, int pitch) {
    Block<Element, TileRows, Width> tile(rows, cols);
    TASSIGN(tile, address);
    GlobalRows<Element> source(from, {rows, cols}, {pitch});
    TLOAD(tile, source);
  }

  template <typename Element>
  AICORE void store(__gm__ Element* to, int address, int rows) const {
    Block<Element, Rows, Width> tile(rows, params_.k);
    TASSIGN(tile, address);
    GlobalRows<Element> target(to, {rows, params_.k}, {params_.k});
    TSTORE(target, tile);
  }

  Params params_;
  __gm__ T* x_;
  __gm__ T* values_;
  __gm__ uint32_t* indices_;
  RowSort<T, Width> sort_;
};

template <typename T, int Choice>
__global__ AICORE void top_k(Params params, __gm__ T* x, __gm__ uint32_t* columns, __gm__ T* values,
                             __gm__ uint32_t* indices) {
  constexpr Buffering kOwn = kBufferings[Choice];
  const int64_t block = get_block_idx(), blocks = get_block_num();
  const int begin = static_cast<int>(params.rows * block / blocks);
  const int end = static_cast<int>(params.rows * (block + 1) / blocks);
  const RowPipeline<T, kOwn.width, kOwn.rows, kOwn.sets> pipeline(params, x, values, indices);
  pipeline.open(columns);
  for (int row = begin, set = 0; row < end; row += kOwn.rows, set = (set + 1) % kOwn.sets)
    pipeline.select(row, at_most(end - row, kOwn.rows), set);
  pipeline.close();
}

template <typename T, int Choice = 0>
void launch(const Params& params, int blocks, const Tensors& tensors, void* stream) {
  if constexpr (kBufferings[Choice].width < kMostCols) {
    if (buffering_for(params.cols) != Choice) return launch<T, Choice + 1>(params, blocks, tensors, stream);
  }
  // clang-format off
  top_k<T, Choice><<<blocks, nullptr, stream>>>(params, static_cast<T*>(tensors.x), static_cast<uint32_t*>(tensors.columns),
                                                static_cast<T*>(tensors.values), static_cast<uint32_t*>(tensors.indices));
  // clang-format on
}

void topk_launch(Input input, const Params& params, int blocks, const Tensors& tensors, void* stream) {
  if (input == Input::F16) return launch<half>(params, blocks, tensors, stream);
  launch<float>(params, blocks, tensors, stream);
}

}  // namespace topk

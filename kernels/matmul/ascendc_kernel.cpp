// MatMul in Ascend C, on the schedule of tile_pipeline.hpp. Queues take the place of its flags.
#include <kernel_operator.h>

#include "block_share.hpp"

namespace matmul {

using namespace AscendC;

constexpr int kSide = 16;
constexpr int kGroup = 32, kPair = 2 * kGroup;   // the elements that share a scale, and those of two that move as one
constexpr int kMoreToCome = 2, kLastOfTile = 3;  // the unit flag

__aicore__ inline int fractals(int elements) { return (elements + kSide - 1) / kSide; }

template <typename T>
class QueuedPipeline {
  static constexpr int kLine = AuxGetC0Size<T>();  // a fractal's elements along K
  static constexpr bool kIsScaled = kLine > kSide;
  using Narrow = std::conditional_t<kIsScaled, bfloat16_t, T>;

  __aicore__ static int bytes(int elements) { return elements / kLine * ONE_BLK_SIZE; }

 public:
  __aicore__ QueuedPipeline(const Tiling& tiling, const Params& params, __gm__ T* a, __gm__ T* b, __gm__ uint8_t* c,
                            Scales scales)
      : tiling_(tiling), params_(params), c_(c), scales_(scales) {
    a_.SetGlobalBuffer(a);
    b_.SetGlobalBuffer(b);
    const int chunk = (tiling.m + tiling.n) * tiling.k_l1;
    pipe_.InitBuffer(chunks_, params.l1_buffers, bytes(chunk) + (kIsScaled ? chunk / kGroup : 0));
    pipe_.InitBuffer(lefts_, params.buffers, bytes(tiling.m * tiling.k));
    pipe_.InitBuffer(rights_, params.buffers * bytes(tiling.k * tiling.n));
    const uint32_t sum_bytes = tiling.m * tiling.n * sizeof(float);
    if (params.unit_flag != 0) {
      pipe_.InitBuffer(flagged_sums_, params.l0c_buffers * sum_bytes);
    } else {
      pipe_.InitBuffer(queued_sums_, params.l0c_buffers, sum_bytes);
    }
  }

  // Computes the output tile whose first element is (row, col).
  __aicore__ void compute(int row, int col) {
    rows_ = at_most(params_.m - row, tiling_.m);
    cols_ = at_most(params_.n - col, tiling_.n);
    LocalTensor<float> sum = params_.unit_flag != 0 ? flagged_sums_.Get<float>()[accumulator_ * tiling_.m * tiling_.n]
                                                    : queued_sums_.AllocTensor<float>();
    accumulator_ = (accumulator_ + 1) % params_.l0c_buffers;
    for (int k = 0; k < params_.k; k += tiling_.k_l1) {
      const int depth = at_most(params_.k - k, tiling_.k_l1);
      load_chunk(row, col, k, depth);
      const LocalTensor<T> chunk = chunks_.DeQue<T>();
      for (int offset = 0; offset < depth; offset += tiling_.k) {
        const int step = at_most(depth - offset, tiling_.k);
        const LocalTensor<T> left = lefts_.AllocTensor<T>(), right = rights_.Get<T>()[side_ * tiling_.k * tiling_.n];
        side_ = (side_ + 1) % params_.buffers;
        extract(left, right, chunk, offset / kLine, (step + kLine - 1) / kLine);
        if (offset + step == depth) chunks_.FreeTensor(chunk);
        lefts_.EnQue(left);
        multiply(sum, right, step, k + offset == 0, k + offset + step == params_.k);
      }
    }

    if (params_.unit_flag == 0) {
      queued_sums_.EnQue(sum);
      sum = queued_sums_.DeQue<float>();
    }
    if (params_.wide_output != 0) {
      store<float>(sum, row, col, QuantMode_t::NoQuant);
    } else {
      store<Narrow>(sum, row, col, IsSameType<T, half>::value ? QuantMode_t::F322F16 : QuantMode_t::F322BF16);
    }
    if (params_.unit_flag == 0) queued_sums_.FreeTensor(sum);
  }

 private:
  // Elements of 4 bits move in pairs, as bytes.
  __aicore__ static void load_lines(const LocalTensor<T>& to, const GlobalTensor<T>& from, int lines, int length,
                                    int pitch, int height) {
    using Moved = std::conditional_t<kIsScaled, uint8_t, T>;
    constexpr int kPacking = kLine / AuxGetC0Size<Moved>();
    DataCopy(to.template ReinterpretCast<Moved>(), from.template ReinterpretCast<Moved>(),
             Nd2NzParams(1, lines, length / kPacking, 0, pitch / kPacking, height, 1, 0));
  }

  // `line` counts the rows of A and then the columns of B.
  __aicore__ LocalTensor<fp8_e8m0_t> scales_in(const LocalTensor<T>& chunk, int line) const {
    return chunk[(tiling_.m + tiling_.n) * tiling_.k_l1]
        .template ReinterpretCast<fp8_e8m0_t>()[line * tiling_.k_l1 / kGroup];
  }

  __aicore__ void load_scales(const LocalTensor<fp8_e8m0_t>& to, void* all, int first, int lines, int k,
                              int depth) const {
    GlobalTensor<uint16_t> pairs;
    pairs.SetGlobalBuffer(static_cast<__gm__ uint16_t*>(all) + (int64_t{first} * params_.k + k) / kPair);
    if constexpr (kIsScaled) {
      DataCopy(to.ReinterpretCast<Narrow>(), pairs.ReinterpretCast<Narrow>(),
               Dn2NzParams(1, depth / kPair, lines, 0, params_.k / kPair, tiling_.k_l1 / kPair, 1, 0));
    }
  }

  // One buffer holds a chunk of A and then one of B, each as columns of fractals, and then their scales.
  __aicore__ void load_chunk(int row, int col, int k, int depth) {
    const LocalTensor<T> chunk = chunks_.AllocTensor<T>(), of_b = chunk[tiling_.m * tiling_.k_l1];
    load_lines(chunk, a_[int64_t{row} * params_.k + k], rows_, depth, params_.k, tiling_.m);
    if (params_.transpose_b != 0) {
      load_lines(of_b, b_[int64_t{col} * params_.k + k], cols_, depth, params_.k, tiling_.n);
    } else {
      load_lines(of_b, b_[int64_t{k} * params_.n + col], depth, cols_, params_.n, tiling_.k_l1);
    }
    if constexpr (kIsScaled) {
      load_scales(scales_in(chunk, 0), scales_.of_a, row, rows_, k, depth);
      load_scales(scales_in(chunk, tiling_.m), scales_.of_b, col, cols_, k, depth);
    }
    chunks_.EnQue(chunk);
  }

  // All but `cols` count fractals.
  __aicore__ static LoadData3DParamsV2<T> window(int height, int cols, int down, int across, int top, int left) {
    LoadData3DParamsV2<T> load;
    load.l1H = 1;
    load.l1W = height * kSide;
    load.channelSize = cols;
    load.mExtension = down * kSide;
    load.kExtension = across * kSide;
    load.mStartPt = top * kSide;
    load.kStartPt = left * kSide;
    return load;
  }

  // `first` and `count` are fractals along K.
  __aicore__ void extract(const LocalTensor<T>& left, const LocalTensor<T>& right, const LocalTensor<T>& chunk,
                          int first, int count) const {
    const LocalTensor<T> of_b = chunk[tiling_.m * tiling_.k_l1];
    const int down = fractals(rows_), across = fractals(cols_);
    const int height_of_a = tiling_.m / kSide,
              height_of_b = (params_.transpose_b != 0 ? tiling_.n : tiling_.k_l1) / kSide;
#if __NPU_ARCH__ == 2201
    // A plain load follows one line of fractals. Image to column, with a filter of 1 x 1, takes a whole window.
    LoadData(left, chunk, window(height_of_a, tiling_.k_l1, down, count, 0, first));
    if (params_.transpose_b == 0) return LoadData(right, of_b, window(height_of_b, tiling_.n, count, across, first, 0));
    constexpr int kFractal = kSide * kSide;
    for (int line = 0; line < count; ++line)
      LoadData(right[line * across * kFractal], of_b,
               LoadData2DParams((first + line) * height_of_b, across, 1, 0, 0, false, 0));
#else
    const LoadData2DParamsV2 of_left(0, first, down, count, height_of_a, down, false, 0);
    const LoadData2DParamsV2 of_right = params_.transpose_b != 0
                                            ? LoadData2DParamsV2(0, first, across, count, height_of_b, across, false, 0)
                                            : LoadData2DParamsV2(first, 0, count, across, height_of_b, across, true, 0);
    if constexpr (kIsScaled) {
      const int first_pair = first * kLine / kPair, pairs = count * kLine / kPair, pitch = tiling_.k_l1 / kPair;
      LoadData(left, chunk, scales_in(chunk, 0), of_left, {0, first_pair, down, pairs, pitch, pairs});
      LoadData(right, of_b, scales_in(chunk, tiling_.m), of_right, {0, first_pair, across, pairs, pitch, pairs});
    } else {
      LoadData(left, chunk, of_left);
      LoadData(right, of_b, of_right);
    }
#endif
  }

  __aicore__ void multiply(const LocalTensor<float>& sum, const LocalTensor<T>& right, int depth, bool first,
                           bool last) {
    const LocalTensor<T> left = lefts_.DeQue<T>();
    // The cube overlaps products of fewer than ten fractals, so those need a barrier between them.
    if (!first && fractals(rows_) * fractals(cols_) < 10) PipeBarrier<PIPE_M>();
    const int unit_flag = params_.unit_flag == 0 ? 0 : last ? kLastOfTile : kMoreToCome;
    // With one row, the cube would take A for a plain vector.
    const MmadParams shape(rows_ == 1 ? 2 : rows_, cols_, depth, unit_flag, false, first);
    kIsScaled ? MmadMx(sum, left, right, shape) : Mmad(sum, left, right, shape);
    lefts_.FreeTensor(left);
  }

  template <typename Output>
  __aicore__ void store(const LocalTensor<float>& sum, int row, int col, QuantMode_t conversion) const {
    GlobalTensor<Output> target;
    target.SetGlobalBuffer(reinterpret_cast<__gm__ Output*>(c_) + int64_t{row} * params_.n + col);
    FixpipeParamsV220 move(cols_, rows_, fractals(rows_) * kSide, params_.n, false);
    move.quantPre = conversion;
    move.unitFlag = params_.unit_flag != 0 ? kLastOfTile : 0;
    Fixpipe(target, sum, move);
  }

  Tiling tiling_;
  Params params_;
  GlobalTensor<T> a_, b_;
  __gm__ uint8_t* c_;
  Scales scales_;
  TPipe pipe_;
  TQue<TPosition::A1, 1> chunks_;
  TQue<TPosition::A2, 1> lefts_;
  TBuf<TPosition::B2> rights_;  // each goes with a buffer of lefts_, whose turns order both
  TQue<TPosition::CO1, 1> queued_sums_;
  TBuf<TPosition::CO1> flagged_sums_;  // the unit flag orders these
  int rows_ = 0, cols_ = 0;            // of the output tile at hand
  int side_ = 0, accumulator_ = 0;     // the next buffers of rights_ and flagged_sums_
};

template <typename T>
__global__ __cube__ void queued_matmul(Tiling tiling, Params params, __gm__ T* a, __gm__ T* b, __gm__ uint8_t* c,
                                       Scales scales) {
  if constexpr (sizeof(T) > 1 || __NPU_ARCH__ != 2201) {
    const BlockShare share = share_of_block(params, tiling.m, tiling.n);
    QueuedPipeline<T> pipeline(tiling, params, a, b, c, scales);
    if (params.unit_flag != 0) SetMMRowMajor();  // the order in which Fixpipe reads the sums
    for (int64_t tile = share.begin; tile < share.end; tile += share.stride)
      pipeline.compute(share.row_of(tile) * tiling.m, share.col_of(tile) * tiling.n);
    SetMMColumnMajor();
  }
}

template <typename T>
void launch_queued(const Tiling& tiling, const Params& params, int blocks, void* a, void* b, void* c, Scales scales,
                   void* stream) {
  // clang-format off
  queued_matmul<T><<<blocks, nullptr, stream>>>(tiling, params, static_cast<T*>(a), static_cast<T*>(b), static_cast<uint8_t*>(c), scales);
  // clang-format on
}

void matmul_ascendc_launch(const Tiling& tiling, Input input, const Params& params, int blocks, void* a, void* b,
                           void* c, Scales scales, void* stream) {
  if (input == Input::MxFp8) return launch_queued<fp8_e4m3fn_t>(tiling, params, blocks, a, b, c, scales, stream);
  if (input == Input::MxFp4) return launch_queued<fp4x2_e2m1_t>(tiling, params, blocks, a, b, c, scales, stream);
  (input == Input::BF16 ? launch_queued<bfloat16_t> : launch_queued<half>)(tiling, params, blocks, a, b, c, scales,
                                                                           stream);
}

}  // namespace matmul

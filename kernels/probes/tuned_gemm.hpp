// A GEMM that asks for the next chunk of A or B as soon as a buffer of L1 is free. A has the lower half of L1, and B
// the upper.
#pragma once

#include "device_common.hpp"

namespace probes {

template <int TileM, int TileN, int StepsOfA, int StepsOfB>
class TunedGemm {
 public:
  AICORE TunedGemm(const Gemm& gemm, __gm__ half* a, __gm__ half* b, __gm__ half* c)
      : gemm_(gemm), a_(a), b_(b), c_(c) {}

  // The grid of cores covers as many rows as it can, and then the next so many.
  AICORE void run() {
    const int core = static_cast<int>(get_block_idx()),
              grid_rows = at_most(static_cast<int>(get_block_num()), kGemmGridRows);
    const int left = core / grid_rows * gemm_.core_n, right = at_most(left + gemm_.core_n, gemm_.n);
    for (int id = 0; id < 4; ++id) set_flag(PIPE_MTE1, PIPE_MTE2, event(id));
    for (int side = 0; side < 2; ++side) set_flag(PIPE_M, PIPE_MTE1, event(side));
    for (int top = core % grid_rows * gemm_.core_m; top < gemm_.m; top += grid_rows * gemm_.core_m) {
      for (int col = left; col < right; col += TileN) {
        for (int row = top; row < at_most(top + gemm_.core_m, gemm_.m); row += TileM) compute(row, col);
      }
    }
    for (int id = 0; id < 4; ++id) wait_flag(PIPE_MTE1, PIPE_MTE2, event(id));
    for (int side = 0; side < 2; ++side) wait_flag(PIPE_M, PIPE_MTE1, event(side));
  }

 private:
  static constexpr int kDepthOfA = StepsOfA * kGemmStep, kDepthOfB = StepsOfB * kGemmStep;
  static constexpr int kUpperHalf = 256 * 1024, kL0Side = 32 * 1024, kFirstIdOfB = 2;

  using ChunkOfA = Tile<TileType::Mat, half, TileM, kDepthOfA, BLayout::ColMajor, TileM, kDepthOfA, SLayout::RowMajor>;
  using ChunkOfB = Tile<TileType::Mat, half, kDepthOfB, TileN, BLayout::RowMajor, kDepthOfB, TileN, SLayout::ColMajor>;

  // Counts chunks since the kernel began.
  struct Progress {
    int requested = 0;
    int released = 0;
  };

  template <typename Chunk>
  AICORE Chunk buffer_of(int base, int chunk) const {
    Chunk tile;
    TASSIGN(tile, base + chunk % gemm_.buffers * Chunk::Numel * 2);
    return tile;
  }

  template <typename Chunk, typename Source>
  AICORE void request(Progress& progress, int base, int first_id, Source source) const {
    const event_t id = event(first_id + progress.requested % gemm_.buffers);
    auto tile = buffer_of<Chunk>(base, progress.requested++);
    wait_flag(PIPE_MTE1, PIPE_MTE2, id);
    TLOAD(tile, source);
    set_flag(PIPE_MTE2, PIPE_MTE1, id);
  }

  template <typename Chunk, typename Target>
  AICORE void extract(Progress& progress, int base, int first_id, int steps, int step, Target& target) const {
    const event_t id = event(first_id + progress.released % gemm_.buffers);
    auto tile = buffer_of<Chunk>(base, progress.released);
    const int offset = step % steps * kGemmStep;
    if (offset == 0) wait_flag(PIPE_MTE2, PIPE_MTE1, id);
    TEXTRACT(target, tile, base == 0 ? 0 : offset, base == 0 ? offset : 0);
    if (step % steps < steps - 1) return;
    set_flag(PIPE_MTE1, PIPE_MTE2, id);
    ++progress.released;
  }

  AICORE void compute(int row, int col) {
    using Columns = GlobalTensor<half, Extent, Stride<1, 1, 1, 1, DYNAMIC>, Layout::DN>;
    int k_of_a = 0, k_of_b = 0;
    const auto request_a = [&] {
      if (k_of_a == gemm_.k || of_a_.requested - of_a_.released == gemm_.buffers) return;
      request<ChunkOfA>(of_a_, 0, 0, window(a_ + int64_t{row} * gemm_.k + k_of_a, TileM, kDepthOfA, gemm_.k));
      k_of_a += kDepthOfA;
    };
    const auto request_b = [&] {
      if (k_of_b == gemm_.k || of_b_.requested - of_b_.released == gemm_.buffers) return;
      request<ChunkOfB>(of_b_, kUpperHalf, kFirstIdOfB,
                        Columns(b_ + int64_t{col} * gemm_.k + k_of_b, Extent(kDepthOfB, TileN), {gemm_.k}));
      k_of_b += kDepthOfB;
    };
    TileAcc<float, TileM, TileN> sum;
    TASSIGN(sum, 0);
    request_a();
    request_b();
    for (int step = 0, steps = gemm_.k / kGemmStep; step < steps; ++step) {
      multiply(sum, step, step == steps - 1);
      request_b();
      request_a();
    }

    Window target = window(c_ + int64_t{row} * gemm_.n + col, TileM, TileN, gemm_.n);
    if (gemm_.unit_flag != 0) {
      TSTORE<STPhase::Final>(target, sum);
      return;
    }
    PtoSetWaitFlag<PIPE_M, PIPE_FIX>();
    TSTORE(target, sum);
    PtoSetWaitFlag<PIPE_FIX, PIPE_M>();
  }

  AICORE void multiply(TileAcc<float, TileM, TileN>& sum, int step, bool last) {
    const event_t side = event(products_++ % 2);
    TileLeft<half, TileM, kGemmStep> left;
    TileRight<half, kGemmStep, TileN> right;
    TASSIGN(left, side * kL0Side);
    TASSIGN(right, side * kL0Side);
    wait_flag(PIPE_M, PIPE_MTE1, side);
    extract<ChunkOfA>(of_a_, 0, 0, StepsOfA, step, left);
    extract<ChunkOfB>(of_b_, kUpperHalf, kFirstIdOfB, StepsOfB, step, right);
    PtoSetWaitFlag<PIPE_MTE1, PIPE_M>(side, side);
    const auto product = [&](auto phase) {
      step == 0 ? TMATMUL<phase()>(sum, left, right) : TMATMUL_ACC<phase()>(sum, sum, left, right);
    };
    if (gemm_.unit_flag == 0) {
      product([] { return AccPhase::Unspecified; });
    } else if (last) {
      product([] { return AccPhase::Final; });
    } else {
      product([] { return AccPhase::Partial; });
    }
    set_flag(PIPE_M, PIPE_MTE1, side);
  }

  Gemm gemm_;
  __gm__ half* a_;
  __gm__ half* b_;
  __gm__ half* c_;
  Progress of_a_;
  Progress of_b_;
  int products_ = 0;
};

}  // namespace probes

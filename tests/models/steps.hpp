// Kernel steps of one call each, with what they cost on the round chip. Every call also takes 2 cycles to issue.
#pragma once

#include <pto/pto-inst.hpp>

#include "tests/models/round_chip.hpp"

namespace ascsim::test {

template <typename T, int Rows, int Cols>
using Global = pto::GlobalTensor<T, pto::TileShape2D<T, Rows, Cols>, pto::BaseShape2D<T, Rows, Cols>>;

template <typename T, int Rows, int Cols>
using VecTile = pto::Tile<pto::TileType::Vec, T, Rows, Cols>;

using Slab = VecTile<float, 32, 64>;  // 8192 bytes, or 32 repeats
using Staged =
    pto::Tile<pto::TileType::Mat, half, 64, 64, pto::BLayout::ColMajor, 64, 64, pto::SLayout::RowMajor>;  // 8192 bytes
using Result = pto::TileAcc<float, 64, 64>;  // 16384 bytes, or 32 blocks of the unit flag

template <typename Tile>
Tile tile_at(uint32_t address = 0) {
  Tile tile;
  pto::TASSIGN(tile, address);
  return tile;
}

inline void spend_calls(int calls) {
  for (int i = 0; i < calls; ++i) get_sys_cnt();
}

// Set-up 20, bytes 64, latency 200.
inline void load_slab(std::span<float> from) {
  auto slab = tile_at<Slab>();
  Global<float, 32, 64> global(from.data());
  pto::TLOAD(slab, global);
}

// Set-up 30, bytes 128, latency 200.
inline void store_slab(std::span<float> to) {
  auto slab = tile_at<Slab>();
  Global<float, 32, 64> global(to.data());
  pto::TSTORE(global, slab);
}

// Start-up 10, repeats 32, drain 20.
inline void double_slab() {
  auto slab = tile_at<Slab>();
  pto::TADD(slab, slab, slab);
}

// Issue 10, fractals K, drain 40.
template <pto::AccPhase Phase = pto::AccPhase::Unspecified, int K = 64>
void multiply(uint32_t left_address = 0) {
  auto c = tile_at<Result>();
  auto a = tile_at<pto::TileLeft<half, 64, K>>(left_address);
  auto b = tile_at<pto::TileRight<half, K, 64>>();
  pto::TMATMUL<Phase>(c, a, b);
}

// Set-up 20, bytes 128 for all 64 columns, latency 200.
template <pto::STPhase Phase = pto::STPhase::Unspecified, int Cols = 64>
void store_result(std::span<float> to, uint32_t address = 0) {
  auto c = tile_at<pto::TileAcc<float, 64, Cols>>(address);
  Global<float, 64, Cols> global(to.data());
  pto::TSTORE<Phase>(global, c);
}

inline void hand_over(pipe_t from, pipe_t to) {
  set_flag(from, to, 0);
  wait_flag(from, to, 0);
}

inline void signal_cores(pipe_t pipe, uint64_t mode, uint64_t id = 0) {
  ffts_cross_core_sync(pipe, 1 | mode << 4 | id << 8);
}

// A mixed kernel with every kind of wait: five blocks crowd two cores with short queues and little bandwidth.
inline models::ChipSpec crowded_chip() {
  return round_chip({"cores=2", "clock_mhz=1850", "l2.gb_per_s=300", "queue.vector=2", "queue.cube=2"});
}

inline void run_crowded_kernel(Bench& bench) {
  const auto scratch = bench.allocate<float>(Result::Numel);
  const auto cube = [&] {
    for (int round = 0; round < 4; ++round) {
      multiply<pto::AccPhase::Partial>();
      multiply<pto::AccPhase::Final, 256>();
      store_result<pto::STPhase::Final>(scratch);
      signal_cores(PIPE_FIX, 2);
    }
    for (int round = 0; round < 4; ++round) wait_flag_dev(1);
  };
  const auto vector = [&] {
    for (int round = 0; round < 4; ++round) {
      wait_flag_dev(0);
      load_slab(scratch);
      hand_over(PIPE_MTE2, PIPE_V);
      for (int64_t i = 0; i < 4 + get_subblockid(); ++i) double_slab();
      pipe_barrier(PIPE_V);
      hand_over(PIPE_V, PIPE_MTE3);
      store_slab(scratch);
      signal_cores(PIPE_MTE3, 2, 1);
    }
    pipe_barrier(PIPE_ALL);
  };
  bench.run(cube, vector, 5);
}

}  // namespace ascsim::test

// MatMul's launcher, and the tilings that are built ahead.
#pragma once

#include <cstdint>

namespace matmul {

// An output tile is m x n. K is brought into L1 in chunks of k_l1, and into L0 in steps of k.
struct Tiling {
  int m;
  int k;
  int n;
  int k_l1;
};

// The tilings that this build of the kernel has. They are also the defaults, largest output tile first.
#ifdef MATMUL_TILING
constexpr Tiling kTilings[] = {{MATMUL_TILING}};
#else
// clang-format off
constexpr Tiling kTilings[] = {
    {256, 64, 256, 256}, {256, 128, 256, 512}, {256, 32, 256, 128},
    {128, 64, 256, 256}, {128, 128, 256, 512}, {128, 32, 256, 128},
    {128, 128, 128, 256}, {128, 64, 128, 256}, {128, 32, 128, 128},
    {64, 64, 64, 256}, {32, 32, 32, 128}, {16, 16, 16, 64},
};
// clang-format on
#endif

constexpr int kMaxBuffers = 8;  // each takes one of the eight flag ids

struct Params {
  int32_t m;
  int32_t k;
  int32_t n;
  int32_t buffers;  // in each of L0A and L0B
  int32_t unit_flag;
  int32_t mutexes;      // pipes hand buffers over by get_buf and rls_buf, and not by flags; A5 only
  int32_t transpose_b;  // B is stored n x k
  int32_t wide_output;  // C is fp32, and not of the inputs' type
  int32_t grid_rows;    // 0: output tiles go round the blocks in turn
  int32_t l1_buffers;
  int32_t l0c_buffers;
  int32_t kept_chunks;  // so many of A's first chunks stay in L1 while a block works along a row of tiles
};

enum class Input : uint8_t { BF16, F16, MxFp8, MxFp4 };

// Those of an MX product, as rows of one byte for each 32 elements of K.
struct Scales {
  void* of_a = nullptr;
  void* of_b = nullptr;
};

// C = A x B, all row-major. Returns false unless the tiling is one of kTilings.
extern "C" bool matmul_launch(const Tiling& tiling, Input input, const Params& params, int blocks, void* a, void* b,
                              void* c, void* stream);

// The same schedule in Ascend C, for any tiling. It has no mutexes and keeps no chunks. On the 950 it also takes MX
// inputs, whose B is transposed and whose C is bf16 or fp32.
extern "C" void matmul_ascendc_launch(const Tiling& tiling, Input input, const Params& params, int blocks, void* a,
                                      void* b, void* c, Scales scales, void* stream);

}  // namespace matmul

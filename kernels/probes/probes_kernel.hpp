// Small kernels that repeat published measurements, and their launchers. All data is fp16 unless it says otherwise.
#pragma once

#include <cstdint>

namespace probes {

// Loads with no other work, tile by tile along the rows of a band, all to one address.
struct Read {
  int32_t rows;
  int32_t cols;
  int32_t tile_rows;  // up to 64 x 1024, or 256 x 64
  int32_t tile_cols;
  int32_t passes;     // over each slice
  int32_t slices;     // of the columns, one after the other
  int32_t all_bands;  // every core reads every band, and not only its own
  int32_t rotated;    // starting with its own
};
void launch_read(const Read& read, bool to_l1, int blocks, void* x);

// z = x + y, chunk by chunk.
constexpr int kLongestChunk = 21760;
struct Add {
  int32_t rows;
  int32_t cols;
  int32_t chunk;
  int32_t buffers;
  int32_t on_scalar;
  int32_t x_at[2];  // in UB
  int32_t y_at[2];
  int32_t z_at[2];
};
void launch_add(const Add& add, int blocks, void* x, void* y, void* z);

// Each cube core and its vector cores pass a tile through one slot of global memory, in lock-step.
constexpr int kExchangeSide = 128;
void launch_exchange(int rounds, bool to_cube, int blocks, void* slots, void* x, void* y);

// C = A x B with B stored N x K, where A and B have buffers and depths of their own in L1.
struct GemmShape {
  int m;
  int n;
  int a_steps;  // of 64 in K, that one load brings
  int b_steps;
};
constexpr int kGemmStep = 64, kGemmGridRows = 4;
constexpr GemmShape kGemmShapes[] = {{128, 256, 8, 4}, {128, 256, 2, 2}, {128, 256, 1, 1}, {64, 64, 1, 1},
                                     {256, 256, 4, 4}, {256, 256, 2, 2}, {256, 256, 1, 1}};
struct Gemm {
  int32_t m;
  int32_t k;
  int32_t n;
  int32_t core_m;  // a core's share of C
  int32_t core_n;
  int32_t buffers;
  int32_t unit_flag;
};
void launch_gemm(const Gemm& gemm, int shape, int blocks, void* a, void* b, void* c);
void launch_library_gemm(const Gemm& gemm, const GemmShape& shape, int blocks, void* a, void* b, void* c);

// One fp32 vector instruction, again and again. With 0 calls the kernel is empty.
enum class VectorOp : uint8_t { RawAdd, Add, Min, Exp };
constexpr int kMostRows = 20, kMostCols = 1280;
struct Vector {
  VectorOp op;
  int32_t calls;
  int32_t rows;
  int32_t cols;
  int32_t a_at;  // the rest is for RawAdd, which has 64 repeats
  int32_t b_at;
  int32_t to_at;
  int32_t a_block_stride;
  int32_t a_repeat_stride;
};
void launch_vector(const Vector& vector, int blocks);

}  // namespace probes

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
  int64_t loads;      // after which a core stops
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
// The same on the 950, from L0C to UB or from UB to L1.
void launch_direct_exchange(int rounds, bool to_cube, int blocks);

// z has the rows of the first 16 columns of x, then those of the next 16, and so on.
constexpr int kNzTileRows = 144, kNzTileCols = 128, kNzTileBytes = kNzTileRows * kNzTileCols * 2, kNzGridCols = 8;
struct NdToNz {
  int32_t rows;
  int32_t cols;
  int32_t strip_stride;  // in UB, in blocks
  int32_t strips_at[2];
};
void launch_nd_to_nz(const NdToNz& plan, int blocks, void* x, void* z);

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

// One vector call, again and again. With 0 calls the kernel is empty.
// clang-format off
enum class VectorOp : uint8_t {
  // On tiles of any valid shape
  TileAdd, TileMin, TileExp, TileMultiply, TileSqrt, TileRsqrt, TileConvert,
  // On A2/A3 these take dense tiles. The 950 has only the first, as one of those above
  TileDivide, ColumnMax, ColumnSum, RowExpand, RowMax, RowSum,
  // A2/A3's intrinsics with a second source
  Add, Multiply, Max, Divide, AddProduct, ScaleAndAdd, Compare, Select, Gather, KeepByBits,
  // And without
  KeepEverySecond, AddScalar, MultiplyByScalar, AddMultiple, CompareWithScalar, Abs, Exp, Log, Sqrt, Rsqrt, Reciprocal,
  Copy, Duplicate, Broadcast, RepeatSum, RepeatMax, BlockSum, BlockMax, PairSum, Convert, Merge
};
// clang-format on
constexpr bool is_intrinsic(VectorOp op) { return op >= VectorOp::Add; }

constexpr int kMostRows = 20, kMostCols = 1280;
constexpr int kMostDenseRows = 64, kDenseWidths[] = {32, 64, 96, 128, 208};
struct Vector {
  VectorOp op;
  bool is_half;
  int32_t calls;
  int32_t rows;
  int32_t cols;
  int32_t repeats;  // from here on for intrinsics
  int32_t a_at;
  int32_t b_at;
  int32_t to_at;
  int32_t a_block_stride;
  int32_t a_repeat_stride;
  int32_t table_blocks;  // that are first loaded as the second source
};
void launch_vector(const Vector& vector, int blocks, void* table);

}  // namespace probes

// One core's way from global memory through L1 and L0 to an output tile.
#pragma once

#include <pto/pto-inst.hpp>

#include "block_share.hpp"

namespace matmul {

using namespace pto;

AICORE inline event_t event(int id) { return static_cast<event_t>(id); }

using Extent = Shape<1, 1, 1, DYNAMIC, DYNAMIC>;
using RowPitch = Stride<1, 1, 1, DYNAMIC, 1>;
using ColumnPitch = Stride<1, 1, 1, 1, DYNAMIC>;

// A2/A3 cannot encode a longer pitch in a load that makes fractals; such a matrix is loaded a line at a time.
constexpr int kLongestPitch = __NPU_ARCH__ == 2201 ? 65535 : INT32_MAX;

// A buffer of L1, filled from rows of global memory.
template <typename T, int Rows, int Cols>
struct RowChunk {
  using Type = Tile<TileType::Mat, T, Rows, Cols, BLayout::ColMajor, DYNAMIC, DYNAMIC, SLayout::RowMajor, 512,
                    PadValue::Null, CompactMode::RowAlignedPadding>;

  AICORE static void load(int address, __gm__ T* first, int rows, int cols, int pitch) {
    const int lines = pitch > kLongestPitch ? 1 : rows;
    for (int row = 0; row < rows; row += lines) {
      Type part(lines, cols);
      TASSIGN(part, address + row * C0_SIZE_BYTE);
      GlobalTensor<T, Extent, RowPitch> source(first + int64_t{row} * pitch, Extent(lines, cols),
                                               RowPitch(lines == 1 ? cols : pitch));
      TLOAD(part, source);
    }
  }
};

// The same from columns.
template <typename T, int Rows, int Cols>
struct ColumnChunk {
  using Type = Tile<TileType::Mat, T, Rows, Cols, BLayout::RowMajor, DYNAMIC, DYNAMIC, SLayout::ColMajor>;

  AICORE static void load(int address, __gm__ T* first, int rows, int cols, int pitch) {
    const int lines = pitch > kLongestPitch ? 1 : cols;
    for (int col = 0; col < cols; col += lines) {
      Type part(rows, lines);
      TASSIGN(part, address + col * C0_SIZE_BYTE);
      GlobalTensor<T, Extent, ColumnPitch, Layout::DN> source(first + int64_t{col} * pitch, Extent(rows, lines),
                                                              ColumnPitch(lines == 1 ? rows : pitch));
      TLOAD(part, source);
    }
  }
};

// Buffers that two pipes take turns with, by a flag in each direction or by one of A5's mutexes each.
template <pipe_t Writer, pipe_t Reader, int FirstMutex>
struct Turns {
  bool by_mutex;

  // Every buffer starts free, as a mutex does by itself.
  AICORE void open(int buffer) const {
    if (!by_mutex) set_flag(Reader, Writer, event(buffer));
  }
  AICORE void close(int buffer) const {
    if (!by_mutex) wait_flag(Reader, Writer, event(buffer));
  }

  template <pipe_t Pipe>
  AICORE void acquire(int buffer) const {
#if __NPU_ARCH__ != 2201
    if (by_mutex) return get_buf(Pipe, FirstMutex + buffer, 0);
#endif
    wait_flag(Pipe == Writer ? Reader : Writer, Pipe, event(buffer));
  }

  template <pipe_t Pipe>
  AICORE void release(int buffer) const {
#if __NPU_ARCH__ != 2201
    if (by_mutex) return rls_buf(Pipe, FirstMutex + buffer, 0);
#endif
    set_flag(Pipe, Pipe == Writer ? Reader : Writer, event(buffer));
  }
};

template <typename T, int TileM, int TileK, int TileN, int ChunkK>
class TilePipeline {
 public:
  AICORE TilePipeline(const Params& params, __gm__ T* a, __gm__ T* b, __gm__ uint8_t* c)
      : params_(params), a_(a), b_(b), c_(c) {}

  AICORE void open() const {
    for (int buffer = 0; buffer < kMaxBuffers; ++buffer) {
      if (buffer < params_.l1_buffers) l1_.open(buffer);
      if (buffer < params_.buffers) l0_.open(buffer);
    }
    for (int buffer = 0; params_.unit_flag == 0 && buffer < params_.l0c_buffers; ++buffer) l0c_.open(buffer);
  }

  AICORE void close() const {
    for (int buffer = 0; buffer < kMaxBuffers; ++buffer) {
      if (buffer < params_.l1_buffers) l1_.close(buffer);
      if (buffer < params_.buffers) l0_.close(buffer);
    }
    for (int buffer = 0; params_.unit_flag == 0 && buffer < params_.l0c_buffers; ++buffer) l0c_.close(buffer);
  }

  // Computes the output tile whose first element is (row, col).
  AICORE void compute(int row, int col) {
    Accumulator sum(at_most(params_.m - row, TileM), at_most(params_.n - col, TileN));
    TASSIGN(sum, accumulator_ * TileM * TileN * static_cast<int>(sizeof(float)));
    if (params_.unit_flag == 0) l0c_.acquire<PIPE_M>(accumulator_);
    if (params_.kept_chunks != 0 && kept_row_ >= 0 && row != kept_row_) free_kept_chunks();

    for (int k = 0; k < params_.k; k += ChunkK) {
      const int buffer = next_l1_buffer(), depth = at_most(params_.k - k, ChunkK);
      const bool is_kept = k / ChunkK < params_.kept_chunks;
      const int a_address = is_kept ? kept_at(k / ChunkK) : a_at(buffer);
      l1_.acquire<PIPE_MTE2>(buffer);
      if (!is_kept || row != kept_row_) {
        ChunkOfA::load(a_address, a_ + int64_t{row} * params_.k + k, sum.GetValidRow(), depth, params_.k);
      }
      load_b(buffer, k, col, depth, sum.GetValidCol());
      l1_.release<PIPE_MTE2>(buffer);
      l1_.acquire<PIPE_MTE1>(buffer);
      for (int offset = 0; offset < depth; offset += TileK) {
        step(sum, a_address, buffer, offset, depth, k + offset == 0, k + offset + TileK >= params_.k);
      }
    }

    if (params_.wide_output != 0) {
      store<float>(sum, row, col);
    } else {
      store<T>(sum, row, col);
    }
    accumulator_ = (accumulator_ + 1) % params_.l0c_buffers;
    kept_row_ = row;
  }

 private:
  // Compact tiles are packed by their valid shape, which is how the cube reads and writes a ragged edge.
  using Accumulator = TileAccCompact<float, TileM, TileN, DYNAMIC, DYNAMIC>;
  using Left = TileLeftCompact<T, TileM, TileK, DYNAMIC, DYNAMIC>;
  using Right = TileRightCompact<T, TileK, TileN, DYNAMIC, DYNAMIC>;
  using ChunkOfA = RowChunk<T, TileM, ChunkK>;
  using ChunkOfB = RowChunk<T, ChunkK, TileN>;
  using ChunkOfTransposedB = ColumnChunk<T, ChunkK, TileN>;

  static constexpr int kSize = sizeof(T);

  // L1 holds the buffers of A, then those of B, then the kept chunks of A.
  AICORE static int a_at(int buffer) { return buffer * TileM * ChunkK * kSize; }
  AICORE int b_at(int buffer) const { return a_at(params_.l1_buffers) + buffer * ChunkK * TileN * kSize; }
  AICORE int kept_at(int chunk) const { return b_at(params_.l1_buffers) + a_at(chunk); }

  AICORE int next_l1_buffer() {
    const int buffer = chunk_;
    chunk_ = (chunk_ + 1) % params_.l1_buffers;
    return buffer;
  }

  // A kept chunk has no flags of its own: it is free once the buffers have gone round since it was read. Empty turns
  // complete that round where a tile has fewer chunks than L1 has buffers.
  AICORE void free_kept_chunks() {
    for (int turn = (params_.k + ChunkK - 1) / ChunkK; turn < params_.l1_buffers; ++turn) {
      const int buffer = next_l1_buffer();
      l1_.acquire<PIPE_MTE2>(buffer);
      l1_.release<PIPE_MTE2>(buffer);
      l1_.acquire<PIPE_MTE1>(buffer);
      l1_.release<PIPE_MTE1>(buffer);
    }
  }

  // K is multiplied in whole fractals, so its padding must be zero. A load clears it along the contiguous dimension.
  AICORE void load_b(int buffer, int k, int col, int depth, int cols) const {
    if (params_.transpose_b != 0) {
      ChunkOfTransposedB::load(b_at(buffer), b_ + int64_t{col} * params_.k + k, depth, cols, params_.k);
      return;
    }
    ChunkOfB::load(b_at(buffer), b_ + int64_t{k} * params_.n + col, depth, cols, params_.n);
    if (depth % FRACTAL_NZ_ROW != 0) {
      typename ChunkOfB::Type b(depth, cols);
      TASSIGN(b, b_at(buffer));
      TFILLPAD(b, b);
    }
  }

  template <typename Chunk, typename Target>
  AICORE static void extract(Target& target, int address, int row, int col) {
    typename Chunk::Type chunk(Chunk::Type::Rows, Chunk::Type::Cols);
    TASSIGN(chunk, address);
    TEXTRACT(target, chunk, row, col);
  }

  AICORE void step(Accumulator& sum, int a_address, int buffer, int offset, int depth, bool first, bool last) {
    const int side = side_, rows = sum.GetValidRow(), cols = sum.GetValidCol();
    const int k = (at_most(depth - offset, TileK) + FRACTAL_NZ_ROW - 1) / FRACTAL_NZ_ROW * FRACTAL_NZ_ROW;
    side_ = (side_ + 1) % params_.buffers;
    Left left(rows, k);
    Right right(k, cols);
    TASSIGN(left, side * TileM * TileK * kSize);
    TASSIGN(right, side * TileK * TileN * kSize);

    l0_.acquire<PIPE_MTE1>(side);
    extract<ChunkOfA>(left, a_address, 0, offset);
    if (params_.transpose_b != 0) {
      extract<ChunkOfTransposedB>(right, b_at(buffer), offset, 0);
    } else {
      extract<ChunkOfB>(right, b_at(buffer), offset, 0);
    }
    if (offset + TileK >= depth) l1_.release<PIPE_MTE1>(buffer);
    l0_.release<PIPE_MTE1>(side);
    l0_.acquire<PIPE_M>(side);

    // The cube overlaps products of fewer than ten fractals, so those need a barrier between them.
    if (!first && ((rows + 15) / 16) * ((cols + 15) / 16) < 10) pipe_barrier(PIPE_M);
    if (params_.unit_flag == 0) {
      multiply<AccPhase::Unspecified>(sum, left, right, first);
    } else if (last) {
      multiply<AccPhase::Final>(sum, left, right, first);
    } else {
      multiply<AccPhase::Partial>(sum, left, right, first);
    }
    l0_.release<PIPE_M>(side);
  }

  template <AccPhase Phase>
  AICORE static void multiply(Accumulator& sum, Left& left, Right& right, bool first) {
    if (first) {
      TMATMUL<Phase>(sum, left, right);
    } else {
      TMATMUL_ACC<Phase>(sum, left, right);
    }
  }

  template <typename Output>
  AICORE void store(Accumulator& sum, int row, int col) const {
    GlobalTensor<Output, Extent, RowPitch> target(reinterpret_cast<__gm__ Output*>(c_) + int64_t{row} * params_.n + col,
                                                  Extent(sum.GetValidRow(), sum.GetValidCol()), RowPitch(params_.n));
    if (params_.unit_flag != 0) {
      TSTORE<STPhase::Final>(target, sum);
      return;
    }
    l0c_.release<PIPE_M>(accumulator_);
    l0c_.acquire<PIPE_FIX>(accumulator_);
    TSTORE(target, sum);
    l0c_.release<PIPE_FIX>(accumulator_);
  }

  Params params_;
  __gm__ T* a_;
  __gm__ T* b_;
  __gm__ uint8_t* c_;
  Turns<PIPE_MTE2, PIPE_MTE1, 0> l1_{params_.mutexes != 0};
  Turns<PIPE_MTE1, PIPE_M, kMaxBuffers> l0_{params_.mutexes != 0};
  Turns<PIPE_M, PIPE_FIX, 2 * kMaxBuffers> l0c_{params_.mutexes != 0};
  int chunk_ = 0;        // the next buffer of L1
  int side_ = 0;         // the next buffer of L0A and L0B
  int accumulator_ = 0;  // the buffer of L0C in use
  int kept_row_ = -1;    // the first row of A's kept chunks, once they are loaded
};

}  // namespace matmul

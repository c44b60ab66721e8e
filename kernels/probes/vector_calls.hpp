// The calls of probe-vector.
#pragma once

#include "device_common.hpp"

namespace probes {

template <typename T>
using OtherReal = std::conditional_t<std::is_same_v<T, float>, half, float>;

// Its rows have a gap between them, so that several of them take a loop.
template <typename T>
using GappedTile = Tile<TileType::Vec, T, kMostRows, kMostCols + 32, BLayout::RowMajor, DYNAMIC, DYNAMIC>;

template <typename T>
AICORE void call_elementwise(const Vector& vector) {
  auto tile = placed<GappedTile<T>>(0, vector.rows, vector.cols);
  if (vector.op == VectorOp::TileAdd) TADD(tile, tile, tile);
  if (vector.op == VectorOp::TileMin) TMINS(tile, tile, static_cast<T>(1.0F));
  if (vector.op == VectorOp::TileExp) TEXP(tile, tile);
  if (vector.op == VectorOp::TileMultiply) TMUL(tile, tile, tile);
  if (vector.op == VectorOp::TileSqrt) TSQRT(tile, tile);
  if (vector.op == VectorOp::TileRsqrt) TRSQRT(tile, tile);
#if __NPU_ARCH__ != 2201
  if (vector.op == VectorOp::TileDivide) TDIVS(tile, tile, static_cast<T>(2.0F));
#endif
  if (vector.op == VectorOp::TileConvert) {
    auto result = placed<GappedTile<OtherReal<T>>>(GappedTile<T>::Numel * sizeof(T), vector.rows, vector.cols);
    TCVT(result, tile, RoundMode::CAST_RINT);
  }
}

#if __NPU_ARCH__ == 2201
// What these calls become depends on the width that their tiles are declared with.
template <typename T, size_t Index = 0>
AICORE void call_on_dense_tiles(const Vector& vector) {
  constexpr int kCols = kDenseWidths[Index], kBank = 64 * 1024, kBlock = 32 / sizeof(T);
  if constexpr (Index + 1 < std::size(kDenseWidths)) {
    if (vector.cols != kCols) return call_on_dense_tiles<T, Index + 1>(vector);
  }
  using Matrix = Tile<TileType::Vec, T, kMostDenseRows, kCols, BLayout::RowMajor, DYNAMIC, DYNAMIC>;
  using Narrow = Tile<TileType::Vec, T, kMostDenseRows, kBlock, BLayout::RowMajor, DYNAMIC, DYNAMIC>;
  using Column = Tile<TileType::Vec, T, kMostDenseRows, 1, BLayout::ColMajor, DYNAMIC, DYNAMIC>;
  auto source = placed<Matrix>(0, vector.rows, kCols), result = placed<Matrix>(kBank, vector.rows, kCols);
  auto row = placed<Matrix>(kBank, 1, kCols), scratch = placed<Matrix>(2 * kBank, vector.rows, kCols);
  auto column = placed<Column>(kBank, vector.rows, 1);
  auto row_starts = placed<Narrow>(0, vector.rows, 1);
  if (vector.op == VectorOp::TileDivide) {
    // Rows that are known to follow each other are divided as one run.
    Tile<TileType::Vec, T, kMostDenseRows, kCols, BLayout::RowMajor, DYNAMIC, kCols> from(vector.rows), to(vector.rows);
    TASSIGN(from, 0);
    TASSIGN(to, kBank);
    TDIVS(to, static_cast<T>(2.0F), from);
  }
  if (vector.op == VectorOp::ColumnMax) TCOLMAX(row, source);
  if (vector.op == VectorOp::ColumnSum) TCOLSUM(row, source, scratch, false);
  if (vector.op == VectorOp::RowExpand) TROWEXPAND(result, row_starts);
  if (vector.op == VectorOp::RowMax) TROWMAX(column, source, scratch);
  if (vector.op == VectorOp::RowSum) TROWSUM(column, source, scratch);
}

template <typename T>
AICORE inline __ubuf__ T* in_ub(int address) {
  return reinterpret_cast<__ubuf__ T*>(get_imm(address));
}

// Every operand is contiguous, but for the first source of vadd.
template <typename T>
AICORE void call_intrinsic(const Vector& vector) {
  constexpr int kEverySecond = 1, kByBits = 0;  // patterns of vreducev2
  constexpr int kPairs = 8, kAllLists = 0xf;    // four such lists make the 256 bytes of a repeat
  __ubuf__ T *to = in_ub<T>(vector.to_at), *a = in_ub<T>(vector.a_at), *b = in_ub<T>(vector.b_at);
  __ubuf__ uint32_t* table = in_ub<uint32_t>(vector.b_at);
  const int repeats = vector.repeats;
  const auto scalar = static_cast<T>(2.0F);
  set_vector_mask(-1, -1);  // as each call of Ascend C does
  switch (vector.op) {
    // clang-format off
    case VectorOp::Add: return vadd(to, a, b, repeats, 1, vector.a_block_stride, 1, 8, vector.a_repeat_stride, 8);
    case VectorOp::Multiply: return vmul(to, a, b, repeats, 1, 1, 1, 8, 8, 8);
    case VectorOp::Max: return vmax(to, a, b, repeats, 1, 1, 1, 8, 8, 8);
    case VectorOp::Divide: return vdiv(to, a, b, repeats, 1, 1, 1, 8, 8, 8);
    case VectorOp::AddProduct: return vmla(to, a, b, repeats, 1, 1, 1, 8, 8, 8);
    case VectorOp::ScaleAndAdd: return vmadd(to, a, b, repeats, 1, 1, 1, 8, 8, 8);
    case VectorOp::Compare: return vcmpv_lt(in_ub<uint8_t>(vector.to_at), a, b, repeats, 1, 1, 1, 8, 8, 8);
    case VectorOp::Select: return vsel(to, a, b, repeats, 1, 1, 1, 8, 8, 8);
    case VectorOp::Gather: return vgather(to, table, vector.a_at, 8, repeats);
    case VectorOp::KeepByBits: return vreducev2(to, a, table, repeats, 1, kByBits, 8, 1);
    case VectorOp::KeepEverySecond: return vreducev2(to, a, table, repeats, 1, kEverySecond, 8, 0);
    case VectorOp::AddScalar: return vadds(to, a, scalar, repeats, 1, 1, 8, 8);
    case VectorOp::MultiplyByScalar: return vmuls(to, a, scalar, repeats, 1, 1, 8, 8);
    case VectorOp::AddMultiple: return vaxpy(to, a, scalar, repeats, 1, 1, 8, 8);
    case VectorOp::CompareWithScalar: return vcmpvs_lt(in_ub<uint8_t>(vector.to_at), a, scalar, repeats, 1, 1, 8, 8);
    case VectorOp::Abs: return vabs(to, a, repeats, 1, 1, 8, 8);
    case VectorOp::Exp: return vexp(to, a, repeats, 1, 1, 8, 8);
    case VectorOp::Log: return vln(to, a, repeats, 1, 1, 8, 8);
    case VectorOp::Sqrt: return vsqrt(to, a, repeats, 1, 1, 8, 8);
    case VectorOp::Rsqrt: return vrsqrt(to, a, repeats, 1, 1, 8, 8);
    case VectorOp::Reciprocal: return vrec(to, a, repeats, 1, 1, 8, 8);
    case VectorOp::Copy: return vcopy(to, a, repeats, 1, 1, 8, 8);
    case VectorOp::Duplicate: return vector_dup(to, scalar, repeats, 1, 1, 8, 8);
    case VectorOp::Broadcast: return vbrcb(to, a, 1, 8, repeats);
    case VectorOp::RepeatSum: return vcadd(to, a, repeats, 1, 1, 8, false);
    case VectorOp::RepeatMax: return vcmax(to, a, repeats, 1, 1, 8, VALUE_INDEX);
    case VectorOp::BlockSum: return vcgadd(to, a, repeats, 1, 1, 8);
    case VectorOp::BlockMax: return vcgmax(to, a, repeats, 1, 1, 8);
    case VectorOp::PairSum: return vcpadd(to, a, repeats, 1, 1, 8);
    // clang-format on
    case VectorOp::Convert:
      if constexpr (std::is_same_v<T, float>) {
        return vconv_f322f16(in_ub<half>(vector.to_at), a, repeats, 1, 1, 4, 8);
      } else {
        return vconv_f162f32(in_ub<float>(vector.to_at), a, repeats, 1, 1, 8, 4);
      }
    case VectorOp::Merge: {
      constexpr int kList = kPairs * 8 / sizeof(T);
      __ubuf__ T* lists[] = {a, a + kList, a + 2 * kList, a + 3 * kList};
      return vmrgsort4(to, lists, repeats, kPairs, kPairs, kPairs, kPairs, false, kAllLists);
    }
    default: return;  // call_once has taken the tile calls
  }
}
#endif

template <typename T>
AICORE void call_once(const Vector& vector) {
#if __NPU_ARCH__ == 2201
  if (is_intrinsic(vector.op)) return call_intrinsic<T>(vector);
  if (vector.op >= VectorOp::TileDivide) return call_on_dense_tiles<T>(vector);
#endif
  call_elementwise<T>(vector);
}

AICORE inline void repeat_call(const Vector& vector, [[maybe_unused]] __gm__ uint32_t* table) {
#if __NPU_ARCH__ == 2201
  if (vector.table_blocks != 0) {
    copy_gm_to_ubuf(in_ub<uint32_t>(vector.b_at), table, 0, 1, vector.table_blocks, 0, 0);
    PtoSetWaitFlag<PIPE_MTE2, PIPE_V>();
  }
#endif
  for (int call = 0; call < vector.calls; ++call) vector.is_half ? call_once<half>(vector) : call_once<float>(vector);
}

}  // namespace probes

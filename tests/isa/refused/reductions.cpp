// tests/support/check_refusals.cpp explains the marks.
// clang-format off
#include <pto/pto-inst.hpp>

using namespace pto;

template <typename T>
using Matrix = Tile<TileType::Vec, T, 32, 32>;
template <typename T, int Cols = 1>
using Column = Tile<TileType::Vec, T, 32, Cols, BLayout::ColMajor>;

void tiles(Matrix<float> f, Matrix<half> h, Matrix<int8_t> bytes, Matrix<int16_t> i16, Matrix<int32_t> i32,
           Matrix<int64_t> i64, Column<float> column, Column<float, 2> columns) {
  TROWSUM(column, f, f);
  TROWSUM(columns, f, f);                // refused on both: or a column-major one of one column
  TROWSUM(h, f, f);                      // refused on both: needs one element type
  TROWMAX(bytes, bytes, bytes);          // refused on a2a3: TROWMAX on A2/A3 takes
  TROWPROD(i64, i64, i64);               // refused on both: TROWPROD on
  TROWARGMAX(h, i16, h, h);
  TROWARGMAX(i16, h, h);                 // refused on both: takes int32_t, uint32_t
  TCOLARGMIN(h, i32, h, h);              // refused on both: takes int16_t, uint16_t
  TCOLARGMIN(i32, f, h);                 // refused on a2a3: needs one element type
  TCOLSUM(f, f, column, true);           // refused on both: needs a row-major tile
  TPAIRREDUCESUM(i32, i32);              // refused on both: takes half, float
  TROWEXPAND(f, f);                      // refused on 950: needs a source with one valid column
  TROWEXPANDDIV(i32, i32, i32);          // refused on a2a3: takes half, float
  TROWEXPANDSUB(column, f, column);      // refused on both: needs a row-major tile
  TCOLEXPANDEXPDIF(i32, i32, i32);       // refused on both: takes half, float
  TPARTMUL(i64, i64, i64);               // refused on both: TPARTMUL on
  TPARTARGMAX(f, f, f, i16, i16, i16);   // refused on both: takes int32_t, uint32_t
}

void intrinsics(__ubuf__ float* f, __ubuf__ int32_t* i, __ubuf__ int8_t* bytes) {
  vcadd(f, f, 1, 1, 1, 8, false);        // refused on 950: only A2/A3 has this intrinsic
  vcgmax(i, i, 1, 1, 1, 8);              // refused on both: vcgmax takes half or float
  vreducev2(bytes, bytes, bytes, 1, 1, 1, 8, 0);  // refused on both: elements of 16 or 32 bits
  get_rsvd_cnt();                        // refused on 950: only A2/A3 has this intrinsic
}

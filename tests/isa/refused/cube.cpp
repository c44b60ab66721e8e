// tests/support/check_refusals.cpp explains the marks.
// clang-format off
#include <pto/pto-inst.hpp>

using namespace pto;

template <typename T, int Rows, int Cols>
using Nz = Tile<TileType::Mat, T, Rows, Cols, BLayout::ColMajor, Rows, Cols, SLayout::RowMajor>;
using RowsFirst = Tile<TileType::Left, half, 32, 32, BLayout::RowMajor, 32, 32, SLayout::RowMajor>;
using Sums = TileAcc<float, 32, 32>;
template <typename T, Layout Order = Layout::ND>
using View = GlobalTensor<T, Shape<>, Stride<>, Order>;

void operands(TileLeft<half, 32, 32>& left, RowsFirst& rows_first, Nz<half, 32, 32>& mat, Nz<half, 32, 64>& wide,
              TileRight<float, 8, 16>& floats, Nz<float, 16, 16>& square, TileLeft<half, 1, 32>& row,
              Tile<TileType::Mat, half, 1, 32>& line) {
  TMOV(left, mat);
  TEXTRACT(left, wide, 0, 32);
  TMOV(left, wide);                      // refused on both: TMOV needs tiles of one shape
  TEXTRACT(rows_first, mat, 0, 0);       // refused on 950: TEXTRACT needs the layout of TileLeft
  TEXTRACT(floats, square, 0, 0);        // refused on both: transposes in squares
  TMOV(row, line);                       // refused on both: a single row in multiples of 512 bytes
  TINSERT(left, mat, 0, 0);              // refused on both: TINSERT reads Vec or Acc
}

void products(Sums& sums, TileAcc<int32_t, 32, 32>& whole, TileLeft<half, 32, 32>& left, RowsFirst& rows_first,
              TileRight<half, 32, 32>& right, TileRight<float, 32, 32>& floats) {
  TMATMUL(sums, left, right);
  TMATMUL(sums, rows_first, right);      // refused on 950: on A5 needs the layout of TileLeft
  TMATMUL(sums, left, floats);           // refused on both: takes half
  TGEMV(whole, left, right);             // refused on both: all else as float
}

void results(Sums& sums, Nz<half, 32, 32>& mat, Nz<half, 32, 64>& wide, Nz<float, 32, 32>& floats,
             Tile<TileType::Vec, float, 32, 32>& vec, View<half>& halves, View<float, Layout::NZ>& strips) {
  TMOV(mat, sums);
  TMOV<Nz<half, 32, 64>, Sums, ReluPreMode::NoRelu>(wide, sums);
  TMOV(wide, sums);                      // refused on a2a3: on A2/A3 needs tiles of one shape
  TMOV(floats, sums);                    // refused on a2a3: TMOV on A2/A3 takes half, bfloat16_t
  TMOV<STPhase::Final>(mat, sums);       // refused on a2a3: takes an STPhase on A5 only
  TINSERT(floats, vec, 0, 0);            // refused on a2a3: moves Vec to Mat on A5 only
  TSTORE(halves, sums);
  TSTORE(halves, sums, 1);               // refused on a2a3: TSTORE on A2/A3 takes int8_t, uint8_t
  TSTORE(strips, sums);                  // refused on both: needs a static last dimension
}

void intrinsics(float* c, half* a, int8_t* b) {
  mad(c, a, a, 16, 16, 16, 0, false, false, true);
  mad(c, a, b, 16, 16, 16, 0, false, false, true);             // refused on both: does not multiply these types
  mad_mx(c, b, b, 16, 64, 16, 0, false, false, true);          // refused on both: does not multiply these types
  mad_sp(c, b, b, 16, 64, 16, 0, false, true);                 // refused on both: does not support mad_sp
  load_cbuf_to_ca(a, a, 0, 0, 1, 1, 1, 1, false);              // refused on a2a3: only the 950 has this intrinsic
  load_cbuf_to_ca(a, a, 0, 1, 1, 0, 0, false, inc);            // refused on 950: only A2/A3 has this intrinsic
  set_loop3_para(1);                                           // refused on a2a3: only the 950 has this intrinsic
}

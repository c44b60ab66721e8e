// The values of TEXPANDS, TFILLPAD, TTRI and TCI in UB, on seeded valid shapes.
#include "pto/instructions/fill.hpp"

#include "pto/instructions/sequence.hpp"
#include "tests/isa/pto/seeded_ub.hpp"

namespace ascsim::test {
namespace {

using namespace isa;
using enum DType;
using pto::TFillPadMode;

TEST_CASE("TEXPANDS fills the valid region of either Vec layout, and on A2/A3 bytes in pairs") {
  FOR_SEEDED_UBS(ub);
  const int rows = ub.draw(1, 8), cols = ub.draw(1, 160);
  const TileOperand halves = SeededUb::tile(F16, 0, 8, 160, rows, cols),
                    bytes = SeededUb::tile(I8, 1, 8, 160, rows, cols);
  const TileOperand columns = SeededUb::in(Layout::Dn, SeededUb::tile(I32, 2, 160, 8, cols, rows));
  ub.run(ops::texpands, {halves, scalar_operand(half(-2.0F))});
  ub.run(ops::texpands, {bytes, scalar_operand(int8_t{-5})});
  ub.run(ops::texpands, {columns, scalar_operand(-9)});
  SeededUb::for_each_cell(rows, cols, [&](int row, int col) {
    ub.at<uint16_t>(halves, row, col) = 0xc000;
    ub.at<int8_t>(bytes, row, col) = ub.at<int8_t>(bytes, row, on_a5 ? col : col | 1) = -5;
    ub.at<int32_t>(columns, col, row) = -9;
  });
  ub.check();
}

template <typename T>
void check_padding(SeededUb& ub, TFillPadMode mode) {
  const bool expands = mode == TFillPadMode::Expand, in_place = mode == TFillPadMode::InPlace;
  const TileOperand src = SeededUb::tile(dtype_of<T>(), 1, 12, 160, ub.draw(1, 12), ub.draw(1, 160));
  const int rows = expands ? 14 : 12;
  TileOperand dst =
      SeededUb::tile(dtype_of<T>(), in_place ? 1 : 0, rows, expands ? 224 : 160, ub.draw(src.valid_rows, rows), 1);
  dst.pad_bits = static_cast<uint32_t>(bits_of(T{-3}));
  ub.run(in_place ? ops::tfillpad_inplace : expands ? ops::tfillpad_expand : ops::tfillpad, {dst, src, mode});
  SeededUb::for_each_cell(dst.valid_rows, dst.cols, [&](int row, int col) {
    ub.at<T>(dst, row, col) = row < src.valid_rows && col < src.valid_cols ? ub.at<T>(src, row, col) : T{-3};
  });
  ub.check();
}

TEST_CASE("TFILLPAD pads to the end of each row and down to the last valid row") {
  const auto mode = GENERATE(TFillPadMode::Normal, TFillPadMode::InPlace, TFillPadMode::Expand);
  FOR_SEEDED_UBS(ub);
  (seed == 0 ? check_padding<int8_t> : seed == 1 ? check_padding<int16_t> : check_padding<float>)(ub, mode);
}

TEST_CASE("On A2/A3 a source with the same pad value keeps the rest of its last blocks") {
  SeededUb ub(false);
  const TileOperand tile = SeededUb::tile(I32, 0, 2, 24, 2, 3);
  ub.run(ops::tfillpad_inplace, {tile, tile, TFillPadMode::InPlace, true});
  SeededUb::for_each_cell(2, 16, [&](int row, int col) { ub.at<int32_t>(tile, row, 8 + col) = 0; });
  ub.check();
}

TEST_CASE("TTRI draws either triangle at any diagonal") {
  const int diagonal = GENERATE(INT32_MIN, -3, 0, 2, INT32_MAX);
  SeededUb ub(GENERATE(false, true));
  const TileOperand lower = SeededUb::tile(F32, 0, 8, 80, 7, 71), upper = SeededUb::tile(I16, 1, 8, 80, 7, 71);
  ub.run(ops::ttri, {lower, diagonal, 0});
  ub.run(ops::ttri, {upper, diagonal, 1});
  SeededUb::for_each_cell(7, 71, [&](int row, int col) {
    ub.at<float>(lower, row, col) = col - row <= diagonal ? 1 : 0;
    ub.at<int16_t>(upper, row, col) = col - row >= diagonal ? 1 : 0;
  });
  ub.check();
}

template <typename T>
void check_sequence(SeededUb& ub, int cols, bool descends, bool has_tmp) {
  const TileOperand dst = SeededUb::tile(dtype_of<T>(), 0, 1, 400, 1, cols), tmp = SeededUb::tile(F32, 1, 1, 640);
  // With tmp, A2/A3 descends rightly from zero only.
  const int start = descends && has_tmp && !ub.on_a5 ? 0 : 70;
  ub.run(ops::tci, {dst, has_tmp ? tmp : TileOperand{}, scalar_operand(static_cast<T>(start)), descends});
  for (int col = 0; col < cols; ++col) ub.at<T>(dst, 0, col) = static_cast<T>(descends ? start - col : start + col);
  CHECK(ub.core.parts.back()->pipe == (has_tmp ? Pipe::Vector : Pipe::Scalar));
  if (has_tmp && !ub.on_a5) ub.accept(tmp);
  ub.check();
}

TEST_CASE("TCI counts up or down, on the scalar unit or with tmp on the vector unit") {
  const bool descends = GENERATE(false, true), has_tmp = GENERATE(false, true), is_wide = GENERATE(false, true);
  const int cols = GENERATE(37, 300);
  SeededUb ub(GENERATE(false, true));
  CAPTURE(descends, has_tmp, is_wide, cols, ub.on_a5);
  (is_wide ? check_sequence<int32_t> : check_sequence<int16_t>)(ub, cols, descends, has_tmp);
}

}  // namespace
}  // namespace ascsim::test

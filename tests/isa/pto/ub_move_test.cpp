// The values of TMOV, TEXTRACT, TINSERT and TCONCAT between Vec tiles, on seeded valid shapes.
#include "pto/instructions/ub_move.hpp"

#include "pto/instructions/concat.hpp"
#include "tests/isa/pto/seeded_ub.hpp"

namespace ascsim::test {
namespace {

using namespace isa;
using enum DType;

constexpr auto kTile = SeededUb::tile;
constexpr auto kIn = SeededUb::in;
constexpr auto kForEachCell = SeededUb::for_each_cell;

int in_whole_blocks(int shorts) { return (shorts + 15) / 16 * 16; }

TEST_CASE("TMOV copies what is valid in both Vec tiles, and on A2/A3 whole blocks of it") {
  FOR_SEEDED_UBS(ub);
  const TileOperand dst = kTile(I16, 0, 32, 48, ub.draw(1, 32), ub.draw(1, 48)),
                    src = kTile(I16, 1, 32, 48, ub.draw(1, 32), ub.draw(1, 48));
  ub.run(ops::tmov_vector, {dst, src});
  const int cols = std::min(dst.valid_cols, src.valid_cols);
  kForEachCell(std::min(dst.valid_rows, src.valid_rows), on_a5 ? cols : in_whole_blocks(cols),
               [&](int row, int col) { ub.at<int16_t>(dst, row, col) = ub.at<int16_t>(src, row, col); });
  ub.check();
}

TEST_CASE("TMOV on A5 regroups ND as NZ with strips spaced by the valid rows, and as ZN") {
  const bool spare_row = GENERATE(false, true);
  SeededUb ub(true, spare_row ? 1 : 2);
  const int rows = ub.draw(1, 64), cols = ub.draw(1, 96), zn_rows = 16 * ub.draw(1, 4);
  TileOperand nz = kIn(Layout::Nz, kTile(F16, 1, 64, 96, rows, cols));
  const TileOperand src = kTile(F16, 0, 64, 96, rows, cols);
  nz.spare_row = spare_row;
  ub.run(ops::tmov_vector, {nz, src});
  ub.run(ops::tmov_vector, {kIn(Layout::Zn, kTile(F16, 2, 64, 96, zn_rows, 96)), kTile(F16, 0, 64, 96, zn_rows, 96)});
  nz.rows = (rows + 15) / 16 * 16 + int{spare_row};
  kForEachCell(rows, cols, [&](int row, int col) { ub.at<int16_t>(nz, row, col) = ub.at<int16_t>(src, row, col); });
  const TileOperand mirrored = kIn(Layout::Nz, kTile(F16, 2, 96, 64, 96, 64));
  kForEachCell(zn_rows, 96,
               [&](int row, int col) { ub.at<int16_t>(mirrored, col, row) = ub.at<int16_t>(src, row, col); });
  ub.check();
}

TEST_CASE("TEXTRACT and TINSERT move windows, which A5 may start inside a block of ND and widens to strips of NZ") {
  const bool is_nz = GENERATE(false, true);
  FOR_SEEDED_UBS(ub);
  const auto laid = [&](const TileOperand& tile) { return is_nz ? kIn(Layout::Nz, tile) : tile; };
  const TileOperand window = laid(kTile(F16, 0, 32, 48, ub.draw(1, 32), ub.draw(1, 48)));
  const TileOperand src = laid(kTile(F16, 1, 64, 96, 64, 96)), dst = laid(kTile(F16, 2, 64, 96, 64, 96));
  const int top = ub.draw(0, 32), left = on_a5 && !is_nz ? ub.draw(0, 48) : 16 * ub.draw(0, 3);
  ub.run(ops::textract_vector, {window, src, false, static_cast<uint16_t>(top), static_cast<uint16_t>(left)});
  ub.run(ops::tinsert_vector, {dst, window, true, static_cast<uint16_t>(32 - top), static_cast<uint16_t>(48 - left)});
  kForEachCell(window.valid_rows, on_a5 && is_nz ? in_whole_blocks(window.valid_cols) : window.valid_cols,
               [&](int row, int col) {
                 ub.at<int16_t>(dst, 32 - top + row, 48 - left + col) = ub.at<int16_t>(window, row, col) =
                     ub.at<int16_t>(src, top + row, left + col);
               });
  ub.check();
}

TEST_CASE("The scalar unit moves a window whose type says that it is one element") {
  SeededUb ub(GENERATE(false, true));
  TileOperand single = kTile(F16, 0, 32, 48, 1, 1);
  single.static_rows = single.static_cols = true;
  const TileOperand src = kTile(F16, 1, 64, 96, 64, 96);
  ub.run(ops::textract_vector, {single, src, false, 5, 7});
  ub.at<int16_t>(single, 0, 0) = ub.at<int16_t>(src, 5, 7);
  ub.check();
  CHECK(ub.core.listing ==
        "set_flag(PIPE_V, PIPE_S, 0); wait_flag(PIPE_V, PIPE_S, 0); scalar loop; set_flag(PIPE_S, PIPE_V, 0); "
        "wait_flag(PIPE_S, PIPE_V, 0)");
}

TEST_CASE("TEXTRACT makes two NZ windows of an ND tile, and on A2/A3 widens odd bytes through scratch") {
  FOR_SEEDED_UBS(ub);
  const bool is_odd = seed != 0;
  const TileOperand first = kIn(Layout::Nz, kTile(I8, 0, 32, 64, ub.draw(17, 32), 2 * ub.draw(1, 15) + int{is_odd}));
  const TileOperand second = kIn(Layout::Nz, kTile(I8, 1, 16, 64, 9, 50)), src = kTile(I8, 2, 64, 96, 64, 96);
  TileOperand scratch = kTile(F16, 0, 128, 32, 128, 32);
  scratch.address = 184 << 10;
  const auto top = static_cast<uint16_t>(ub.draw(0, 32)), left = static_cast<uint16_t>(ub.draw(1, 31));
  ub.run(ops::textract_twice, {first, second, src, top, 32, 3, left});
  kForEachCell(first.valid_rows, first.valid_cols, [&](int row, int col) {
    const int8_t value = ub.at<int8_t>(first, row, col) = ub.at<int8_t>(src, top + row, 32 + col);
    if (is_odd && !on_a5) ub.at<half>(scratch, row, col) = rounded<half>(value);
  });
  kForEachCell(9, 50,
               [&](int row, int col) { ub.at<int8_t>(second, row, col) = ub.at<int8_t>(src, 3 + row, left + col); });
  ub.check();
}

TEST_CASE("TCONCAT joins rows by their valid widths, on A2/A3 in whole blocks") {
  FOR_SEEDED_UBS(ub);
  const int rows = ub.draw(1, 8), left = seed == 0 ? 32 : 2 * ub.draw(0, 31) + 1, right = ub.draw(1, 64);
  const TileOperand dst = kTile(I16, 0, 8, 128, rows, left + right), a = kTile(I16, 1, 8, 64, rows, left),
                    b = kTile(I16, 2, 8, 64, rows, right);
  ub.run(ops::tconcat, {dst, a, b});
  kForEachCell(rows, on_a5 ? left : in_whole_blocks(left),
               [&](int row, int col) { ub.at<int16_t>(dst, row, col) = ub.at<int16_t>(a, row, col); });
  kForEachCell(rows, !on_a5 && seed == 0 ? in_whole_blocks(right) : right,
               [&](int row, int col) { ub.at<int16_t>(dst, row, left + col) = ub.at<int16_t>(b, row, col); });
  ub.check();
}

TEST_CASE("TCONCAT joins rows by their own lengths, cut to the result's valid width") {
  FOR_SEEDED_UBS(ub);
  constexpr int kRows = 8, kRoom = 100;
  const TileOperand dst = kTile(I16, 0, kRows, 128, kRows, kRoom), a = kTile(I16, 1, kRows, 128, kRows, 128),
                    b = kTile(I16, 2, kRows, 128, kRows, 128);
  const auto column = [](int slot) { return kTile(I32, slot, kRows, 8, kRows, 1); };
  for (int row = 0; row < kRows; ++row) {
    ub.at<int32_t>(column(3), row, 0) = row == 1 ? 1 << 20 : 4 * (row == 2 ? 32 : ub.draw(1, 90));
    ub.at<int32_t>(column(4), row, 0) = 4 * ub.draw(1, 90);
  }
  ub.run(ops::tconcat, {dst, a, b, column(3), column(4), seed == 0 ? TileOperand{} : column(5)});
  kForEachCell(kRows, kRoom, [&](int row, int col) {
    const int left = ub.at<int32_t>(column(3), row, 0) / 4, both = left + ub.at<int32_t>(column(4), row, 0) / 4;
    if (col < both)
      ub.at<int16_t>(dst, row, col) = col < left ? ub.at<int16_t>(a, row, col) : ub.at<int16_t>(b, row, col - left);
    if (seed != 0) ub.at<int32_t>(column(5), row, 0) = 4 * std::min(both, kRoom);
  });
  ub.check();
}

}  // namespace
}  // namespace ascsim::test

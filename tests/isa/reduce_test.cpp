// The values of TCONCAT, TCI and TFILLPAD, on seeded valid shapes.
#include "tests/isa/image.hpp"

namespace ascsim::test {
namespace {

constexpr int kRows = 16, kCols = 144, kSlotBytes = 20 * 1024;
enum Slot : int { Dst, A, B, DstIndex, AIndex, BIndex, Tmp };

// A UB with one matrix in each slot, a chip, and a valid shape.
class Sheet : public Image {
 public:
  Sheet(const char* chip_name, int seed) : Image(chip_name), random_(static_cast<unsigned>(seed) * 7919U + 1) {
    rows = draw(kRows);
    cols = draw(kCols);
  }

  int draw(int most) { return static_cast<int>(random_() % static_cast<unsigned>(most)) + 1; }

  template <typename T>
  void seed(Slot slot, int limit) {
    scatter(view<T>(slot * kSlotBytes, kRows * kCols), limit);
  }

  template <typename T>
  T& at(Slot slot, int row, int col) {
    return view<T>(slot * kSlotBytes, kRows * kCols)[static_cast<size_t>(int64_t{row} * kCols + col)];
  }

  template <typename T>
  static Vec<T, kRows, kCols> tile(Slot slot, int valid_rows, int valid_cols) {
    return tile_at<Vec<T, kRows, kCols>>(slot * kSlotBytes, valid_rows, valid_cols);
  }

  // Takes over what the kernel left in the scratch tile, and compares the rest.
  void check_but_scratch() {
    for (int i = Tmp * kSlotBytes; i < (Tmp + 1) * kSlotBytes; ++i)
      bytes[static_cast<size_t>(i)] = result<uint8_t>(0, i);
    check();
  }

  int rows;
  int cols;

 private:
  std::minstd_rand random_;
};

#define FOR_BOTH_CHIPS(sheet)                                                \
  const char* const chip_name = GENERATE(as<const char*>(), "910b1", "950"); \
  Sheet sheet(chip_name, GENERATE(range(0, 4)));                             \
  CAPTURE(chip_name, (sheet).rows, (sheet).cols)

TEST_CASE("TCONCAT joins rows by their valid widths or by their own lengths") {
  const int length_tiles = GENERATE(0, 2, 3);
  FOR_BOTH_CHIPS(sheet);
  CAPTURE(length_tiles);
  const int first_width = sheet.draw(sheet.cols);
  for (int row = 0; row < kRows; ++row) {
    sheet.at<int32_t>(AIndex, row, 0) = row == 1 ? INT32_MAX : 4 * (sheet.draw(sheet.cols) - 1);
    sheet.at<int32_t>(BIndex, row, 0) = 4 * (sheet.draw(sheet.cols) - 1);
  }
  sheet.run_on_ub([&] {
    auto out = Sheet::tile<int16_t>(Dst, sheet.rows, sheet.cols), a = Sheet::tile<int16_t>(A, sheet.rows, first_width);
    auto b = Sheet::tile<int16_t>(B, sheet.rows, sheet.cols - first_width);
    auto a_lengths = Sheet::tile<int32_t>(AIndex, sheet.rows, 1),
         b_lengths = Sheet::tile<int32_t>(BIndex, sheet.rows, 1);
    auto totals = Sheet::tile<int32_t>(DstIndex, sheet.rows, 1);
    if (length_tiles == 0) TCONCAT(out, a, b);
    if (length_tiles == 2) TCONCAT(out, a, b, a_lengths, b_lengths);
    if (length_tiles == 3) TCONCAT(out, a, b, totals, a_lengths, b_lengths);
  });
  for_each_cell(sheet.rows, sheet.cols, [&](int row, int col) {
    const int left = length_tiles == 0 ? first_width : sheet.at<int32_t>(AIndex, row, 0) / 4;
    const int both = length_tiles == 0 ? sheet.cols : left + sheet.at<int32_t>(BIndex, row, 0) / 4;
    if (col < both)
      sheet.at<int16_t>(Dst, row, col) = sheet.at<int16_t>(col < left ? A : B, row, col < left ? col : col - left);
    if (length_tiles == 3) sheet.at<int32_t>(DstIndex, row, 0) = 4 * std::min(both, sheet.cols);
  });
  sheet.check();
}

TEST_CASE("TCI counts up or down on the scalar unit or with scratch on the vector unit") {
  using Row = Vec<int16_t, 1, kCols>;
  using Scratch = Vec<float, kRows, kCols>;
  const bool descending = GENERATE(false, true), with_scratch = GENERATE(false, true);
  FOR_BOTH_CHIPS(sheet);
  CAPTURE(descending, with_scratch);
  sheet.run_on_ub([&] {
    auto out = tile_at<Row>(0, 1, sheet.cols);
    auto tmp = Sheet::tile<float>(Tmp, kRows, kCols);
    if (!with_scratch) descending ? TCI<Row, int16_t, 1>(out, 70) : TCI<Row, int16_t, 0>(out, 70);
    if (with_scratch)
      descending ? TCI<Row, Scratch, int16_t, 1>(out, 70, tmp) : TCI<Row, Scratch, int16_t, 0>(out, 70, tmp);
  });
  const bool negates_start = descending && with_scratch && std::string_view(chip_name) == "910b1";
  for (int col = 0; col < sheet.cols; ++col) {
    sheet.at<int16_t>(Dst, 0, col) = static_cast<int16_t>((negates_start ? -70 : 70) + (descending ? -col : col));
  }
  CHECK(sheet.bench.named("TCI").at(0).id.pipe == (with_scratch ? isa::Pipe::Vector : isa::Pipe::Scalar));
  sheet.check_but_scratch();
}

TEST_CASE("Padding stops at the last valid row and copies nothing in place") {
  const bool in_place = GENERATE(false, true);
  FOR_BOTH_CHIPS(sheet);
  const int kept_rows = sheet.draw(sheet.rows);
  sheet.run_on_ub([&] {
    auto in = Sheet::tile<int16_t>(A, kept_rows, sheet.cols);
    auto out = tile_at<Vec<int16_t, kRows, kCols, PadValueCustom(int16_t{-3})>>(0, sheet.rows, kCols);
    in_place ? TFILLPAD_INPLACE(out, in) : TFILLPAD_EXPAND(out, in);
  });
  for_each_cell(sheet.rows, kCols, [&](int row, int col) {
    const bool kept = row < kept_rows && col < sheet.cols;
    sheet.at<int16_t>(Dst, row, col) = kept ? sheet.at<int16_t>(in_place ? Dst : A, row, col) : int16_t{-3};
  });
  sheet.check();
}

}  // namespace
}  // namespace ascsim::test

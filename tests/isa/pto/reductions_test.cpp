// The values of reductions, expansions and partial operations, on seeded valid shapes.
#include "tests/isa/image.hpp"

namespace ascsim::test {
namespace {

constexpr int kRows = 16, kCols = 144, kSlotBytes = 20 * 1024;
enum Slot : int { Dst, A, B, DstIndex, AIndex, BIndex, Tmp };

// A UB with one matrix in each slot, a chip, and a valid shape.
class Sheet : public Image {
 public:
  Sheet(const char* chip_name, int seed)
      : Image(chip_name),
        is_a5_(std::string_view(chip_name) == "950"),
        random_(static_cast<unsigned>(seed) * 7919U + 1) {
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

  // A2/A3 copies whole blocks, or whole rows, so there it changes what lies right of the valid columns.
  template <typename T>
  void ignore_right_of(Slot slot, int valid_rows, int valid_cols) {
    for_each_cell(is_a5_ ? 0 : valid_rows, kCols, [&](int row, int col) {
      if (col >= valid_cols) at<T>(slot, row, col) = result<T>(slot * kSlotBytes, row * kCols + col);
    });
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
  bool is_a5_;
  std::minstd_rand random_;
};

enum Operation : int { Add, Multiply, Max, Min, Subtract, Divide, ExpOfDifference };

long double combined(int operation, long double x, long double y) {
  const long double results[] = {x + y, x * y, std::max(x, y), std::min(x, y), x - y, x / y, std::exp(x - y)};
  return results[operation];
}

#define FOR_BOTH_CHIPS(sheet)                                                \
  const char* const chip_name = GENERATE(as<const char*>(), "910b1", "950"); \
  Sheet sheet(chip_name, GENERATE(range(0, 4)));                             \
  CAPTURE(chip_name, (sheet).rows, (sheet).cols)

TEMPLATE_TEST_CASE("Rows and columns are reduced to one value each", "", float, int32_t) {
  using T = TestType;
  const int operation = GENERATE(Add, Multiply, Max, Min);
  const bool by_rows = GENERATE(false, true);
  FOR_BOTH_CHIPS(sheet);
  CAPTURE(operation, by_rows);
  // Products of ones and a few twos are exact in any order.
  sheet.seed<T>(A, operation == Multiply ? 1 : 2000);
  for (int i = 0; i < 28 && operation == Multiply; ++i)
    sheet.at<T>(A, sheet.draw(sheet.rows) - 1, sheet.draw(sheet.cols) - 1) *= 2;
  const bool as_tree = sheet.draw(2) == 1;
  sheet.run_on_ub([&] {
    auto in = Sheet::tile<T>(A, sheet.rows, sheet.cols), tmp = Sheet::tile<T>(Tmp, kRows, kCols);
    auto out = Sheet::tile<T>(Dst, by_rows ? sheet.rows : 1, by_rows ? 1 : sheet.cols);
    if (operation == Add) by_rows ? TROWSUM(out, in, tmp) : TCOLSUM(out, in, tmp, as_tree);
    if (operation == Multiply) by_rows ? TROWPROD(out, in, tmp) : TCOLPROD(out, in);
    if (operation == Max) by_rows ? TROWMAX(out, in, tmp) : TCOLMAX(out, in);
    if (operation == Min) by_rows ? TROWMIN(out, in, tmp) : TCOLMIN(out, in);
  });
  for_each_cell(sheet.rows, sheet.cols, [&](int row, int col) {
    T& total = sheet.at<T>(Dst, by_rows ? row : 0, by_rows ? 0 : col);
    const T value = sheet.at<T>(A, row, col);
    total = (by_rows ? col : row) == 0 ? value : static_cast<T>(combined(operation, total, value));
  });
  if (!by_rows) sheet.ignore_right_of<T>(Dst, 1, sheet.cols);
  sheet.check_but_scratch();
}

TEST_CASE("TCOLSUM rounds in the order of each chip") {
  // Halves from 2048 on are two apart, so a lone 1 is lost there and a pair of them is kept.
  const auto [chip_name, as_tree, sum] = GENERATE(table<const char*, bool, float>(
      {{"910b1", false, 2048.0F}, {"910b1", true, 2050.0F}, {"950", false, 2052.0F}, {"950", true, 2052.0F}}));
  Sheet sheet(chip_name, 0);
  for (int row = 0; row < 5; ++row) sheet.at<half>(A, row, 0) = row == 0 ? 2048.0F : 1.0F;
  sheet.run_on_ub([tree = as_tree] {
    auto in = Sheet::tile<half>(A, 5, 1), out = Sheet::tile<half>(Dst, 1, 1), tmp = Sheet::tile<half>(Tmp, 2, 1);
    tree ? TCOLSUM(out, in, tmp, true) : TCOLSUM(out, in);
  });
  sheet.at<half>(Dst, 0, 0) = sum;
  sheet.ignore_right_of<half>(Dst, 1, 1);
  sheet.check_but_scratch();
}

TEST_CASE("A5 compares unsigned 64-bit values as unsigned") {
  Sheet sheet("950", 0);
  sheet.at<uint64_t>(A, 0, 0) = 5;
  sheet.at<uint64_t>(A, 1, 0) = UINT64_MAX - 1;
  sheet.run_on_ub([] {
    // This file is compiled for A2/A3, whose wrappers refuse the type.
    const auto in = isa::operand(Sheet::tile<uint64_t>(A, 2, 1));
    isa::issue(isa::ops::tcolmax, {isa::operand(Sheet::tile<uint64_t>(Dst, 1, 1)), in}, isa::Call{});
  });
  sheet.at<uint64_t>(Dst, 0, 0) = UINT64_MAX - 1;
  sheet.check();
}

TEST_CASE("The first extreme of each row or column is found") {
  const bool by_rows = GENERATE(false, true), largest = GENERATE(false, true), with_values = GENERATE(false, true);
  FOR_BOTH_CHIPS(sheet);
  CAPTURE(by_rows, largest, with_values);
  sheet.seed<float>(A, 9);
  const int lines = by_rows ? sheet.rows : sheet.cols, length = by_rows ? sheet.cols : sheet.rows;
  sheet.run_on_ub([&] {
    auto in = Sheet::tile<float>(A, sheet.rows, sheet.cols), tmp = Sheet::tile<float>(Tmp, kRows, kCols);
    auto out = Sheet::tile<float>(Dst, by_rows ? lines : 1, by_rows ? 1 : lines);
    auto where = Sheet::tile<int32_t>(DstIndex, by_rows ? lines : 1, by_rows ? 1 : lines);
    if (by_rows && largest) with_values ? TROWARGMAX(out, where, in, tmp) : TROWARGMAX(where, in, tmp);
    if (by_rows && !largest) with_values ? TROWARGMIN(out, where, in, tmp) : TROWARGMIN(where, in, tmp);
    if (!by_rows && largest) with_values ? TCOLARGMAX(out, where, in, tmp) : TCOLARGMAX(where, in, tmp);
    if (!by_rows && !largest) with_values ? TCOLARGMIN(out, where, in, tmp) : TCOLARGMIN(where, in, tmp);
  });
  for (int line = 0; line < lines; ++line) {
    std::vector<float> values;
    values.reserve(static_cast<size_t>(length));
    for (int i = 0; i < length; ++i) values.push_back(sheet.at<float>(A, by_rows ? line : i, by_rows ? i : line));
    const auto best = largest ? std::ranges::max_element(values) : std::ranges::min_element(values);
    const int row = by_rows ? line : 0, col = by_rows ? 0 : line;
    sheet.at<int32_t>(DstIndex, row, col) = static_cast<int32_t>(best - values.begin());
    if (with_values) sheet.at<float>(Dst, row, col) = *best;
  }
  sheet.check_but_scratch();
}

TEST_CASE("TPAIRREDUCESUM fills the left half and TCOLEXPAND repeats the first row") {
  FOR_BOTH_CHIPS(sheet);
  sheet.seed<half>(A, 2000);
  sheet.run_on_ub([&] {
    auto in = Sheet::tile<half>(A, sheet.rows, sheet.cols), sums = Sheet::tile<half>(Dst, sheet.rows, sheet.cols);
    auto copies = Sheet::tile<half>(B, sheet.rows, sheet.cols);
    TPAIRREDUCESUM(sums, in);
    TCOLEXPAND(copies, in);
  });
  for_each_cell(sheet.rows, sheet.cols, [&](int row, int col) {
    sheet.at<half>(B, row, col) = sheet.at<half>(A, 0, col);
    if (col % 2 == 0) return;
    sheet.at<half>(Dst, row, col / 2) =
        rounded<half>(exact(sheet.at<half>(A, row, col - 1)) + exact(sheet.at<half>(A, row, col)));
  });
  sheet.ignore_right_of<half>(B, sheet.rows, sheet.cols);
  sheet.check();
}

TEST_CASE("A value for each row or column is combined with a matrix from either side") {
  const int operation = GENERATE(range<int>(Add, ExpOfDifference + 1));
  const bool by_rows = GENERATE(false, true);
  FOR_BOTH_CHIPS(sheet);
  const bool reversed = sheet.draw(2) == 1;
  CAPTURE(operation, by_rows, reversed);
  sheet.seed<half>(A, 4);
  sheet.seed<half>(B, 5);
  sheet.run_on_ub([&] {
    auto out = Sheet::tile<half>(Dst, sheet.rows, sheet.cols), in = Sheet::tile<half>(A, sheet.rows, sheet.cols);
    auto tmp = Sheet::tile<half>(Tmp, kRows, kCols), row = Sheet::tile<half>(B, 1, sheet.cols);
    auto column = tile_at<ColumnVec<half, kRows>>(B * kSlotBytes, sheet.rows, 1);
    const auto with_rows = [&](auto& x, auto& y) {
      if (operation == Add) TROWEXPANDADD(out, x, y, tmp);
      if (operation == Multiply) TROWEXPANDMUL(out, x, y, tmp);
      if (operation == Max) TROWEXPANDMAX(out, x, y, tmp);
      if (operation == Min) TROWEXPANDMIN(out, x, y, tmp);
      if (operation == Subtract) TROWEXPANDSUB(out, x, y, tmp);
      if (operation == Divide) TROWEXPANDDIV(out, x, y, tmp);
      if (operation == ExpOfDifference) TROWEXPANDEXPDIF(out, x, y, tmp);
    };
    if (by_rows) return reversed ? with_rows(column, in) : with_rows(in, column);
    auto &x = reversed ? row : in, &y = reversed ? in : row;
    if (operation == Add) TCOLEXPANDADD(out, x, y);
    if (operation == Multiply) TCOLEXPANDMUL(out, x, y);
    if (operation == Max) TCOLEXPANDMAX(out, x, y);
    if (operation == Min) TCOLEXPANDMIN(out, x, y);
    if (operation == Subtract) TCOLEXPANDSUB(out, x, y);
    if (operation == Divide) TCOLEXPANDDIV(out, x, y);
    if (operation == ExpOfDifference) TCOLEXPANDEXPDIF(out, x, y);
  });
  for_each_cell(sheet.rows, sheet.cols, [&](int row, int col) {
    const long double x = exact(sheet.at<half>(A, row, col)), y = exact(sheet.at<half>(B, 0, by_rows ? row : col));
    sheet.at<half>(Dst, row, col) = rounded<half>(reversed ? combined(operation, y, x) : combined(operation, x, y));
  });
  sheet.check_but_scratch();
}

TEST_CASE("Partial operations combine the shared corner and copy the rest") {
  const auto [operation, with_indices] = GENERATE(
      table<int, bool>({{Add, false}, {Multiply, false}, {Max, false}, {Min, false}, {Max, true}, {Min, true}}));
  const Slot larger = GENERATE(A, B);
  FOR_BOTH_CHIPS(sheet);
  const int corner_rows = sheet.draw(sheet.rows), corner_cols = sheet.draw(sheet.cols + 1) - 1;
  sheet.seed<float>(A, 3);
  sheet.seed<float>(B, 3);
  const int kind = operation + (with_indices ? 2 : 0);
  CAPTURE(kind, larger, corner_rows, corner_cols);
  sheet.run_on_ub([&] {
    const auto shaped = [&]<typename T>(T, Slot slot, bool whole) {
      return Sheet::tile<T>(slot, whole ? sheet.rows : corner_rows, whole ? sheet.cols : corner_cols);
    };
    auto out = shaped(0.F, Dst, true), a = shaped(0.F, A, larger == A), b = shaped(0.F, B, larger == B);
    auto out_index = shaped(0, DstIndex, true);
    auto a_index = shaped(0, AIndex, larger == A), b_index = shaped(0, BIndex, larger == B);
    if (kind == Add) TPARTADD(out, a, b);
    if (kind == Multiply) TPARTMUL(out, a, b);
    if (kind == Max) TPARTMAX(out, a, b);
    if (kind == Min) TPARTMIN(out, a, b);
    if (kind == Max + 2) TPARTARGMAX(out, a, b, out_index, a_index, b_index);
    if (kind == Min + 2) TPARTARGMIN(out, a, b, out_index, a_index, b_index);
  });
  for (int cell = 0; cell < sheet.rows * sheet.cols; ++cell) {
    const int row = cell / sheet.cols, col = cell % sheet.cols;
    const bool shared = row < corner_rows && col < corner_cols;
    const float a = sheet.at<float>(A, row, col), b = sheet.at<float>(B, row, col);
    const float value = shared ? static_cast<float>(combined(operation, a, b)) : larger == A ? a : b;
    const Slot winner = (shared ? value == a : larger == A) ? AIndex : BIndex;
    sheet.at<float>(Dst, row, col) = value;
    if (with_indices) sheet.at<int32_t>(DstIndex, row, col) = sheet.at<int32_t>(winner, row, col);
  }
  sheet.ignore_right_of<int32_t>(Dst, sheet.rows, sheet.cols);
  if (with_indices) sheet.ignore_right_of<int32_t>(DstIndex, sheet.rows, sheet.cols);
  sheet.check();
}

TEST_CASE("A source without columns may claim more rows than its tile has") {
  Sheet sheet("950", 0);
  sheet.seed<float>(A, 9);
  sheet.run_on_ub([] {
    auto out = Sheet::tile<float>(Dst, 1, 8), a = Sheet::tile<float>(A, 1, 8), none = Sheet::tile<float>(B, 99, 0);
    auto nothing = by_rows<float>(nullptr, 99, 0, 0);
    TLOAD(none, nothing);
    TPARTMAX(out, none, a);
  });
  for (int col = 0; col < 8; ++col) sheet.at<float>(Dst, 0, col) = sheet.at<float>(A, 0, col);
  sheet.check();
}

TEST_CASE("On A2A3 TROWEXPAND fills each row with the element that the scalar unit has read") {
  constexpr int kPitch = 160;
  Sheet sheet("910b1", GENERATE(range(0, 3)));
  sheet.run_on_ub([&] {
    using Bytes = Vec<int8_t, kRows, kPitch>;
    auto in = tile_at<Bytes>(A * kSlotBytes, sheet.rows, 1), out = tile_at<Bytes>(0, sheet.rows, sheet.cols);
    TROWEXPAND(out, in);
  });
  // Bytes are written in pairs.
  for_each_cell(sheet.rows, sheet.cols + sheet.cols % 2, [&](int row, int col) {
    sheet.bytes[row * kPitch + col] = sheet.bytes[A * kSlotBytes + row * kPitch];
  });
  sheet.check();
}

TEST_CASE("On A2A3 TROWEXPAND spreads a static row to one block for each element") {
  Sheet sheet("910b1", 0);
  sheet.run_on_ub([] {
    auto in = tile_at<Tile<TileType::Vec, int32_t, 1, 16>>(A * kSlotBytes);
    auto out = tile_at<Tile<TileType::Vec, int32_t, 16, 8>>(0);
    TROWEXPAND(out, in);
  });
  for (int i = 0; i < 16 * 8; ++i) sheet.at<int32_t>(Dst, 0, i) = sheet.at<int32_t>(A, 0, i / 8);
  sheet.check();
}

}  // namespace
}  // namespace ascsim::test

// Handles, and the bytes that TLOAD, TSTORE and the fills leave in UB, L1 and global memory.
#include "tests/isa/image.hpp"

namespace ascsim::test {
namespace {

constexpr int kAt = 4096;

template <typename T>
std::span<T> numbered(Bench& bench, size_t count) {
  const auto values = bench.allocate<T>(count);
  for (size_t i = 0; i < count; ++i) values[i] = static_cast<T>(i * 7 + 1);
  return values;
}

std::vector<int64_t> five(const int64_t (&values)[5]) { return {values, values + 5}; }

TEST_CASE("Shapes and strides take all five values or only the dynamic ones") {
  CHECK(five(Shape<1, DYNAMIC, 3, DYNAMIC, 5>(20, 40).shape) == five({1, 20, 3, 40, 5}));
  CHECK(five(pto::Stride<9, DYNAMIC, 3, DYNAMIC, 1>(9, 20, 3, 40, 1).stride) == five({9, 20, 3, 40, 1}));
  CHECK(five(Shape<2>().shape) == five({2, 1, 1, 1, 1}));
}

TEST_CASE("TileShape2D and BaseShape2D describe a matrix in each layout") {
  CHECK(five(TileShape2D<float>(6, 8).shape) == five({1, 1, 1, 6, 8}));
  CHECK(five(BaseShape2D<float, 6, 8>().stride) == five({48, 48, 48, 8, 1}));
  CHECK(five(BaseShape2D<float, DYNAMIC, DYNAMIC, Layout::DN>(6, 8).stride) == five({48, 48, 48, 1, 6}));
  CHECK(five(TileShape2D<half, 32, 48, Layout::NZ>().shape) == five({1, 3, 2, 16, 16}));
  CHECK(five(BaseShape2D<float, 32, 48, Layout::NZ>().stride) == five({1536, 256, 128, 8, 1}));
}

TEST_CASE("GetTileOffset follows each layout") {
  CHECK(GetTileOffset<Vec<float, 32, 48>>(17, 35) == 17 * 48 + 35);
  CHECK(GetTileOffset<ColumnVec<float, 32, 48>>(17, 35) == 35 * 32 + 17);
  CHECK(GetTileOffset<NzMat<half, 32, 48>>(17, 19) == 3 * 256 + 16 + 3);
  CHECK(GetTileOffset<TileLeft<half, 32, 48>>(17, 19) == 4 * 256 + 16 + 3);
  CHECK(GetTileOffset<TileRight<float, 32, 48>>(17, 19) == 7 * 128 + 3 * 8 + 1);
  CHECK(GetTileOffset<TileAcc<float, 32, 48>>(17, 35) == 5 * 256 + 16 + 3);
}

TEST_CASE("Reshaped and offset handles reach the same bytes") {
  Image image;
  int32_t read = 0;
  image.run_on_ub([&] {
    Vec<int32_t, 8, 16> whole(8, 16), part(2, 8), cut(1, 8), uncut(1, 8);
    Vec<int16_t, 4, 64> reshaped(4, 64);
    TASSIGN<kAt>(whole);
    TRESHAPE(reshaped, whole);
    TSUBVIEW(part, whole, 3, 8);
    TASSIGN(cut, static_cast<uint32_t>(reinterpret_cast<uintptr_t>(whole.data())) + 32);
    TASSIGN(uncut, reinterpret_cast<uintptr_t>(whole.data()) + 64);
    reshaped.SetValue(3, -5);
    part.SetValue(1, 11);
    cut.SetValue(0, 12);
    uncut.SetValue(0, 13);
    read = whole.GetValue(57);
  });
  CHECK(read == 11);
  const auto words = image.view<int32_t>(kAt, 128);
  image.view<int16_t>(kAt, 4)[3] = -5;
  words[57] = 11;
  words[8] = 12;
  words[16] = 13;
  image.check();
}

// L1 takes whole blocks only. In UB the rest of a row's last block repeats its first element.
TEST_CASE("TLOAD and TSTORE walk five strided dimensions") {
  const bool through_l1 = GENERATE(false, true);
  const int cols = through_l1 ? 16 : 13, in_pitch = through_l1 ? 48 : 20, out_pitch = through_l1 ? 32 : 17;
  Image image;
  const auto in = numbered<int16_t>(image.bench, 2000), out = numbered<int16_t>(image.bench, 2000);
  std::vector<int16_t> expected(out.begin(), out.end());
  const auto copy = [&](auto tile) {
    Global<int16_t> from(in.data(), {2, 3, 2, 2, cols}, {900, 250, 100, in_pitch, 1});
    auto to = by_rows(out.data() + 3, 24, cols, out_pitch);
    TLOAD(tile, from);
    drain();
    TSTORE(to, tile);
  };
  if (through_l1) {
    image.run_on_l1([&] { copy(tile_at<Tile<TileType::Mat, int16_t, 32, 32, BLayout::RowMajor, 24, 16>>(kAt)); });
  } else {
    image.run_on_ub([&] { copy(tile_at<Vec<int16_t, 32, 32>>(kAt, 24, 13)); });
  }
  for_each_cell(24, 16, [&](int row, int col) {
    const int16_t value =
        in[row / 12 * 900 + row / 4 % 3 * 250 + row / 2 % 2 * 100 + row % 2 * in_pitch + (col < cols ? col : 0)];
    image.view<int16_t>(kAt, 1024)[row * 32 + col] = value;
    if (col < cols) expected[3 + row * out_pitch + col] = value;
  });
  image.check();
  CHECK(first_difference(out, expected) == kSame);
}

TEST_CASE("A DN tile loads and stores by columns") {
  Image image;
  const auto in = numbered<int32_t>(image.bench, 100), out = image.bench.allocate<int32_t>(100);
  std::vector<int32_t> expected(100);
  image.run_on_ub([&] {
    auto tile = tile_at<ColumnVec<int32_t, 16, 4>>(kAt, 11, 3);
    auto from = by_columns(in.data(), 11, 3, 20), to = by_columns(out.data(), 11, 3, 30);
    TLOAD(tile, from);
    drain();
    TSTORE(to, tile);
  });
  for_each_cell(16, 3, [&](int row, int col) {
    image.view<int32_t>(kAt, 64)[col * 16 + row] = in[col * 20 + (row < 11 ? row : 0)];
    if (row < 11) expected[col * 30 + row] = in[col * 20 + row];
  });
  image.check();
  CHECK(first_difference(out, expected) == kSame);
}

TEST_CASE("TLOAD pads each row to the end of its last block") {
  Image image;
  const auto in = numbered<int16_t>(image.bench, 100);
  image.run_on_ub([&] {
    auto tile = tile_at<Vec<int16_t, 4, 48, PadValue::Max>>(kAt, 3, 19);
    auto from = by_rows(in.data(), 3, 19, 25);
    TLOAD(tile, from);
  });
  for_each_cell(3, 32, [&](int row, int col) {
    image.view<int16_t>(kAt, 192)[row * 48 + col] = col < 19 ? in[row * 25 + col] : int16_t{32767};
  });
  image.check();
}

TEMPLATE_TEST_CASE("ND becomes NZ and DN becomes ZN with the last line cleared", "", int8_t, int16_t, int32_t) {
  using T = TestType;
  constexpr int kLine = 32 / sizeof(T);
  const bool transposed = GENERATE(false, true);
  Image image;
  const auto in = numbered<T>(image.bench, 21 * 50);
  image.run_on_l1([&] {
    auto nz = tile_at<NzMat<T, 32, 96>>(kAt, 21, 43);
    auto zn = tile_at<ZnMat<T, 96, 32>>(kAt, 43, 21);
    auto nd = by_rows(in.data(), 21, 43, 50);
    auto dn = by_columns(in.data(), 43, 21, 50);
    transposed ? TLOAD(zn, dn) : TLOAD(nz, nd);
  });
  for_each_cell(21, (43 / kLine + 1) * kLine, [&](int row, int col) {
    image.view<T>(kAt, 32 * 96)[(col / kLine * 32 + row) * kLine + col % kLine] = col < 43 ? in[row * 50 + col] : T{0};
  });
  image.check();
}

TEST_CASE("NZ tensors keep their strips on the way in and out") {
  Image image;
  const auto in = numbered<int16_t>(image.bench, 64 * 48), out = image.bench.allocate<int16_t>(32 * 48);
  std::vector<int16_t> expected(32 * 48);
  image.run_on_l1([&] {
    auto tile = tile_at<NzMat<int16_t, 48, 64>>(kAt, 32, 48);
    Global<int16_t, Layout::NZ> from(in.data(), {1, 3, 2, 16, 16}, {0, 1024, 256, 16, 1});
    Global<int16_t, Layout::NZ> to(out.data(), {1, 3, 2, 16, 16}, {0, 512, 256, 16, 1});
    TLOAD(tile, from);
    drain();
    TSTORE(to, tile);
  });
  for_each_cell(3, 512, [&](int strip, int i) {
    image.view<int16_t>(kAt, 48 * 64)[strip * 768 + i] = expected[strip * 512 + i] = in[strip * 1024 + i];
  });
  image.check();
  CHECK(first_difference(out, expected) == kSame);
}

TEMPLATE_TEST_CASE("An atomic TSTORE adds to global memory", "", half, int32_t) {
  using T = TestType;
  Image image;
  const auto tile_values = image.view<T>(kAt, 4 * 48), out = image.bench.allocate<T>(100);
  scatter(tile_values, 3000);
  scatter(out, 3000);
  std::vector<T> expected(out.begin(), out.end());
  image.run_on_ub([&] {
    auto tile = tile_at<Vec<T, 4, 48>>(kAt, 3, 19);
    auto to = by_rows(out.data(), 3, 19, 25);
    TSTORE<decltype(tile), decltype(to), AtomicType::AtomicAdd>(to, tile);
  });
  for_each_cell(3, 19, [&](int row, int col) {
    T& sum = expected[row * 25 + col];
    sum = rounded<T>(exact(sum) + exact(tile_values[row * 48 + col]));
  });
  CHECK(first_difference(out, expected) == kSame);
}

TEST_CASE("In L1 TEXPANDS fills the whole tile and TFILLPAD clears the lines around the valid region") {
  Image image;
  image.run_on_l1([] {
    auto tile = tile_at<NzMat<int16_t, 48, 64>>(kAt, 21, 20);
    TEXPANDS(tile, 77);
    drain();
    TFILLPAD(tile, tile);
  });
  for_each_cell(48, 64, [&](int row, int col) {
    image.view<int16_t>(kAt, 48 * 64)[(col / 16 * 48 + row) * 16 + col % 16] = row < 21 && col < 32 ? 77 : 0;
  });
  image.check();
}

TEST_CASE("Cores that scatter to one row race only where the run knows their indices") {
  const Values values = GENERATE(Values::Computed, Values::Skipped);
  const bool by_elements = GENERATE(false, true);
  Bench bench(chip(), values, {});
  const auto table = bench.allocate<int32_t>(64);
  const auto scatter_zeros = [&] {
    auto zeros = tile_at<Vec<int32_t, 1, 8>>(0, 1, 8);
    auto to = by_rows(table.data(), 8, 8, 8);
    TEXPANDS(zeros, 0);
    by_elements ? MSCATTER<Coalesce::Elem>(to, zeros, zeros) : MSCATTER(to, zeros, zeros);
  };
  bench.run_vector(scatter_zeros, 2);
  CHECK(findings_of(bench).empty() == (values == Values::Skipped));
}

TEST_CASE("A wild global tensor becomes a finding") {
  const int fault = GENERATE(range(0, 7));
  CAPTURE(fault);
  Bench bench;
  float* data = bench.allocate<float>(64).data();
  const Global<float> tensors[] = {by_rows(data, -4, 8, 8),
                                   by_rows(data, 4, INT64_MAX, 8),
                                   by_rows(data, 4, 8, -8),
                                   by_rows(data, 4, 8, INT64_MIN),
                                   by_rows<float>(nullptr, 4, 8, 8),
                                   by_rows(reinterpret_cast<float*>(INT64_MAX - 15), 4, 8, 8),
                                   {data, {(int64_t{1} << 62) + 1, 4, 1, 1, 8}, {0, 0, 0, 8, 1}}};
  bench.run_vector([&] {
    auto tile = tile_at<Vec<float, 4, 48>>(0, 4, 8);
    TLOAD(tile, tensors[fault]);
  });
  // A negative pitch also overflows the field for the gap.
  const auto faults = bench.session.faults();
  CHECK(faults.size() == (fault == 2 || fault == 3 ? 2 : 1));
  CHECK(std::ranges::count(faults, sim::FindingKind::OutOfBounds, &sim::Finding::kind) == 1);
}

}  // namespace
}  // namespace ascsim::test

// tests/support/check_refusals.cpp explains the marks.
// clang-format off
#include <pto/pto-inst.hpp>

using namespace pto;

template <typename T, int Rows = 16, int Cols = 32> using Vec = Tile<TileType::Vec, T, Rows, Cols>;
template <typename T> using Mat = Tile<TileType::Mat, T, 16, 32, BLayout::ColMajor, 16, 32, SLayout::RowMajor>;
template <typename T, int Rows = 16, int Cols = 32, Layout Order = Layout::ND>
using View = GlobalTensor<T, Shape<1, 1, 1, Rows, Cols>, Stride<1, 1, 1, Cols, 1>, Order>;

template <typename T> T& any();

void loads() {
  using Column = Tile<TileType::Vec, float, 16, 1, BLayout::ColMajor>;
  using Unknown = GlobalTensor<half, Shape<>, Stride<>>;
  TLOAD(any<Vec<half>>(), any<View<int16_t>>());
  TLOAD(any<Vec<half>>(), any<View<float>>());                         // refused on both: keeps the size of the elements
  TLOAD(any<Vec<half>>(), any<View<half, 16, 32, Layout::DN>>());      // refused on both: keeps the view's layout
  TLOAD(any<Column>(), any<View<float, 16, 1>>());                     // refused on both: even for a single row or column
  TLOAD(any<Mat<half>>(), any<Unknown>());                             // refused on both: are a static 1
  TLOAD(any<Mat<half>>(), any<View<half, 16, 8, Layout::NZ>>());       // refused on both: 16 rows of 32 bytes
  TLOAD(any<Vec<int8_t, 4096>>(), any<View<int8_t, 4096>>());          // refused on a2a3: at most 4095 rows
  TLOAD(any<Vec<half>>(), any<View<half, 8>>());                       // refused on 950: of the tile's valid shape
  TSTORE(any<View<float, 16, 1>>(), any<Column>());
}

void stores() {
  using Words = View<uint32_t>;
  TSTORE(any<View<half, 16, 16, Layout::NZ>>(), any<Mat<half>>());     // refused on 950: on A2/A3 also a Mat tile
  TSTORE(any<View<float, 16, 32, Layout::DN>>(), any<Vec<float>>());   // refused on both: of the tile's layout
  TSTORE<Vec<uint32_t>, Words, AtomicType::AtomicAdd>(any<Words>(), any<Vec<uint32_t>>());  // refused on both: adds atomically
}

void tables() {
  using Row = Vec<int32_t, 1, 16>;
  MGATHER(any<Vec<half>>(), any<View<half>>(), any<Row>());
  MGATHER(any<Vec<half>>(), any<View<int16_t>>(), any<Row>());         // refused on both: of the tile's element type
  MGATHER(any<Vec<half>>(), any<View<half>>(), any<Vec<int32_t, 1, 8>>());  // refused on both: one for each row
  MGATHER(any<Vec<half>>(), any<View<half, 16, 64>>(), any<Row>());    // refused on 950: as wide as
  MSCATTER<Coalesce::Row, ScatterAtomicOp::Max>(any<View<float>>(), any<Vec<float>>(), any<Row>());  // refused on a2a3: takes no element type
}

void intrinsics(half* local, half* global) {
  copy_gm_to_ubuf_align_b16(local, global, 0, 1, 2, 0, 0, 0, 0);       // refused on 950: only A2/A3 has
  create_ca_matrix(local, 0x10001, half(0));                           // refused on 950: only A2/A3 has
  copy_ubuf_to_gm_align_v2(global, local, 0, 1, 2, 0, 0, 0);           // refused on a2a3: only the 950 has
  set_mte2_nz_para(1);                                                 // refused on a2a3: only the 950 has
  hset_flag(PIPE_M, PIPE_FIX, 0, mem_t(3), false);                     // refused on both: does not support hset_flag
  get_overflow_status();                                               // refused on both: does not support get_overflow_status
}

// expect: out-of-bounds
// The input has 40 rows and tiles have 16. The store is clipped to the 8 rows of the tail but the
// load is not, so it reads 2 KiB past the GM allocation. The stored values are still right.
#include <pto/pto-inst.hpp>
#include "harness.hpp"

using namespace pto;

constexpr int kTileRows = 16, kCols = 64, kTileCount = kTileRows * kCols, kTotalRows = 40;

// Vector kernel: dst = 3 * src, for any number of rows.
__global__ AICORE void triple_rows(__gm__ float* dst, __gm__ float* src, int totalRows) {
  using Extent = Shape<1, 1, 1, DYNAMIC, kCols>;
  using View = GlobalTensor<float, Extent, Stride<kTileCount, kTileCount, kTileCount, kCols, 1>>;
  using Rows = Tile<TileType::Vec, float, kTileRows, kCols, BLayout::RowMajor, DYNAMIC, DYNAMIC>;

  for (int row = 0; row < totalRows; row += kTileRows) {
    const int rows = totalRows - row < kTileRows ? totalRows - row : kTileRows;
#ifdef FIXED
    const int loadRows = rows;
#else
    const int loadRows = kTileRows;
#endif
    Rows loaded(loadRows, kCols), x(rows, kCols), y(rows, kCols);
    TASSIGN(loaded, 0x0000);
    TASSIGN(x, 0x0000);  // the rows of `loaded` that belong to the input
    TASSIGN(y, 0x1000);
    View in(src + row * kCols, Extent(loadRows)), out(dst + row * kCols, Extent(rows));

    TLOAD(loaded, in);  // <- blame
    set_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
    wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
    TMULS(y, x, 3.0f);
    pipe_barrier(PIPE_V);
    set_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
    wait_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
    TSTORE(out, y);
    set_flag(PIPE_MTE3, PIPE_MTE2, EVENT_ID0);
    wait_flag(PIPE_MTE3, PIPE_MTE2, EVENT_ID0);
  }
}

int main() {
  harness::Device dev;
  const std::vector<float> x = harness::numbers(kTotalRows * kCols, 1);
  float* src = dev.upload(x);
  float* dst = dev.output<float>(x.size());

  triple_rows<<<1, nullptr, dev.stream>>>(dst, src, kTotalRows);

  std::vector<float> want(x.size());
  for (size_t i = 0; i < x.size(); ++i) want[i] = 3 * x[i];
  return dev.verdict(dst, want);
}

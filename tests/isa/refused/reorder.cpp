// tests/support/check_refusals.cpp explains the marks.
#include <pto/pto-inst.hpp>

// clang-format off
using namespace pto;

template <typename T, int Rows = 1, BLayout Order = BLayout::RowMajor>
using Vec = Tile<TileType::Vec, T, Rows, 32, Order>;
template <Layout Order, int... Extents>
using Conv = ConvTile<TileType::Vec, float, 4096, Order, ConvTileShape<Extents...>>;
using Floats = Vec<float>;
using Words = Vec<uint32_t>;
using Ints = Vec<int32_t>;

void tiles(Floats f, Vec<half> h, Ints i, Words u, Vec<uint16_t> s, Vec<int8_t> c, Vec<int64_t> w, Vec<float, 2> rows,
           Vec<float, 32, BLayout::ColMajor> columns, Tile<TileType::Vec, float, 1, 40000> huge) {
  TGATHER(f, h, i, i);                                          // refused on both: TGATHER needs one element type
  TGATHER(c, c, u, u);                                          // refused on a2a3: TGATHER on A2/A3 takes
  TGATHER(h, h, s, s);                                          // refused on a2a3: takes int32_t, uint32_t
  TGATHER<Floats, Vec<half>, MaskPattern::P0101>(f, h);         // refused on both: TGATHER needs elements of one size
  TGATHER<Words, Floats, Words, Words, Words, CmpMode::LT>(u, f, u, u, u, 0);  // refused on both: CmpMode::GT or EQ
  TGATHER<Words, Ints, Words, Words, Words, CmpMode::GT>(u, i, u, u, u, 0);    // refused on a2a3: only for equality
  TGATHERB(w, w, u);                                            // refused on both: TGATHERB on
  TSCATTER(w, w, u);                                            // refused on a2a3: TSCATTER on A2/A3 takes
  TSCATTER(h, h, u);                                            // refused on both: takes int16_t, uint16_t
  TSCATTER(columns, columns, u);
  TSORT32(i, i, u);                                             // refused on both: takes half, float
  TSORT32(f, f, i);                                             // refused on both: takes uint32_t
  TMRGSORT(rows, rows, 64);                                     // refused on both: TMRGSORT takes tiles of one row
  TMRGSORT(huge, huge, 64);                                     // refused on both: fit into UB together
  TTRANS(f, h, f);                                              // refused on both: TTRANS needs elements of one size
  TTRANS(f, columns, f);                                        // refused on both: TTRANS needs a row-major tile
  TPRINT(f);                                                    // refused on both: -D_DEBUG
}

void layouts(Conv<Layout::NCHW, 1, 8, 1, 8> plain, Conv<Layout::NC1HWC0, 1, 1, 1, 8, 8> blocks, Floats tmp) {
  TTRANS(blocks, plain, tmp);
  TTRANS(plain, blocks, tmp);                                   // refused on 950: A2/A3 also turns
}

void intrinsics(float* f, uint32_t* u, uint8_t* b) {
  vgather(u, u, 0, 8, 1);                                       // refused on 950: only A2/A3 has this intrinsic
  vgatherb(u, u, 0, 8, 1, 1);                                   // refused on 950: only A2/A3 has this intrinsic
  vgather(f, u, 0);                                             // refused on both: the packed form of vgather
  vbitsort(f, f, u, 1);
  vbitsort(u, u, u, 1);                                         // refused on both: vbitsort takes float or half
  vtranspose(b, b);                                             // refused on both: vtranspose takes elements of 16 bits
}

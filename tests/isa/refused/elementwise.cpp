// tests/support/check_refusals.cpp explains the marks.
// clang-format off
#include <pto/pto-inst.hpp>

using namespace pto;

template <typename T, BLayout Order = BLayout::RowMajor>
using Vec = Tile<TileType::Vec, T, 32, 32, Order>;

void tiles(Vec<float> f, Vec<half> h, Vec<bfloat16_t> b, Vec<int32_t> i, Vec<int8_t> c, Vec<uint8_t> mask,
           Vec<float, BLayout::ColMajor> columns) {
  TADD(f, f, h);                         // refused on both: TADD needs one element type
  TMUL(c, c, c);                         // refused on both: TMUL on
  TMAX(b, b, b);                         // refused on a2a3: TMAX on A2/A3 takes
  TEXP(columns, columns);                // refused on both: TEXP needs a row-major tile
  TADDS(columns, columns, 1);
  TAND(f, f, f);                         // refused on a2a3: TAND on A2/A3 takes
  TAXPY(f, h, 2);
  TAXPY(h, f, 2);                        // refused on both: TAXPY adds half to half
  TXOR(i, i, i, c);                      // refused on a2a3: TXOR needs one element type
  TPRELU(f, f, f, c);                    // refused on a2a3: needs a tmp tile of uint8_t
  TDIV(i, i, i);                         // refused on a2a3: TDIV on A2/A3 takes
  TDIVS(c, 1, c);                        // refused on both: TDIVS on
  TREM(h, h, h, h);                      // refused on a2a3: TREM on A2/A3 takes
  TPOW(b, b, b, b);                      // refused on both: TPOW on
  TPOW<PowAlgorithm::HIGH_PRECISION>(i, i, i, i);  // refused on 950: no HIGH_PRECISION for integers
  TCMP(mask, c, c, CmpMode::EQ);         // refused on a2a3: TCMP on A2/A3 takes
  TCMPS(mask, f, h, CmpMode::EQ);        // refused on both: TCMPS needs one element type
  TSEL(c, mask, c, c, i);                // refused on a2a3: TSEL on A2/A3 takes
  TSELS(b, mask, b, i, 1);               // refused on 950: TSELS on A5 takes
  TADDC(f, f, f, f);                     // refused on both: neither A2/A3 nor A5 has TADDC
}

void intrinsics(float* f, half* h, int32_t* i, uint8_t* bits) {
  vadd(f, f, f, 1, 1, 1, 1, 8, 8, 8);         // refused on 950: only A2/A3 has this intrinsic
  vector_dup(f, 0, 1, 1, 1, 8, 8);            // refused on 950: only A2/A3 has this intrinsic
  vbrcb(f, f, 1, 8, 1);                       // refused on 950: only A2/A3 has this intrinsic
  vcmpv_eq(bits, i, i, 1, 1, 1, 1, 8, 8, 8);  // refused on 950: only A2/A3 has this intrinsic
  vsel(f, f, f, 1, 1, 1, 1, 8, 8, 8);         // refused on 950: only A2/A3 has this intrinsic
  set_cmpmask(bits);                          // refused on 950: only A2/A3 has this intrinsic
  vdiv(i, i, i, 1, 1, 1, 1, 8, 8, 8);         // refused on both: vdiv takes float, half
  vadd(f, h, h, 1, 1, 1, 1, 8, 8, 8);         // refused on both: the element type of the sources
  vcmpv_lt(bits, i, i, 1, 1, 1, 1, 8, 8, 8);  // refused on both: comparisons take float or half
  copy_ubuf_to_ubuf(f, h, 1, 1, 0, 0);        // refused on a2a3: only the 950 has this intrinsic
  copy_ubuf_to_ubuf(f, h, 0, 1, 1, 0, 0);
}

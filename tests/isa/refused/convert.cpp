// tests/support/check_refusals.cpp explains the marks.
// clang-format off
#include <pto/pto-inst.hpp>

using namespace pto;

template <typename T, int Rows = 16, int Cols = 64, PadValue Pad = PadValue::Null>
using Vec = Tile<TileType::Vec, T, Rows, Cols, BLayout::RowMajor, DYNAMIC, DYNAMIC, SLayout::NoneBox, 512, Pad>;
template <typename T, TileType Place = TileType::Vec, PadValue Pad = PadValue::Null>
using Nz = Tile<Place, T, 16, 64, BLayout::ColMajor, 16, 64, SLayout::RowMajor, 512, Pad>;

template <typename T>
extern T any;

void conversions() {
  TCVT(any<Vec<half>>, any<Vec<float>>, RoundMode::CAST_RINT);
  TCVT(any<Vec<bfloat16_t>>, any<Vec<half>>, RoundMode::CAST_RINT);       // refused on 950: TCVT on A5 takes
  TCVT(any<Nz<half>>, any<Vec<float>>, RoundMode::CAST_RINT);             // refused on both: TCVT needs a Vec tile without fractals
  TADDRELUCONV(any<Vec<int8_t>>, any<Vec<half>>, any<Vec<half>>);
  TADDRELUCONV(any<Vec<int8_t>>, any<Vec<float>>, any<Vec<float>>);       // refused on both: narrows float to half
  TSUBRELUCONV(any<Vec<int8_t>>, any<Vec<half>>, any<Vec<int16_t>>);      // refused on both: needs one element type
  TQUANT<QuantType::INT8_SYM>(any<Vec<int8_t>>, any<Vec<float>>, any<Vec<float>>);  // refused on a2a3: needs a tmp tile
  TQUANT<QuantType::INT8_ASYM>(any<Vec<int8_t>>, any<Vec<float>>, any<Vec<float>>, any<Vec<float>>);  // refused on both: uint8_t for INT8_ASYM
  TDEQUANT(any<Vec<float>>, any<Vec<uint8_t>>, any<Vec<float>>, any<Vec<float>>);  // refused on both: takes int8_t, int16_t
  TADDDEQRELU(any<Vec<half>>, any<Vec<int32_t>>, any<Vec<int32_t>>, 1, any<Vec<float>>);  // refused on a2a3: needs one element type
}

void intrinsics(__ubuf__ half* halves, __ubuf__ float* floats) {
  vconv_f322f16r(halves, floats, 1, 1, 1, 4, 8);                          // refused on 950: only A2/A3 has this intrinsic
  vconv_f162f32(floats, halves, uint64_t{0});                             // refused on 950: only A2/A3 has this intrinsic
}

void fills() {
  TEXPANDS(any<Vec<int64_t>>, 1);                                         // refused on a2a3: TEXPANDS on A2/A3 takes
  TFILLPAD(any<Vec<float, 16, 64, PadValue::Zero>>, any<Vec<int32_t>>);
  TFILLPAD(any<Vec<float>>, any<Vec<float>>);                             // refused on both: needs a result with a pad value
  TFILLPAD(any<Vec<float, 16, 128, PadValue::Zero>>, any<Vec<float>>);    // refused on both: needs tiles of one shape
  TFILLPAD_EXPAND(any<Vec<float, 8, 64, PadValue::Zero>>, any<Vec<float>>);  // refused on both: at least as large
  TFILLPAD(any<Nz<half, TileType::Mat, PadValue::Max>>, any<Nz<half, TileType::Mat, PadValue::Max>>);  // refused on both: with zeros only
  TTRI<Vec<int8_t>, 0>(any<Vec<int8_t>>, 0);                              // refused on a2a3: TTRI on A2/A3 takes
  TCI<Vec<float, 1>, float, 0>(any<Vec<float, 1>>, 0);                    // refused on 950: TCI on A5 takes
  TCI<Vec<int32_t>, int32_t, 0>(any<Vec<int32_t>>, 0);                    // refused on both: writes a tile of one row
  TCI<Vec<uint32_t, 1>, Vec<float>, uint32_t, 0>(any<Vec<uint32_t, 1>>, 0, any<Vec<float>>);  // refused on a2a3: TCI on A2/A3 takes
}

void moves() {
  TMOV(any<Vec<half, 32>>, any<Vec<half>>);                               // refused on a2a3: needs tiles of one shape
  TMOV(any<Nz<half>>, any<Vec<half>>);                                    // refused on a2a3: keeps the layout
  TEXTRACT(any<Vec<half, 32>>, any<Vec<half>>, 0, 0);                     // refused on both: needs a window no larger
  TEXTRACT(any<Vec<int8_t>>, any<Vec<int8_t>>, 0, 0);                     // refused on a2a3: static, even number
  TINSERT(any<Vec<int16_t>>, any<Vec<int16_t>>, 0, 0);                    // refused on 950: TINSERT on A5 takes
  TEXTRACT(any<Nz<int16_t>>, any<Nz<int16_t>>, any<Vec<int16_t>>, 0, 0, 0, 0);  // refused on both: TEXTRACT on A
  TCONCAT(any<Vec<half>>, any<Vec<half>>, any<Vec<float>>);               // refused on both: needs one element type
  TCONCAT(any<Vec<half>>, any<Vec<half>>, any<Vec<half>>, any<Vec<float>>, any<Vec<float>>);  // refused on both: needs lengths that are integers
}

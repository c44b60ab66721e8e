// The loads that feed the cube: fractals into L0A and L0B, and rows into the bias table and the FixPipe buffer.
//
// A fractal is 16 lines of 32 bytes. Transposing works on squares: one fractal of 16-bit elements, two of 32 or 8 bits,
// and four of 4 bits.
#pragma once

#include "ascsim/machine/registers.hpp"

namespace ascsim::isa {

// A2/A3's load of a series of fractals, from L1 or global memory. All but the addresses count fractals.
struct SeriesLoad {
  Address to;
  Address from;
  int64_t first = 0;
  int64_t repeats = 1;
  int64_t from_stride = 1;
  int64_t to_gap = 0;
  DType type = DType::F16;
  bool transposes = false;
  bool descends = false;
  GlobalPointer global = {};
};

// A series of squares, each transposed. A2/A3 counts the source in squares, and A5 in fractals.
struct SquareLoad {
  Address to;
  Address from;
  int64_t first = 0;
  int64_t repeats = 1;
  int64_t from_stride = 1;
  int64_t to_gap = 0;       // from a square's first fractal to that of the next
  int64_t to_part_gap = 0;  // between the fractals of one square
  DType type = DType::F16;
  bool descends = false;
  int64_t from_part_gap = 0;  // A5 only
};

// A5's load of a window of an NZ matrix, in fractals. A stride leads from one strip to the next.
struct StripLoad {
  Address to;
  Address from;
  int64_t first_in_strip = 0;
  int64_t first_strip = 0;
  int64_t strip_length = 1;
  int64_t strips = 1;
  int64_t from_stride = 1;  // from global memory, a register gives it
  int64_t to_stride = 1;
  DType type = DType::F16;
  bool transposes = false;
  GlobalPointer global = {};
};

// A5's load of a window of MX scales, in their own fractals. A stride leads from one band of 16 lines to the next.
struct ScaleLoad {
  Address to;
  Address from;
  int64_t first_band = 0;
  int64_t first_pair = 0;
  int64_t bands = 1;
  int64_t pairs = 1;
  int64_t from_stride = 1;
  int64_t to_stride = 1;
};

struct Extent2d {
  int64_t width = 1;
  int64_t height = 1;
};

// A window of the matrix that a filter makes of a feature map. Its rows are output pixels, and its columns run over
// (group of channels, filter row, filter column, channel). L0B always receives it transposed.
struct ImageLoad {
  Address to;
  Address from;
  int64_t cols = 0;
  int64_t rows = 0;
  int64_t col = 0;
  int64_t row = 0;
  Extent2d stride = {};
  Extent2d filter = {};
  Extent2d dilation = {};
  int64_t channels = 0;
  DType type = DType::F16;
  bool transposes = false;
  bool uses_set_b = false;
};

// The fields of Register::FeatureMap.
namespace feature_map {
inline constexpr BitField kWidth{0, 16}, kHeight{16, 16}, kLeft{32, 8}, kRight{40, 8}, kTop{48, 8}, kBottom{56, 8};
}  // namespace feature_map

// The fields of Register::ImageRepeat. Only A5 has the last two, which count fractals and rows.
namespace image_repeat {
inline constexpr BitField kStride{0, 16}, kCount{16, 8}, kGoesAcross{24}, kTargetStride{32, 16}, kTargetRow{48, 16};
}  // namespace image_repeat

struct ImageRegisterSet {
  Register map;
  Register repeat;
  Register padding;
};

// A2/A3 has two feature maps, but one repeat and one pad value.
constexpr ImageRegisterSet image_register_set(bool is_b, Architecture architecture) {
  using enum Register;
  if (is_b && architecture == Architecture::A5) return {FeatureMapB, ImageRepeatB, PaddingB};
  return {is_b ? FeatureMapB : FeatureMap, ImageRepeat, Padding};
}

// Bursts from L1 into the bias table or the FixPipe buffer. The source's gap counts blocks.
struct TableLoad {
  Address to;
  Address from;
  int64_t bursts = 1;
  int64_t length = 0;
  int64_t from_gap = 0;
  int64_t to_gap = 0;
  DType widened = DType::F32;  // the type that becomes float on the way; F32 for none
};

// The bytes in which it counts its length and its destination's gap.
constexpr int64_t table_load_unit(Space table, Architecture architecture) {
  return (table == Space::Bias ? 64 : 128) / (architecture == Architecture::A5 ? 2 : 1);
}

namespace ops {
extern const DefinitionOf<SeriesLoad> series_load;
extern const DefinitionOf<SquareLoad> square_load;
extern const DefinitionOf<StripLoad> strip_load;
extern const DefinitionOf<ScaleLoad> scale_load;
extern const DefinitionOf<ImageLoad> image_load;
extern const DefinitionOf<TableLoad> table_load;
}  // namespace ops

}  // namespace ascsim::isa

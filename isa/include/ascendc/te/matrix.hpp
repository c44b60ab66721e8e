// What AscendC::Te's calls hand to the simulator: tensors without their C++ types.
#pragma once

#include "ascendc/cube.hpp"

namespace ascsim::ascendc {

// ND and NZ have their rows as lines, and DN and ZN their columns. Fractal layouts cut each line into strips.
// MX scales count as a matrix of 16-bit elements, with a row for each pair of groups, since that is how they move.
struct Frame {
  struct Batches {
    int64_t count = 1;
    int64_t stride = 0;  // in bytes
  };

  Layout order = Layout::Nd;
  int64_t rows = 0;
  int64_t cols = 0;
  int64_t pitch = 0;  // ND and DN: elements from one line to the next. NZ and ZN: the lines of a strip
  int64_t strip_width = 16;
  Batches batches[2] = {};  // outermost first

  constexpr bool has_fractals() const { return order == Layout::Nz || order == Layout::Zn; }
  constexpr bool is_by_rows() const { return order == Layout::Nd || order == Layout::Nz; }
};

// Outside global memory `address` is an offset.
struct Matrix {
  Space space;
  DType type;
  uint64_t address;
  Frame frame;
};

// For a copy out of L0C.
struct DrainOptions {
  int64_t unit_flag = 0;
  bool has_relu = false;
  bool halves_strips = false;
  uint8_t split = 0;
  bool is_for_second_core = false;
  bool has_scale = false;
  uint64_t scale = 0;
  const Matrix* scales = nullptr;
};

void copy_matrix(Space to, Space from, const Matrix& dst, const Matrix& source, const DrainOptions& options, Site site);
void unfold_image(const Matrix& dst, const Matrix& source, const ImageWindow& window, Site site);

struct ProductShape {
  int64_t m, n, k, unit_flag;
  bool starts_at_zero;
  bool keeps_fractals;
  bool is_scaled;
};

void multiply_matrices(const Matrix& c, const Matrix& a, const Matrix& b, const Matrix* bias, const ProductShape& shape,
                       Site site);

}  // namespace ascsim::ascendc

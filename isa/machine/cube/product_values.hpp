// The values of a matrix product.
#pragma once

#include "ascsim/machine/product.hpp"
#include "isa/machine/plan.hpp"
#include "isa/machine/units.hpp"

namespace ascsim::isa {

// A product whose fields are within their limits, with the layout that follows from them.
struct PackedProduct : CubeProduct {
  int64_t rows = 0;   // m, in whole fractals
  int64_t depth = 0;  // and k
  int64_t cols = 0;   // and n
  bool has_plain_row = false;
  // The bytes from a fractal of A to the one below it, and to the one on its right.
  int64_t a_down_step = 0;
  int64_t a_across_step = 0;
  Rounding hf32 = Rounding::Default;  // how float inputs are shortened; Default leaves them whole

  int64_t scale_groups() const { return round_up(k, 2 * kScaleGroup) / kScaleGroup; }
};

// Where a scale lies among the fractals of a matrix with so many groups.
constexpr int64_t scale_offset(int64_t line, int64_t group, int64_t groups) {
  return (line / kFractalLines * groups / 2 + group / 2) * kScaleFractalBytes + line % kFractalLines * 2 + group % 2;
}

void multiply(const PackedProduct& product, const CoreMemory& memory);

}  // namespace ascsim::isa

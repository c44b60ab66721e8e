// The squares of fractals in which the loads into L0 transpose.
#pragma once

#include <array>

#include "isa/machine/names.hpp"
#include "isa/machine/units.hpp"
#include "isa/machine/values/small_formats.hpp"

namespace ascsim::isa {

// The elements in one line of a fractal.
constexpr int64_t line_elements(DType type) { return 8 * kBlockBytes / element_bits(type); }

// A square has fractals under each other if its elements are narrow, and beside each other if they are wide.
struct SquareShape {
  int64_t down;
  int64_t across;

  constexpr int64_t fractals() const { return down * across; }
};

constexpr SquareShape square_of(DType type) {
  return {ceil_div(line_elements(type), kFractalLines), ceil_div(kFractalLines, line_elements(type))};
}

// The steps are the bytes from one of the square's fractals to the next.
void transpose_square(DType type, const std::byte* from, int64_t from_step, std::byte* to, int64_t to_step);

// Throws for elements of 64 bits, which no load can transpose or unfold.
void require_cube_elements(DType type);

}  // namespace ascsim::isa

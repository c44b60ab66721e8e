#include "isa/machine/cube/squares.hpp"

#include <cstring>

#include "isa/machine/problem.hpp"
#include "isa/machine/simd/simd.hpp"

namespace ascsim::isa {
namespace {

template <int64_t Size>
void transpose_elements(const std::byte* from, int64_t from_step, std::byte* to, int64_t to_step) {
  constexpr int64_t kLine = kBlockBytes / Size, kSide = std::max(kLine, kFractalLines);
  const auto place = [](int64_t row, int64_t col, int64_t step) {
    return (row / kFractalLines + col / kLine) * step + row % kFractalLines * kBlockBytes + col % kLine * Size;
  };
  for (int64_t row = 0; row < kSide; ++row) {
    for (int64_t col = 0; col < kSide; ++col)
      std::memcpy(to + place(row, col, to_step), from + place(col, row, from_step), Size);
  }
}

// The even element of a pair is the low half of its byte.
void transpose_nibbles(const std::byte* from, int64_t from_step, std::byte* to, int64_t to_step) {
  constexpr int64_t kSide = 2 * kBlockBytes;
  const auto place = [](int64_t row, int64_t col, int64_t step) {
    return row / kFractalLines * step + row % kFractalLines * kBlockBytes + col / 2;
  };
  const auto nibble = [&](int64_t row, int64_t col) {
    return from[place(row, col, from_step)] >> (col % 2 * 4) & std::byte{0xF};
  };
  for (int64_t row = 0; row < kSide; ++row) {
    for (int64_t col = 0; col < kSide; col += 2)
      to[place(row, col, to_step)] = nibble(col, row) | nibble(col + 1, row) << 4;
  }
}

}  // namespace

void transpose_square(DType type, const std::byte* from, int64_t from_step, std::byte* to, int64_t to_step) {
  if (is_nibble(type)) return transpose_nibbles(from, from_step, to, to_step);
  if (size_of(type) == 2) return simd::transpose_fractals(from, 0, to, 0, 1);
  (size_of(type) == 1 ? transpose_elements<1> : transpose_elements<4>)(from, from_step, to, to_step);
}

void require_cube_elements(DType type) {
  if (size_of(type) <= 4) return;
  throw OperandError(OperandError::Kind::Operand, "the loads into L0 take elements of up to 32 bits",
                     "cast the pointers to the type that the cube multiplies");
}

}  // namespace ascsim::isa

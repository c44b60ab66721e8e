#include "isa/machine/simd/simd.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "isa/machine/simd/matrix.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace ascsim::isa::simd::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr int64_t kPanel = 16;
using Floats = hn::CappedTag<float, kPanel>;
constexpr int64_t kLanes = hn::MaxLanes(Floats());
constexpr int64_t kVectorsPerRow = kPanel / kLanes;

// Keeps `Rows` rows of `Panels` panels of C in registers for the whole of k.
template <int64_t Rows, int64_t Panels>
HWY_INLINE void multiply_block(const PanelProduct& product, const float* a, const float* b, float* c) {
  constexpr int64_t kWidth = Panels * kVectorsPerRow;
  const auto offset = [](int64_t vector, int64_t panel_rows) {
    return vector / kVectorsPerRow * panel_rows * kPanel + vector % kVectorsPerRow * kLanes;
  };
  const int64_t pitch = product.a_pitch, b_rows = product.b_panel_rows, c_rows = product.m;
  const Floats d;
  hn::Vec<Floats> sums[Rows * kWidth];
#pragma GCC unroll 24
  for (int64_t i = 0; i < Rows * kWidth; ++i) {
    const float* sum = c + i / kWidth * kPanel + offset(i % kWidth, c_rows);
    sums[i] = product.accumulate ? hn::LoadU(d, sum) : hn::Zero(d);
    // The next rows of C have usually left the nearest caches since the last step of k.
    if (i % kVectorsPerRow == 0) __builtin_prefetch(sum + Rows * kPanel, 1);
  }
  for (const float* end = a + product.k; a != end; ++a, b += kPanel) {
#pragma GCC unroll 24
    for (int64_t i = 0; i < Rows * kWidth; ++i) {
      sums[i] = hn::MulAdd(hn::Set(d, a[i / kWidth * pitch]), hn::LoadU(d, b + offset(i % kWidth, b_rows)), sums[i]);
    }
  }
#pragma GCC unroll 24
  for (int64_t i = 0; i < Rows * kWidth; ++i) {
    hn::StoreU(sums[i], d, c + i / kWidth * kPanel + offset(i % kWidth, c_rows));
  }
}

// Takes rows `Rows` at a time while that many are left, then hands the rest to a smaller block.
template <int64_t Rows, int64_t Panels>
HWY_INLINE void multiply_strip(const PanelProduct& product, int64_t col, int64_t row = 0) {
  for (; row + Rows <= product.m; row += Rows) {
    multiply_block<Rows, Panels>(product, product.a + row * product.a_pitch, product.b + col * product.b_panel_rows,
                                 product.c + col * product.m + row * kPanel);
  }
  if constexpr (Rows > 1) multiply_strip<(Rows > 4 ? 4 : Rows / 2), Panels>(product, col, row);
}

void multiply_panels(const PanelProduct& product) {
  int64_t col = 0;
  // With one vector to a panel's row, a single panel would need a load for every multiplication.
  if constexpr (kVectorsPerRow == 1) {
    for (; col + 2 * kPanel <= product.n; col += 2 * kPanel) multiply_strip<8, 2>(product, col);
  }
  // Twelve accumulators leave room for the operands in sixteen registers.
  constexpr int64_t kRows = kVectorsPerRow > 12 ? 1 : 12 / kVectorsPerRow;
  for (; col < product.n; col += kPanel) multiply_strip<kRows, 1>(product, col);
}

#if HWY_TARGET == HWY_SCALAR
HWY_INLINE void transpose_16x16(const uint16_t* from, uint16_t* to) {
  for (int64_t i = 0; i < kPanel * kPanel; ++i) to[i] = from[i % kPanel * kPanel + i / kPanel];
}
#else
using Shorts = hn::CappedTag<uint16_t, kPanel>;
constexpr int64_t kShorts = hn::MaxLanes(Shorts());

// Three rounds of interleaving the first four rows with the last four transpose 8 x 8, in each 128 bits of a vector.
HWY_INLINE void transpose_8_rows(const uint16_t* from, uint16_t* to) {
  const Shorts d;
  hn::Vec<Shorts> rows[2][8];
#pragma GCC unroll 8
  for (int64_t i = 0; i < 8; ++i) rows[0][i] = hn::LoadU(d, from + i * kPanel);
#pragma GCC unroll 12
  for (int64_t step = 0; step < 12; ++step) {
    const int64_t source = step / 4 % 2, i = step % 4;
    rows[1 - source][2 * i] = hn::InterleaveLower(d, rows[source][i], rows[source][i + 4]);
    rows[1 - source][2 * i + 1] = hn::InterleaveUpper(d, rows[source][i], rows[source][i + 4]);
  }
#pragma GCC unroll 8
  for (int64_t i = 0; i < 8; ++i) {
    if constexpr (kShorts == 8) {
      hn::StoreU(rows[1][i], d, to + i * kPanel);
    } else {
      const hn::Half<Shorts> half;
      hn::StoreU(hn::LowerHalf(half, rows[1][i]), half, to + i * kPanel);
      hn::StoreU(hn::UpperHalf(half, rows[1][i]), half, to + (i + 8) * kPanel);
    }
  }
}

HWY_INLINE void transpose_16x16(const uint16_t* from, uint16_t* to) {
  for (int64_t row = 0; row < kPanel; row += 8) {
    for (int64_t col = 0; col < kPanel; col += kShorts)
      transpose_8_rows(from + row * kPanel + col, to + col * kPanel + row);
  }
}
#endif

void transpose_blocks(const std::byte* from, int64_t from_step, std::byte* to, int64_t to_step, int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    transpose_16x16(reinterpret_cast<const uint16_t*>(from + i * from_step),
                    reinterpret_cast<uint16_t*>(to + i * to_step));
  }
}

}  // namespace ascsim::isa::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascsim::isa::simd {

HWY_EXPORT(multiply_panels);
HWY_EXPORT(transpose_blocks);

void multiply(const PanelProduct& product) { HWY_DYNAMIC_DISPATCH(multiply_panels)(product); }

void transpose_fractals(const std::byte* from, int64_t from_step, std::byte* to, int64_t to_step, int64_t count) {
  HWY_DYNAMIC_DISPATCH(transpose_blocks)(from, from_step, to, to_step, count);
}

}  // namespace ascsim::isa::simd
#endif

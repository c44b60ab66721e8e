#include "isa/simd/simd.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "isa/simd/matrix.cpp"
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

// Keeps `Rows` rows of one panel of C in registers for the whole of k.
template <int64_t Rows>
HWY_INLINE void multiply_rows(const PanelProduct& product, const float* a, const float* b, float* c) {
  const Floats d;
  hn::Vec<Floats> sums[Rows * kVectorsPerRow];
#pragma GCC unroll 16
  for (int64_t i = 0; i < Rows * kVectorsPerRow; ++i) {
    sums[i] = product.accumulate ? hn::LoadU(d, c + i * kLanes) : hn::Zero(d);
  }
  // The next rows of C have usually left the nearest caches since the last step of k.
  for (int64_t row = Rows; row < 2 * Rows; ++row) __builtin_prefetch(c + row * kPanel, 1);
  const int64_t pitch = product.a_pitch;
  for (const float* end = a + product.k; a != end; ++a, b += kPanel) {
#pragma GCC unroll 16
    for (int64_t i = 0; i < Rows * kVectorsPerRow; ++i) {
      const auto left = hn::Set(d, a[i / kVectorsPerRow * pitch]);
      sums[i] = hn::MulAdd(left, hn::LoadU(d, b + i % kVectorsPerRow * kLanes), sums[i]);
    }
  }
#pragma GCC unroll 16
  for (int64_t i = 0; i < Rows * kVectorsPerRow; ++i) hn::StoreU(sums[i], d, c + i * kLanes);
}

// Takes rows `Rows` at a time while that many are left, then hands the rest to a smaller block.
template <int64_t Rows>
HWY_INLINE void multiply_panel(const PanelProduct& product, const float* b, float* c, int64_t row) {
  for (; row + Rows <= product.m; row += Rows) {
    multiply_rows<Rows>(product, product.a + row * product.a_pitch, b, c + row * kPanel);
  }
  if constexpr (Rows > 1) multiply_panel<(Rows > 4 ? 4 : Rows / 2)>(product, b, c, row);
}

void multiply_panels(const PanelProduct& product) {
  // Twelve accumulators leave room for the operands in sixteen registers.
  constexpr int64_t kRows = kVectorsPerRow > 12 ? 1 : 12 / kVectorsPerRow;
  for (int64_t col = 0; col < product.n; col += kPanel) {
    multiply_panel<kRows>(product, product.b + col * product.b_panel_rows, product.c + col * product.m, 0);
  }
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

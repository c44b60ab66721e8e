// The loops in which values are computed, each dispatched at run time to the host's best SIMD target.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "ascsim/vocabulary.hpp"

namespace ascsim::isa::simd {

std::string_view target_name();

// Between floats and packed F16, BF16 or F32 values. Narrowing rounds to nearest even.
void widen(DType type, const std::byte* from, std::span<float> to);
void narrow(DType type, std::span<const float> from, std::byte* to);

enum class Binary : uint8_t { Add, Subtract, Multiply, Divide, Max, Min };  // Max and Min propagate NaN

// `out` may be one of the inputs.
void apply(Binary operation, const float* a, const float* b, std::span<float> out);
void exp(std::span<float> values);

enum class Function : uint8_t { Abs, Negate, Relu, LeakyRelu, Sqrt, Reciprocal, Log, Floor, Truncate };

// Only LeakyRelu reads `slopes`.
void map(Function function, std::span<float> values, const float* slopes = nullptr);

// values = values * factors + addends, rounded once.
void multiply_add(std::span<float> values, const float* factors, const float* addends);

// out[i] = in[2i] op in[2i + 1]. `out` may start at `in`.
void fold_pairs(Binary operation, const float* in, std::span<float> out);

// Transposes 16 x 16 blocks of 16-bit elements. The steps are the bytes from one block to the next.
void transpose_fractals(const std::byte* from, int64_t from_step, std::byte* to, int64_t to_step, int64_t count);

// Widens such a block of F16 or BF16 values into 16 rows that lie `pitch` floats apart.
void widen_fractal(DType type, const std::byte* from, float* to, int64_t pitch);

// C (+)= A x B, with the sum over k taken in order, so that every target gives the same bits for 16-bit inputs.
struct PanelProduct {
  const float* a;  // m x k, row-major
  const float* b;  // n / 16 panels of k x 16
  float* c;        // n / 16 panels of m x 16, as in L0C
  int64_t m;
  int64_t k;
  int64_t n;  // a multiple of 16
  int64_t a_pitch;
  int64_t b_panel_rows;
  bool accumulate;
};

void multiply(const PanelProduct& product);

}  // namespace ascsim::isa::simd

#include "isa/machine/cube/product_values.hpp"

#include <algorithm>
#include <bit>
#include <boost/align/aligned_allocator_adaptor.hpp>
#include <cmath>
#include <limits>
#include <memory>
#include <numeric>

#include "isa/machine/cube/instructions.hpp"
#include "isa/machine/cube/squares.hpp"
#include "isa/machine/values/lanes.hpp"

namespace ascsim::isa {
namespace {

// No vector of the host then lies across two lines of its cache.
using Floats = std::vector<float, boost::alignment::aligned_allocator_adaptor<std::allocator<float>, 64>>;

void widen(DType type, const std::byte* from, std::span<float> to) {
  if (is_real(type)) return simd::widen(type, from, to);
  convert_elements({type, DType::F32}, from, reinterpret_cast<std::byte*>(to.data()), std::ssize(to));
}

// HF32 keeps 11 bits of a float's mantissa on A2/A3, and 10 on A5.
void shorten(Floats& values, Rounding rounding, Architecture architecture) {
  const uint32_t unit = architecture == Architecture::A5 ? 1U << 13 : 1U << 12;
  for (float& value : values) {
    if (std::isnan(value)) continue;
    const auto bits = std::bit_cast<uint32_t>(value);
    const bool tie_goes_down = rounding == Rounding::NearestEven && (bits & unit) == 0;
    value = std::bit_cast<float>((bits + unit / 2 - (tie_goes_down ? 1 : 0)) & ~(unit - 1));
  }
}

// Where the line of 32 bytes lies that holds a row's element k. `line` is k over the elements of a line.
int64_t offset_in_a(const PackedProduct& product, int64_t row, int64_t line) {
  if (product.has_plain_row) return line * kBlockBytes;
  return row / kFractalLines * product.a_down_step + row % kFractalLines * kBlockBytes + line * product.a_across_step;
}

int64_t offset_in_b(const PackedProduct& product, int64_t line, int64_t col) {
  return (line * product.cols + col) * kBlockBytes;
}

// A as plain rows.
void unpack_left(const CoreMemory& memory, const PackedProduct& product, Floats& rows) {
  const auto depth = static_cast<size_t>(product.depth);
  if (product.has_plain_row) {
    rows.assign(kFractalLines * depth, 0);
    return widen(product.a_type, memory.at(product.a), std::span(rows).first(depth));
  }
  rows.resize(static_cast<size_t>(product.rows) * depth);
  const int64_t width = line_elements(product.a_type);
  for (int64_t row = 0; row < product.rows; row += kFractalLines) {
    for (int64_t line = 0; line * width < product.depth; ++line) {
      const std::byte* from = memory.at(product.a + offset_in_a(product, row, line));
      float* to = rows.data() + row * product.depth + line * width;
      if (width == kFractalLines) {
        simd::widen_fractal(product.a_type, from, to, product.depth);
      } else {
        for (int64_t i = 0; i < kFractalLines; ++i)
          widen(product.a_type, from + i * kBlockBytes, {to + i * product.depth, static_cast<size_t>(width)});
      }
    }
  }
}

// A line of 4-bit elements cannot be turned byte by byte, so it is widened first.
void unpack_right_nibbles(const CoreMemory& memory, const PackedProduct& product, Floats& panels) {
  constexpr int64_t kHeight = 2 * kBlockBytes;
  std::array<float, kFractalLines * kHeight> fractal{};
  for (int64_t col = 0; col < product.cols; col += kFractalLines) {
    for (int64_t row = 0; row < product.depth; row += kHeight) {
      widen(product.b_type, memory.at(product.b + offset_in_b(product, row / kHeight, col)), fractal);
      float* to = panels.data() + col * product.depth + row * kFractalLines;
      for (int64_t at = 0; at < std::ssize(fractal); ++at)
        to[at] = fractal[static_cast<size_t>(at % kFractalLines * kHeight + at / kFractalLines)];
    }
  }
}

// B as panels of 16 columns, each row by row.
void unpack_right(const CoreMemory& memory, const PackedProduct& product, Floats& panels) {
  panels.resize(static_cast<size_t>(product.depth) * static_cast<size_t>(product.cols));
  if (is_nibble(product.b_type)) return unpack_right_nibbles(memory, product, panels);
  constexpr int64_t kFractalsAtOnce = 8;
  alignas(64) std::array<std::byte, kFractalsAtOnce * kFractalBytes> by_rows{};
  const int64_t height = line_elements(product.b_type), size = size_of(product.b_type);
  const int64_t step = offset_in_b(product, 1, 0);
  for (int64_t col = 0; col < product.cols; col += kFractalLines) {
    for (int64_t row = 0; row < product.depth; row += kFractalsAtOnce * height) {
      const int64_t rows = std::min(kFractalsAtOnce * height, product.depth - row);
      const std::byte* by_columns = memory.at(product.b + offset_in_b(product, row / height, col));
      if (height == kFractalLines) {
        simd::transpose_fractals(by_columns, step, by_rows.data(), kFractalBytes, rows / height);
      } else {
        for (int64_t k = 0; k < rows; ++k) {
          const std::byte* first = by_columns + k / height * step + k % height * size;
          for (int64_t n = 0; n < kFractalLines; ++n)
            copy_bytes(first + n * kBlockBytes, by_rows.data() + (k * kFractalLines + n) * size, size);
        }
      }
      widen(product.b_type, by_rows.data(),
            {panels.data() + col * product.depth + row * kFractalLines, static_cast<size_t>(rows * kFractalLines)});
    }
  }
}

// Each operand takes its own scale. Those are powers of two, so nothing is rounded unless it leaves float's range.
void apply_scales(const CoreMemory& memory, const PackedProduct& product, Floats& rows, Floats& panels) {
  const int64_t groups = product.scale_groups();
  const auto factors_of = [&](const Address& operand, int64_t lines) {
    std::vector<float> factors(static_cast<size_t>(lines * groups));
    widen(DType::F8E8M0, memory.at(scales_of(operand)), factors);
    return factors;
  };
  const auto place = [&](int64_t line, int64_t group) {
    return static_cast<size_t>(scale_offset(line, group, groups));
  };
  const int64_t height = product.has_plain_row ? 1 : product.rows;
  const std::vector<float> left = factors_of(product.a, height), right = factors_of(product.b, product.cols);
  for (int64_t group = 0; group * kScaleGroup < product.depth; ++group) {
    for (int64_t row = 0; row < height; ++row) {
      const float factor = left[product.has_plain_row ? static_cast<size_t>(group) : place(row, group)];
      for (float& value : std::span(rows.data() + row * product.depth + group * kScaleGroup, kScaleGroup))
        value *= factor;
    }
    for (int64_t col = 0; col < product.cols; col += kFractalLines) {
      float* values = panels.data() + col * product.depth + group * kScaleGroup * kFractalLines;
      const float* factors = &right[place(col, group)];
      for (int64_t at = 0; at < kScaleGroup * kFractalLines; ++at) values[at] *= factors[at % kFractalLines * 2];
    }
  }
}

void multiply_reals(const CoreMemory& memory, const PackedProduct& product) {
  // Behind a pointer, so that the loops do not look up the thread's storage again and again.
  thread_local const auto kScratch = std::make_unique<std::array<Floats, 2>>();
  auto& [rows, panels] = *kScratch;
  unpack_left(memory, product, rows);
  unpack_right(memory, product, panels);
  if (product.is_scaled) apply_scales(memory, product, rows, panels);
  if (product.hf32 != Rounding::Default) {
    shorten(rows, product.hf32, memory.architecture);
    shorten(panels, product.hf32, memory.architecture);
  }
  simd::multiply({.a = rows.data(),
                  .b = panels.data(),
                  .c = reinterpret_cast<float*>(memory.at(product.c)),
                  .m = product.rows,
                  .k = product.k,
                  .n = product.cols,
                  .a_pitch = product.depth,
                  .b_panel_rows = product.depth,
                  .accumulate = product.start != SumStart::Zero});
}

// Rows of A or columns of B, each with its `depth` elements in a run.
template <typename OffsetOf>
void unpack_integers(const PackedProduct& product, const std::byte* matrix, int64_t count, OffsetOf offset_of,
                     std::vector<int16_t>& values) {
  values.resize(static_cast<size_t>(count * product.depth));
  int16_t* to = values.data();
  for (int64_t i = 0; i < count; ++i) {
    for (int64_t line = 0; line * line_elements(product.a_type) < product.depth; ++line) {
      const auto* bytes = reinterpret_cast<const int8_t*>(matrix + offset_of(i, line));
      if (product.a_type == DType::I8) {
        to = std::copy_n(bytes, kBlockBytes, to);
        continue;
      }
      for (const int8_t pair : std::span(bytes, kBlockBytes)) {
        *to++ = static_cast<int16_t>(static_cast<int8_t>(pair << 4) >> 4);
        *to++ = static_cast<int16_t>(pair >> 4);
      }
    }
  }
}

// The int32 accumulator saturates.
void multiply_integers(const CoreMemory& memory, const PackedProduct& product) {
  using Limits = std::numeric_limits<int32_t>;
  thread_local const auto kScratch = std::make_unique<std::array<std::vector<int16_t>, 2>>();
  auto& [a, b] = *kScratch;
  const int64_t rows = product.has_plain_row ? 1 : product.rows;
  unpack_integers(
      product, memory.at(product.a), rows, [&](int64_t row, int64_t line) { return offset_in_a(product, row, line); },
      a);
  unpack_integers(
      product, memory.at(product.b), product.cols,
      [&](int64_t col, int64_t line) { return offset_in_b(product, line, col); }, b);
  auto* sums = reinterpret_cast<int32_t*>(memory.at(product.c));
  for (int64_t row = 0; row < product.rows; ++row) {
    for (int64_t col = 0; col < product.cols; ++col) {
      int32_t& sum = sums[(col / kFractalLines * product.rows + row) * kFractalLines + col % kFractalLines];
      int64_t all = product.start == SumStart::Zero ? 0 : sum;
      if (row < rows) {
        const int16_t* left = a.data() + row * product.depth;
        all += std::inner_product(left, left + product.k, b.data() + col * product.depth, 0);
      }
      sum = static_cast<int32_t>(std::clamp<int64_t>(all, Limits::min(), Limits::max()));
    }
  }
}

void start_from_bias(const CoreMemory& memory, const PackedProduct& product) {
  for (int64_t strip = 0; strip * kFractalLines < product.cols; ++strip) {
    for (int64_t row = 0; row < product.rows; ++row) {
      copy_bytes(memory.at(product.bias + strip * kSumLineBytes),
                 memory.at(product.c + (strip * product.rows + row) * kSumLineBytes), kSumLineBytes);
    }
  }
}

}  // namespace

void multiply(const PackedProduct& product, const CoreMemory& memory) {
  if (product.start == SumStart::Bias) start_from_bias(memory, product);
  const bool is_integer = product.a_type == DType::I8 || product.a_type == DType::I4;
  is_integer ? multiply_integers(memory, product) : multiply_reals(memory, product);
}

}  // namespace ascsim::isa

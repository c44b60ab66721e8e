// TMATMUL and TGEMV, with their _ACC and _BIAS forms.
#include "pto/instructions/matmul.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <boost/align/aligned_allocator_adaptor.hpp>
#include <cmath>
#include <cstring>
#include <limits>
#include <memory>

#include "isa/machine/problem.hpp"
#include "isa/machine/values/lanes.hpp"
#include "isa/machine/values/rounding.hpp"
#include "isa/pto/tile_geometry.hpp"

namespace ascsim::isa {
namespace {

constexpr int64_t kLargestSide = 4095;

// No vector of the host then lies across two lines of its cache.
using Floats = std::vector<float, boost::alignment::aligned_allocator_adaptor<std::allocator<float>, 64>>;

// In GEMV mode the left operand is one plain row, without fractals.
enum class Left : uint8_t { Matrix, Vector };

// What the sums start from.
enum class Start : uint8_t { Zero, Accumulator, Bias };

// The cube is given three addresses and m, k and n. It knows nothing of the tiles' capacities or C++ layouts: it
// expects the fractals of exactly these sizes, packed, in the order of its generation.
struct Product {
  TileOperand c;
  TileOperand a;
  TileOperand b;
  int64_t m;
  int64_t k;
};

Product product_of(const Instruction& instruction, Architecture architecture, Left left) {
  TileOperand c = instruction.tiles[0], a = instruction.tiles[1], b = instruction.tiles[2];
  const Rectangle taken = left == Left::Vector ? Rectangle{1, valid_part(b).rows} : valid_part(a);
  const int64_t m = taken.rows, k = taken.cols, n = valid_part(b).cols;
  if (std::min({m, k, n}) < 1 || std::max({m, k, n}) > kLargestSide) {
    throw OperandError(OperandError::Kind::OutOfBounds,
                       fmt::format("m, k, n = {}, {}, {}, and each must be from 1 to {}", m, k, n, kLargestSide),
                       "correct the valid shapes of the Left and Right tiles");
  }
  const auto line = static_cast<int32_t>(kBlockBytes / size_of(a.type));
  a.layout = architecture == Architecture::A5 ? Layout::Nz : Layout::Zz;
  b.layout = Layout::Zn;
  c.layout = Layout::Nz;
  a.fractal_rows = b.fractal_cols = c.fractal_rows = c.fractal_cols = kFractalLines;
  a.fractal_cols = b.fractal_rows = line;
  if (left == Left::Vector) {
    a.layout = Layout::Nd;
    a.fractal_rows = a.fractal_cols = 1;
  }
  const bool k_aligned = architecture == Architecture::A2A3 && instruction.settings.as<ProductSettings>().k_aligned;
  const int64_t left_depth = round_up(k, k_aligned ? std::max<int64_t>(line, kFractalLines) : line);
  return {packed(c, m, n), packed(a, m, left_depth), packed(b, k, n), m, k};
}

Region whole(const TileOperand& tile, Access access) {
  return run_of(tile.space, access, tile.address, int64_t{tile.rows} * tile.cols * size_of(tile.type));
}

Region bias_row(const Instruction& instruction, const TileOperand& c) {
  return run_of(Space::Bias, Access::Read, instruction.tiles[3].address, c.cols * size_of(c.type));
}

// A vector takes as long as a matrix of 16 rows: every fractal of B passes through the cube once.
template <Left Kind, Start From>
Plan plan_product(const Instruction& instruction, Architecture architecture) {
  const auto [c, a, b, m, k] = product_of(instruction, architecture, Kind);
  Region result = whole(c, From == Start::Accumulator ? Access::Update : Access::Write);
  result.alignment = kFractalLines * kFractalLines * size_of(c.type);
  const int64_t products = (c.rows / kFractalLines) * (b.rows / b.fractal_rows) * (b.cols / kFractalLines);
  Plan plan{Pipe::Cube,
            {result, whole(a, Access::Read), whole(b, Access::Read)},
            CubeWork{a.type, products, 2 * m * k * b.valid_cols}};
  if (From == Start::Bias) plan.footprint.push_back(bias_row(instruction, c));
  return plan;
}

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

// A as plain rows.
void unpack_left(const CoreMemory& memory, const TileOperand& a, Floats& rows) {
  if (!has_fractals(a)) {
    rows.assign(static_cast<size_t>(kFractalLines * a.cols), 0);
    return widen(a.type, element(memory, a, 0, 0), std::span(rows).first(static_cast<size_t>(a.cols)));
  }
  rows.resize(static_cast<size_t>(a.rows) * static_cast<size_t>(a.cols));
  const int64_t width = a.fractal_cols;
  for (int64_t row = 0; row < a.rows; row += kFractalLines) {
    for (int64_t col = 0; col < a.cols; col += width) {
      const std::byte* from = element(memory, a, row, col);
      float* to = rows.data() + row * a.cols + col;
      if (width == kFractalLines) {
        simd::widen_fractal(a.type, from, to, a.cols);
      } else {
        for (int64_t line = 0; line < kFractalLines; ++line)
          widen(a.type, from + line * kBlockBytes, {to + line * a.cols, static_cast<size_t>(width)});
      }
    }
  }
}

// B as panels of 16 columns, each row by row.
void unpack_right(const CoreMemory& memory, const TileOperand& b, Floats& panels) {
  panels.resize(static_cast<size_t>(b.rows) * static_cast<size_t>(b.cols));
  constexpr int64_t kFractalsAtOnce = 8;
  alignas(64) std::array<std::byte, kFractalsAtOnce * kFractalBytes> by_rows{};
  const int64_t height = b.fractal_rows, size = size_of(b.type), step = b.cols * kBlockBytes;
  for (int64_t col = 0; col < b.cols; col += kFractalLines) {
    for (int64_t row = 0; row < b.rows; row += kFractalsAtOnce * height) {
      const int64_t rows = std::min(kFractalsAtOnce * height, b.rows - row);
      const std::byte* by_columns = element(memory, b, row, col);
      if (height == kFractalLines) {
        simd::transpose_fractals(by_columns, step, by_rows.data(), kFractalBytes, rows / height);
      } else {
        for (int64_t k = 0; k < rows; ++k) {
          const std::byte* first = by_columns + k / height * step + k % height * size;
          for (int64_t n = 0; n < kFractalLines; ++n)
            copy_bytes(first + n * kBlockBytes, by_rows.data() + (k * kFractalLines + n) * size, size);
        }
      }
      widen(b.type, by_rows.data(),
            {panels.data() + col * b.rows + row * kFractalLines, static_cast<size_t>(rows * kFractalLines)});
    }
  }
}

void multiply_reals(const CoreMemory& memory, const Product& product, bool accumulate, Rounding hf32) {
  // Behind a pointer, so that the loops do not look up the thread's storage again and again.
  thread_local const auto kScratch = std::make_unique<std::array<Floats, 2>>();
  auto& [rows, panels] = *kScratch;
  unpack_left(memory, product.a, rows);
  unpack_right(memory, product.b, panels);
  if (product.a.type == DType::F32 && hf32 != Rounding::Default) {
    shorten(rows, hf32, memory.architecture);
    shorten(panels, hf32, memory.architecture);
  }
  simd::multiply({.a = rows.data(),
                  .b = panels.data(),
                  .c = reinterpret_cast<float*>(element(memory, product.c, 0, 0)),
                  .m = product.c.rows,
                  .k = product.k,
                  .n = product.c.cols,
                  .a_pitch = product.a.cols,
                  .b_panel_rows = product.b.rows,
                  .accumulate = accumulate});
}

// The int32 accumulator saturates.
void multiply_integers(const CoreMemory& memory, const Product& product, bool accumulate) {
  using Limits = std::numeric_limits<int32_t>;
  const int64_t line = product.b.fractal_rows;
  for (int64_t row = 0; row < product.a.rows; ++row) {
    for (int64_t col = 0; col < product.c.cols; ++col) {
      auto* result = reinterpret_cast<int32_t*>(element(memory, product.c, row, col));
      int64_t sum = accumulate ? *result : 0;
      for (int64_t k = 0; k < product.k; k += line) {
        const auto* a = reinterpret_cast<const int8_t*>(element(memory, product.a, row, k));
        const auto* b = reinterpret_cast<const int8_t*>(element(memory, product.b, k, col));
        for (int64_t i = 0; i < std::min(line, product.k - k); ++i) sum += int64_t{a[i]} * b[i];
      }
      *result = static_cast<int32_t>(std::clamp<int64_t>(sum, Limits::min(), Limits::max()));
    }
  }
}

void start_from_bias(const CoreMemory& memory, const Region& bias, const TileOperand& c) {
  const int64_t size = size_of(c.type);
  for (int64_t col = 0; col < c.cols; col += kFractalLines) {
    for (int64_t row = 0; row < c.rows; ++row) {
      copy_bytes(memory.at(bias.space, bias.base + col * size), element(memory, c, row, col), kFractalLines * size);
    }
  }
}

template <Left Kind, Start From>
void multiply_values(const Instruction& instruction, const CoreMemory& memory) {
  const Product product = product_of(instruction, memory.architecture, Kind);
  if (From == Start::Bias) start_from_bias(memory, bias_row(instruction, product.c), product.c);
  if (product.c.type == DType::I32) return multiply_integers(memory, product, From != Start::Zero);
  multiply_reals(memory, product, From != Start::Zero, instruction.rounding);
}

template <Left Kind, Start From>
Definition define(std::string_view name) {
  return {name, plan_product<Kind, From>, multiply_values<Kind, From>};
}

}  // namespace

namespace ops {
const Definition tmatmul = define<Left::Matrix, Start::Zero>("TMATMUL");
const Definition tmatmul_acc = define<Left::Matrix, Start::Accumulator>("TMATMUL_ACC");
const Definition tmatmul_bias = define<Left::Matrix, Start::Bias>("TMATMUL_BIAS");
const Definition tgemv = define<Left::Vector, Start::Zero>("TGEMV");
const Definition tgemv_acc = define<Left::Vector, Start::Accumulator>("TGEMV_ACC");
const Definition tgemv_bias = define<Left::Vector, Start::Bias>("TGEMV_BIAS");
}  // namespace ops

}  // namespace ascsim::isa

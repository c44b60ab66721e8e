// The cube's one instruction.
#pragma once

#include "ascsim/machine/registers.hpp"

namespace ascsim::isa {

enum class SumStart : uint8_t { Zero, Accumulator, Bias };

// C = A x B, plus what `start` says. The cube expects the fractals of exactly m, k and n, without gaps: A as ZZ on
// A2/A3 and as NZ on A5, B as ZN, and C as NZ. With m = 1, A is one plain row.
struct CubeProduct {
  Address c;
  Address a;
  Address b;
  Address bias = {0, Space::Bias};
  int64_t m = 0;
  int64_t k = 0;
  int64_t n = 0;
  DType a_type = DType::F16;
  DType b_type = DType::F16;
  SumStart start = SumStart::Zero;
  UnitFlag unit_flag = UnitFlag::Off;
  bool aligns_k = false;        // A2/A3: the rows of a float A are padded to 16 elements, and not to 8
  bool keeps_fractals = false;  // even for m = 1
  bool is_scaled = false;       // an MX product, which finds its scales by scales_of()
};

constexpr bool is_8_bit_float(DType type) { return type == DType::F8E4M3 || type == DType::F8E5M2; }

constexpr bool is_float4(DType type) { return type == DType::F4E2M1 || type == DType::F4E1M2; }

constexpr bool cube_multiplies_scaled(DType a, DType b, DType sum) {
  return sum == DType::F32 && ((is_8_bit_float(a) && is_8_bit_float(b)) || (is_float4(a) && is_float4(b)));
}

// One MX scale serves so many elements along k. A fractal of scales has a pair of groups for each of 16 rows of A or
// columns of B, and the fractals of such a band follow each other.
inline constexpr int64_t kScaleGroup = 32, kScaleFractalBytes = 32;
inline constexpr int64_t kOperandBytesPerScaleByte = 16;

constexpr Address scales_of(const Address& operand) {
  return {operand.offset / kOperandBytesPerScaleByte,
          operand.space == Space::L0a ? Space::LeftScales : Space::RightScales};
}

// Whether the cube of that generation multiplies these, and adds them up in that type.
constexpr bool cube_multiplies(DType a, DType b, DType sum, Architecture architecture) {
  const bool on_a5 = architecture == Architecture::A5;
  if (sum == DType::I32) return a == b && (a == DType::I8 || (a == DType::I4 && !on_a5));
  if (sum != DType::F32) return false;
  if (is_8_bit_float(a)) return on_a5 && is_8_bit_float(b);
  return a == b && (a == DType::F16 || a == DType::BF16 || a == DType::F32 || (a == DType::HiF8 && on_a5));
}

namespace ops {
extern const DefinitionOf<CubeProduct> cube_product;
}  // namespace ops

}  // namespace ascsim::isa

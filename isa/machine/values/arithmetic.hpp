// What each elementwise instruction computes, on a row of lanes.
#pragma once

#include "isa/machine/values/lanes.hpp"

namespace ascsim::isa {

// clang-format off
enum class Arithmetic : uint8_t {
  Add, Subtract, Multiply, Divide, Max, Min,  // as in Binary
  And, Or, Xor, Not, ShiftLeft, ShiftRight, RoundingShiftRight,
  Remainder,  // with the divisor's sign
  Fmod,       // with the dividend's sign
  Power, Abs, Negate, Relu, LeakyRelu, AddRelu, SubtractRelu, Exp, Log, Sqrt, Rsqrt, Reciprocal,
  AddProduct,       // a * b + dst
  ScaleAndAdd,      // a * dst + b
  ScaleAndAddRelu,
};
// clang-format on

constexpr bool is_bitwise(Arithmetic operation) { return operation >= Arithmetic::And && operation <= Arithmetic::Not; }
constexpr bool reads_destination(Arithmetic operation) { return operation >= Arithmetic::AddProduct; }

struct Formula {
  Arithmetic operation;
  DType type;
  Architecture architecture;
  bool precise = false;
  bool fused = false;  // a product is added without being rounded
};

// The result replaces `a`.
void evaluate(const Formula& formula, std::span<float> a, const float* b, const float* dst);
void evaluate(const Formula& formula, std::span<int64_t> a, const int64_t* b, const int64_t* dst);

}  // namespace ascsim::isa

#include "isa/machine/values/arithmetic.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace ascsim::isa {
namespace {

using simd::Function;

// The chips subtract a rounded multiple of the divisor, which loses accuracy as the quotient grows. Only A5's precise
// routine is exact.
void real_remainder(const Formula& formula, std::span<float> a, const float* b) {
  const bool floors = formula.operation == Arithmetic::Remainder;
  if (formula.precise && formula.architecture == Architecture::A5 && formula.type == DType::F32) {
    for (size_t i = 0; i < a.size(); ++i) a[i] = std::fmod(a[i], b[i]);
  } else {
    std::vector<float> multiple(a.size());
    apply(Binary::Divide, a.data(), b, multiple);
    simd::map(floors ? Function::Floor : Function::Truncate, multiple);
    apply(Binary::Multiply, multiple.data(), b, multiple);
    apply(Binary::Subtract, a.data(), multiple.data(), a);
  }
  if (!floors) return;
  for (size_t i = 0; i < a.size(); ++i) {
    if (a[i] != 0 && (a[i] < 0) != (b[i] < 0)) a[i] += b[i];
  }
}

void add_product(const Formula& formula, std::span<float> values, const float* factors, const float* addends) {
  if (formula.fused) return simd::multiply_add(values, factors, addends);
  apply(Binary::Multiply, values.data(), factors, values);
  round_lanes(formula.type, values);
  apply(Binary::Add, values.data(), addends, values);
}

int64_t integer_quotient(DType type, int64_t a, int64_t b) {
  if (b == 0) return size_of(type) == 8 ? 0 : -1;
  if (type == DType::U64) return static_cast<int64_t>(static_cast<uint64_t>(a) / static_cast<uint64_t>(b));
  return b == -1 ? static_cast<int64_t>(0 - static_cast<uint64_t>(a)) : a / b;
}

int64_t integer_remainder(const Formula& formula, int64_t a, int64_t b) {
  if (b == 0) return 0;
  if (formula.type == DType::U64) return static_cast<int64_t>(static_cast<uint64_t>(a) % static_cast<uint64_t>(b));
  const int64_t rest = b == -1 ? 0 : a % b;
  // A5's routine for 64 bits keeps the dividend's sign even in TREM.
  const bool floors = formula.operation == Arithmetic::Remainder && formula.type != DType::I64;
  return floors && rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

int64_t integer_power(int64_t base, int64_t exponent) {
  if (exponent < 0 && base != 1 && base != -1) return 0;
  uint64_t product = 1;
  auto square = static_cast<uint64_t>(base);
  for (auto bits = static_cast<uint64_t>(exponent); bits != 0; bits /= 2, square *= square) {
    if (bits % 2 == 1) product *= square;
  }
  return static_cast<int64_t>(product);
}

// Narrow elements are shifted out by a large count. For 64 bits only the count's low six bits matter.
uint64_t shift_count(DType type, int64_t count) {
  const auto places = static_cast<uint64_t>(count);
  return size_of(type) == 8 ? places % 64 : std::min<uint64_t>(places, 63);
}

int64_t integer_result(const Formula& formula, int64_t a, int64_t b) {
  const auto x = static_cast<uint64_t>(a), y = static_cast<uint64_t>(b);  // unsigned, so that overflow wraps
  const bool is_unsigned = !is_signed(formula.type), less = is_unsigned ? x < y : a < b;
  switch (formula.operation) {
    case Arithmetic::Add: return static_cast<int64_t>(x + y);
    case Arithmetic::Subtract: return static_cast<int64_t>(x - y);
    case Arithmetic::Multiply: return static_cast<int64_t>(x * y);
    case Arithmetic::Divide: return integer_quotient(formula.type, a, b);
    case Arithmetic::Max: return less ? b : a;
    case Arithmetic::Min: return less ? a : b;
    case Arithmetic::And: return a & b;
    case Arithmetic::Or: return a | b;
    case Arithmetic::Xor: return a ^ b;
    case Arithmetic::Not: return ~a;
    case Arithmetic::ShiftLeft: return static_cast<int64_t>(x << shift_count(formula.type, b));
    case Arithmetic::ShiftRight:
      return is_unsigned ? static_cast<int64_t>(x >> shift_count(formula.type, b)) : a >> shift_count(formula.type, b);
    case Arithmetic::RoundingShiftRight: return b <= 0 ? a : ((a >> shift_count(formula.type, b - 1)) + 1) >> 1;
    case Arithmetic::Remainder:
    case Arithmetic::Fmod: return integer_remainder(formula, a, b);
    case Arithmetic::Power: return integer_power(a, b);
    case Arithmetic::Abs: return a < 0 ? static_cast<int64_t>(0 - x) : a;
    case Arithmetic::Negate: return static_cast<int64_t>(0 - x);
    case Arithmetic::Relu: return std::max<int64_t>(a, 0);
    case Arithmetic::AddRelu: return std::max<int64_t>(static_cast<int64_t>(x + y), 0);
    case Arithmetic::SubtractRelu: return std::max<int64_t>(static_cast<int64_t>(x - y), 0);
    default: throw std::logic_error("an operation on reals was given integers");
  }
}

}  // namespace

void evaluate(const Formula& formula, std::span<float> a, const float* b, const float* dst) {
  if (formula.operation <= Arithmetic::Min) return apply(static_cast<Binary>(formula.operation), a.data(), b, a);
  switch (formula.operation) {
    case Arithmetic::Remainder:
    case Arithmetic::Fmod: return real_remainder(formula, a, b);
    case Arithmetic::Power:
      for (size_t i = 0; i < a.size(); ++i) a[i] = std::pow(a[i], b[i]);
      return;
    case Arithmetic::Abs: return simd::map(Function::Abs, a);
    case Arithmetic::Negate: return simd::map(Function::Negate, a);
    case Arithmetic::Relu: return simd::map(Function::Relu, a);
    case Arithmetic::LeakyRelu: return simd::map(Function::LeakyRelu, a, b);
    case Arithmetic::AddRelu:
    case Arithmetic::SubtractRelu:
      apply(formula.operation == Arithmetic::AddRelu ? Binary::Add : Binary::Subtract, a.data(), b, a);
      return simd::map(Function::Relu, a);
    case Arithmetic::Exp: return simd::exp(a);
    case Arithmetic::Log: return simd::map(Function::Log, a);
    case Arithmetic::Sqrt: return simd::map(Function::Sqrt, a);
    case Arithmetic::Rsqrt:
      simd::map(Function::Sqrt, a);
      round_lanes(formula.type, a);
      return simd::map(Function::Reciprocal, a);
    case Arithmetic::Reciprocal: return simd::map(Function::Reciprocal, a);
    case Arithmetic::AddProduct: return add_product(formula, a, b, dst);
    case Arithmetic::ScaleAndAdd: return add_product(formula, a, dst, b);
    case Arithmetic::ScaleAndAddRelu: add_product(formula, a, dst, b); return simd::map(Function::Relu, a);
    default: throw std::logic_error("an operation on integers was given reals");
  }
}

void evaluate(const Formula& formula, std::span<int64_t> a, const int64_t* b, const int64_t* /*dst*/) {
  for (size_t i = 0; i < a.size(); ++i) a[i] = integer_result(formula, a[i], b[i]);
}

}  // namespace ascsim::isa

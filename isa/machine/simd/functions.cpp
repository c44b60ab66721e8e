#include <cmath>

#include "isa/machine/simd/simd.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "isa/machine/simd/functions.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include <hwy/contrib/math/math-inl.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace ascsim::isa::simd::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Highway's Log is defined for positive finite numbers only.
template <typename D>
HWY_INLINE hn::Vec<D> logarithm(D d, hn::Vec<D> x) {
  const auto edge = hn::IfThenElse(hn::Eq(x, hn::Zero(d)), hn::Set(d, -INFINITY), hn::Sqrt(x));
  const auto ordinary = hn::And(hn::Gt(x, hn::Zero(d)), hn::IsFinite(x));
  return hn::IfThenElse(ordinary, hn::Log(d, x), edge);
}

template <typename D>
HWY_INLINE size_t map_from(D d, size_t i, Function function, float* values, const float* factors, size_t count) {
  for (; i + hn::Lanes(d) <= count; i += hn::Lanes(d)) {
    auto x = hn::LoadU(d, values + i);
    switch (function) {
      case Function::Abs: x = hn::Abs(x); break;
      case Function::Negate: x = hn::Neg(x); break;
      case Function::Relu: x = hn::IfThenZeroElse(hn::Le(x, hn::Zero(d)), x); break;
      case Function::LeakyRelu:
        x = hn::IfThenElse(hn::Gt(x, hn::Zero(d)), x, hn::Mul(x, hn::LoadU(d, factors + i)));
        break;
      case Function::Sqrt: x = hn::Sqrt(x); break;
      case Function::Reciprocal: x = hn::Div(hn::Set(d, 1.0F), x); break;
      case Function::Log: x = logarithm(d, x); break;
      // On older processors Highway rounds through integers, which loses the sign of a zero.
      case Function::Floor: x = hn::CopySign(hn::Floor(x), x); break;
      case Function::Truncate: x = hn::CopySign(hn::Trunc(x), x); break;
    }
    hn::StoreU(x, d, values + i);
  }
  return i;
}

void apply_function(Function function, float* values, const float* factors, size_t count) {
  const size_t done = map_from(hn::ScalableTag<float>(), 0, function, values, factors, count);
  map_from(hn::CappedTag<float, 1>(), done, function, values, factors, count);
}

// Without the hardware's help Highway would round twice, and the result would depend on the host.
void apply_multiply_add(float* values, const float* factors, const float* addends, size_t count) {
  size_t i = 0;
#if HWY_NATIVE_FMA
  const hn::ScalableTag<float> d;
  for (; i + hn::Lanes(d) <= count; i += hn::Lanes(d)) {
    hn::StoreU(hn::MulAdd(hn::LoadU(d, values + i), hn::LoadU(d, factors + i), hn::LoadU(d, addends + i)), d,
               values + i);
  }
#endif
  for (; i < count; ++i) values[i] = std::fma(values[i], factors[i], addends[i]);
}

}  // namespace ascsim::isa::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascsim::isa::simd {

HWY_EXPORT(apply_function);
HWY_EXPORT(apply_multiply_add);

void map(Function function, std::span<float> values, const float* slopes) {
  HWY_DYNAMIC_DISPATCH(apply_function)(function, values.data(), slopes, values.size());
}

void multiply_add(std::span<float> values, const float* factors, const float* addends) {
  HWY_DYNAMIC_DISPATCH(apply_multiply_add)(values.data(), factors, addends, values.size());
}

}  // namespace ascsim::isa::simd
#endif

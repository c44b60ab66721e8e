#include "isa/machine/simd/simd.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "isa/machine/simd/arithmetic.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include <hwy/contrib/math/math-inl.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace ascsim::isa::simd::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::ScalableTag<float>;
using Single = hn::CappedTag<float, 1>;

template <Binary Operation, typename V>
HWY_INLINE V combine(V a, V b) {
  if constexpr (Operation == Binary::Add) return hn::Add(a, b);
  if constexpr (Operation == Binary::Subtract) return hn::Sub(a, b);
  if constexpr (Operation == Binary::Multiply) return hn::Mul(a, b);
  if constexpr (Operation == Binary::Divide) return hn::Div(a, b);
  const V extreme = Operation == Binary::Max ? hn::Max(a, b) : hn::Min(a, b);
  return hn::IfThenElse(hn::Or(hn::IsNaN(a), hn::IsNaN(b)), hn::Add(a, b), extreme);
}

// With `b` null, the operands are the even and the odd elements of `a`.
template <Binary Operation, typename D>
HWY_INLINE size_t combine_from(D d, size_t i, const float* a, const float* b, float* out, size_t count) {
  const size_t lanes = hn::Lanes(d);
  for (; i + lanes <= count; i += lanes) {
    hn::Vec<D> left;
    hn::Vec<D> right;
    if (b == nullptr) {
      hn::LoadInterleaved2(d, a + 2 * i, left, right);
    } else {
      left = hn::LoadU(d, a + i);
      right = hn::LoadU(d, b + i);
    }
    hn::StoreU(combine<Operation>(left, right), d, out + i);
  }
  return i;
}

template <Binary Operation>
HWY_INLINE void combine_all(const float* a, const float* b, float* out, size_t count) {
  combine_from<Operation>(Single(), combine_from<Operation>(Floats(), 0, a, b, out, count), a, b, out, count);
}

void apply_binary(Binary operation, const float* a, const float* b, float* out, size_t count) {
  switch (operation) {
    case Binary::Add: return combine_all<Binary::Add>(a, b, out, count);
    case Binary::Subtract: return combine_all<Binary::Subtract>(a, b, out, count);
    case Binary::Multiply: return combine_all<Binary::Multiply>(a, b, out, count);
    case Binary::Divide: return combine_all<Binary::Divide>(a, b, out, count);
    case Binary::Max: return combine_all<Binary::Max>(a, b, out, count);
    case Binary::Min: return combine_all<Binary::Min>(a, b, out, count);
  }
}

// Highway's Exp is defined up to 104 only, and not for NaN. Beyond these limits the result is 0 or infinite anyway.
template <typename D>
HWY_INLINE size_t exp_from(D d, size_t i, float* values, size_t count) {
  const size_t lanes = hn::Lanes(d);
  for (; i + lanes <= count; i += lanes) {
    const auto x = hn::LoadU(d, values + i);
    const auto vanishes = hn::Lt(x, hn::Set(d, -104.0F));
    const auto result = hn::Exp(d, hn::Min(hn::IfThenZeroElse(vanishes, x), hn::Set(d, 100.0F)));
    hn::StoreU(hn::IfThenElse(hn::IsNaN(x), x, hn::IfThenZeroElse(vanishes, result)), d, values + i);
  }
  return i;
}

void apply_exp(float* values, size_t count) { exp_from(Single(), exp_from(Floats(), 0, values, count), values, count); }

}  // namespace ascsim::isa::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascsim::isa::simd {

HWY_EXPORT(apply_binary);
HWY_EXPORT(apply_exp);

void apply(Binary operation, const float* a, const float* b, std::span<float> out) {
  HWY_DYNAMIC_DISPATCH(apply_binary)(operation, a, b, out.data(), out.size());
}

void fold_pairs(Binary operation, const float* in, std::span<float> out) {
  HWY_DYNAMIC_DISPATCH(apply_binary)(operation, in, nullptr, out.data(), out.size());
}

void exp(std::span<float> values) { HWY_DYNAMIC_DISPATCH(apply_exp)(values.data(), values.size()); }

}  // namespace ascsim::isa::simd
#endif

// The cube's matrix product.
#pragma once

#include "ascsim/call.hpp"

namespace ascsim::isa {

namespace ops {
extern const Definition tmatmul, tmatmul_acc, tmatmul_bias, tgemv, tgemv_acc, tgemv_bias;
}  // namespace ops

struct ProductSettings {
  bool k_aligned = false;
};

template <typename A, typename B, typename C>
concept CubeTypes =
    (OneOf<A, int8_t> && OneOf<B, int8_t> && OneOf<C, int32_t>) || (Real<A> && OneOf<B, A> && OneOf<C, float>) ||
    (kTargetIsA5 && OneOf<C, float> &&
     ((OneOf<A, float8_e4m3_t, float8_e5m2_t> && OneOf<B, float8_e4m3_t, float8_e5m2_t>) ||
      (OneOf<A, hifloat8_t> && OneOf<B, hifloat8_t>)));

template <typename C, typename A, typename B, typename... Bias>
pto::RecordEvent multiply(const Definition& definition, const Call& call, pto::AccPhase phase, const C& c, const A& a,
                          const B& b, const Bias&... bias) {
  static_assert(C::Loc == pto::TileType::Acc && A::Loc == pto::TileType::Left && B::Loc == pto::TileType::Right,
                "a matrix product takes an Acc, a Left and a Right tile");
  static_assert(CubeTypes<typename A::DType, typename B::DType, typename C::DType>,
                "the cube multiplies half, bfloat16_t, float or (A5) 8-bit floats into float, and int8_t into int32_t");
  static_assert(SameElements<C, Bias...> && ((Bias::Loc == pto::TileType::Bias && Bias::Rows == 1) && ...),
                "the bias is a Bias tile of one row, with the accumulator's element type");
  return issue(definition,
               {.tiles = {operand(c), operand(a), operand(b), operand(bias)...},
                .unit_flag = static_cast<UnitFlag>(phase),
                .rounding = core_registers.cube.hf32,
                .settings = Settings::of(ProductSettings{a.GetKAligned() || b.GetKAligned()})},
               call);
}

}  // namespace ascsim::isa

namespace pto {

// Defines a product with and without a leading AccPhase.
#define ASCSIM_PRODUCT(NAME, definition, TYPES, PARAMETERS, ...)                                   \
  template <ASCSIM_LIST TYPES>                                                                     \
  RecordEvent NAME(ASCSIM_LIST PARAMETERS, ASCSIM_EVENTS) {                                        \
    return multiply(ascsim_isa::ops::definition, ASCSIM_CALL, AccPhase::Unspecified, __VA_ARGS__); \
  }                                                                                                \
  template <AccPhase Phase, ASCSIM_LIST TYPES>                                                     \
  RecordEvent NAME(ASCSIM_LIST PARAMETERS, ASCSIM_EVENTS) {                                        \
    return multiply(ascsim_isa::ops::definition, ASCSIM_CALL, Phase, __VA_ARGS__);                 \
  }
#define ASCSIM_LIST(...) __VA_ARGS__

// The cube accumulates in place, so the unnamed operand only restates the first.
// clang-format off
ASCSIM_PRODUCT(TMATMUL, tmatmul, (class C, class A, class B), (C& c, A& a, B& b), c, a, b)
ASCSIM_PRODUCT(TMATMUL_ACC, tmatmul_acc, (class C, class A, class B), (C& c, A& a, B& b), c, a, b)
ASCSIM_PRODUCT(TMATMUL_ACC, tmatmul_acc, (class C, class A, ascsim_isa::AnyTile B), (C& c, C&, A& a, B& b), c, a, b)
ASCSIM_PRODUCT(TMATMUL_BIAS, tmatmul_bias, (class C, class A, class B, class D), (C& c, A& a, B& b, D& d), c, a, b, d)
ASCSIM_PRODUCT(TGEMV, tgemv, (class C, class A, class B), (C& c, A& a, B& b), c, a, b)
ASCSIM_PRODUCT(TGEMV_ACC, tgemv_acc, (class C, class A, class B), (C& c, C&, A& a, B& b), c, a, b)
ASCSIM_PRODUCT(TGEMV_BIAS, tgemv_bias, (class C, class A, class B, class D), (C& c, A& a, B& b, D& d), c, a, b, d)
// clang-format on

#undef ASCSIM_LIST
#undef ASCSIM_PRODUCT

}  // namespace pto

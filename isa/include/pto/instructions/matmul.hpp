// The cube's matrix product.
#pragma once

#include "ascsim/call.hpp"
#include "ascsim/machine/product.hpp"

namespace ascsim::isa {

struct TileProduct {
  TileOperand c;
  TileOperand a;
  TileOperand b;
  TileOperand bias = {};
  UnitFlag unit_flag = UnitFlag::Off;
  bool k_aligned = false;
};

constexpr void check_product_tiles(Rules& rules, const TileProduct& call) {
  const auto& [c, a, b, bias, unit_flag, k_aligned] = call;
  rules.require(a.space == Space::L0a, "needs a Left tile", a);
  rules.require(b.space == Space::L0b, "needs a Right tile", b);
  rules.require(c.space == Space::L0c, "writes an Acc tile", c);
  rules.require_elements(a);
  rules.require(bias.is_absent() || (bias.space == Space::Bias && bias.rows == 1), "needs a Bias tile of one row",
                bias);
  rules.require_same_elements(c, bias);
  if (!rules.on_a5()) return;
  rules.require(a.layout == Layout::Nz, "on A5 needs the layout of TileLeft, which is NZ there", a);
  rules.require(b.layout == Layout::Zn, "on A5 needs the layout of TileRight", b);
  rules.require(c.layout == Layout::Nz, "on A5 needs the layout of TileAcc", c);
}

constexpr void check(Rules& rules, const TileProduct& call) {
  const TileOperand &c = call.c, &a = call.a, &b = call.b;
  check_product_tiles(rules, call);
  rules.require_elements(b, {is_8_bit_float(a.type) ? types::kFloat8 : types::set_of(a.type)});
  rules.require(cube_multiplies(a.type, b.type, c.type, rules.architecture),
                "adds up int8_t as int32_t, and all else as float", c);
}

namespace types {
inline constexpr Set kMultiplied = kReals | kBF16 | kOf<int8_t>;
inline constexpr Set kMultipliedOnA5 = kMultiplied | kFloat8 | set_of(DType::HiF8);
}  // namespace types

ASCSIM_INSTRUCTION(TileProduct, tmatmul, "TMATMUL", kMultiplied, kMultipliedOnA5)
ASCSIM_INSTRUCTION(TileProduct, tmatmul_acc, "TMATMUL_ACC", kMultiplied, kMultipliedOnA5)
ASCSIM_INSTRUCTION(TileProduct, tmatmul_bias, "TMATMUL_BIAS", kMultiplied, kMultipliedOnA5)
ASCSIM_INSTRUCTION(TileProduct, tgemv, "TGEMV", kMultiplied, kMultipliedOnA5)
ASCSIM_INSTRUCTION(TileProduct, tgemv_acc, "TGEMV_ACC", kMultiplied, kMultipliedOnA5)
ASCSIM_INSTRUCTION(TileProduct, tgemv_bias, "TGEMV_BIAS", kMultiplied, kMultipliedOnA5)

template <const Signature& Row, typename C, typename A, typename B, typename... Bias>
pto::RecordEvent issue_product(DefinitionOf<TileProduct> definition, const Call& call, pto::AccPhase phase, const C& c,
                               const A& a, const B& b, const Bias&... bias) {
  ASCSIM_ENFORCE(Row,
                 TileProduct{static_operand<C>(), static_operand<A>(), static_operand<B>(), static_operand<Bias>()...});
  TileProduct product{operand(c), operand(a), operand(b), operand(bias)...};
  product.unit_flag = static_cast<UnitFlag>(phase);
  product.k_aligned = a.GetKAligned() || b.GetKAligned();
  return issue(definition, product, call);
}

}  // namespace ascsim::isa

namespace pto {

// Defines a product with and without a leading AccPhase.
#define ASCSIM_PRODUCT(NAME, id, TYPES, PARAMETERS, ...)                                                  \
  template <AccPhase Phase, ASCSIM_LIST TYPES>                                                            \
  RecordEvent NAME(ASCSIM_LIST PARAMETERS, ASCSIM_EVENTS) {                                               \
    return ascsim_isa::issue_product<ascsim_isa::signatures::id>(ascsim_isa::ops::id, ASCSIM_CALL, Phase, \
                                                                 __VA_ARGS__);                            \
  }                                                                                                       \
  template <ASCSIM_LIST TYPES>                                                                            \
  RecordEvent NAME(ASCSIM_LIST PARAMETERS, ASCSIM_EVENTS) {                                               \
    return ascsim_isa::issue_product<ascsim_isa::signatures::id>(ascsim_isa::ops::id, ASCSIM_CALL,        \
                                                                 AccPhase::Unspecified, __VA_ARGS__);     \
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

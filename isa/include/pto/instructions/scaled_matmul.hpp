// The 950's MX products.
#pragma once

#include "pto/instructions/address.hpp"
#include "pto/instructions/matmul.hpp"

namespace ascsim::isa {

// The cube does not look at the scale tiles. They are here to be compared with where it does look.
struct ScaledProduct {
  TileOperand c;
  TileOperand a;
  TileOperand a_scales;
  TileOperand b;
  TileOperand b_scales;
  TileOperand bias = {};
  UnitFlag unit_flag = UnitFlag::Off;
  bool accumulates = false;

  constexpr TileProduct plain() const { return {c, a, b, bias, unit_flag}; }
};

constexpr void check(Rules& rules, const ScaledProduct& call) {
  check_product_tiles(rules, call.plain());
  rules.require(cube_multiplies_scaled(call.a.type, call.b.type, call.c.type),
                "multiplies two 8-bit floats or two 4-bit floats, and adds them up as float", call.b);
  rules.require(call.a.cols % (2 * kScaleGroup) == 0, "needs a Left tile whose columns are a multiple of 64", call.a);
  rules.require(call.a_scales.space == Space::LeftScales, "needs a ScaleLeft tile", call.a_scales);
  rules.require(call.b_scales.space == Space::RightScales, "needs a ScaleRight tile", call.b_scales);
}

ASCSIM_INSTRUCTION(ScaledProduct, tmatmul_mx, "TMATMUL_MX", 0, kFloat8 | kFloat4)
ASCSIM_INSTRUCTION(ScaledProduct, tgemv_mx, "TGEMV_MX", 0, kFloat8 | kFloat4)

template <const Signature& Row, typename... Tiles>
pto::RecordEvent issue_scaled(DefinitionOf<ScaledProduct> definition, const Call& call, pto::AccPhase phase,
                              bool accumulates, const Tiles&... tiles) {
  ASCSIM_ENFORCE(Row, ScaledProduct{static_operand<Tiles>()...});
  ScaledProduct product{operand(tiles)...};
  product.unit_flag = static_cast<UnitFlag>(phase);
  product.accumulates = accumulates;
  return issue(definition, product, call);
}

template <typename T>
concept LeftTile = T::Loc == pto::TileType::Left;

}  // namespace ascsim::isa

namespace pto {

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ASCSIM_LIST(...) __VA_ARGS__
#define ASCSIM_SCALED_FORM(NAME, id, TYPES, PARAMETERS, ...)                                                           \
  template <AccPhase Phase, class C, ascsim_isa::LeftTile A, class AScales, class B, class BScales ASCSIM_LIST TYPES>  \
  RecordEvent NAME(ASCSIM_LIST PARAMETERS, ASCSIM_EVENTS) {                                                            \
    return ascsim_isa::issue_scaled<ascsim_isa::signatures::id>(ascsim_isa::ops::id, ASCSIM_CALL, Phase, __VA_ARGS__); \
  }                                                                                                                    \
  template <class C, ascsim_isa::LeftTile A, class AScales, class B, class BScales ASCSIM_LIST TYPES>                  \
  RecordEvent NAME(ASCSIM_LIST PARAMETERS, ASCSIM_EVENTS) {                                                            \
    return ascsim_isa::issue_scaled<ascsim_isa::signatures::id>(ascsim_isa::ops::id, ASCSIM_CALL,                      \
                                                                AccPhase::Unspecified, __VA_ARGS__);                   \
  }
// From zero, from the accumulator, and from a bias.
// clang-format off
#define ASCSIM_SCALED(NAME, id)                                                                                 \
  ASCSIM_SCALED_FORM(NAME, id, (), (C& c, A& a, AScales& sa, B& b, BScales& sb), false, c, a, sa, b, sb)        \
  ASCSIM_SCALED_FORM(NAME, id, (), (C& c, C&, A& a, AScales& sa, B& b, BScales& sb), true, c, a, sa, b, sb)     \
  ASCSIM_SCALED_FORM(NAME, id, (, ascsim_isa::AnyTile D), (C& c, A& a, AScales& sa, B& b, BScales& sb, D& bias), \
                     false, c, a, sa, b, sb, bias)
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)
ASCSIM_SCALED(TMATMUL_MX, tmatmul_mx)
ASCSIM_SCALED(TGEMV_MX, tgemv_mx)
#undef ASCSIM_SCALED
#undef ASCSIM_SCALED_FORM
#undef ASCSIM_LIST

// Where a product looks for the scales of the operand at that address.
template <typename T>
uint64_t GetScaleAddr(T* operand) {
  return reinterpret_cast<uintptr_t>(operand) / ascsim_isa::kOperandBytesPerScaleByte;
}

template <ascsim_isa::AnyTile Scales, ascsim_isa::AnyTile Operand>
RecordEvent TGET_SCALE_ADDR(Scales& scales, Operand& operand, ASCSIM_EVENTS) {
  wait_for_events(ASCSIM_CALL);
  // A stand-in is divided when the operand gets its place.
  ascsim_isa::aim(scales,
                  ascsim_isa::kIsAutoMode ? reinterpret_cast<uintptr_t>(operand.data()) : GetScaleAddr(operand.data()));
  return {site};
}

}  // namespace pto

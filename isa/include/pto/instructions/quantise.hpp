// Between reals and scaled integers, in UB.
#pragma once

#include "ascsim/call.hpp"
#include "pto/common/pto_tile.hpp"

namespace pto {

enum class QuantScaleAlg { OCP, NV };
enum class MxQuantAlg { OcpMxFp8E4M3, NvMxFp8E4M3, OcpMxFp4E2M1, NvMxFp4E2M1, Hif4 };
enum class VecStoreMode { ND, NZ };

}  // namespace pto

namespace ascsim::isa {

namespace ops {
extern const Definition tquant, tdequant, tadddeqrelu, taddreluconv, tsubreluconv;
}  // namespace ops

// The tiles are dst, src, scale, tmp and offset.
template <auto Kind, typename Dst, typename Src, typename Factors>
pto::RecordEvent quantise(const Call& call, const Dst& dst, const Src& src, const Factors& scale,
                          const TileOperand& tmp, const Factors* offset) {
  constexpr bool kShifted = Kind == pto::QuantType::INT8_ASYM;
  static_assert(kShifted || Kind == pto::QuantType::INT8_SYM, "ascsim does not support the MX forms of TQUANT");
  static_assert(PlainVectors<Dst, Src> && UnboxedVector<Factors>, "TQUANT takes row-major Vec tiles");
  static_assert(types::holds<Src>(types::kF32) && SameElements<Src, Factors>, "TQUANT quantises float");
  static_assert(types::holds<Dst>(kShifted ? types::kOf<uint8_t> : types::kOf<int8_t>),
                "TQUANT writes int8_t for INT8_SYM and uint8_t for INT8_ASYM");
  const TileOperand shift = kShifted && offset != nullptr ? operand(*offset) : TileOperand{};
  return issue(ops::tquant, {.tiles = {operand(dst), operand(src), operand(scale), tmp, shift}}, call);
}

}  // namespace ascsim::isa

namespace pto {

template <auto Kind, typename Dst, typename Src, ascsim_isa::AnyTile Factors>
RecordEvent TQUANT(Dst& dst, Src& src, Factors& scale, Factors* offset = nullptr, ASCSIM_EVENTS) {
  static_assert(ascsim_isa::kTargetIsA5 || sizeof(Dst) == 0, "on A2/A3 TQUANT needs a tmp tile");
  return ascsim_isa::quantise<Kind>(ASCSIM_CALL, dst, src, scale, {}, offset);
}

template <auto Kind, typename Dst, typename Src, ascsim_isa::AnyTile Factors, ascsim_isa::AnyTile Tmp>
RecordEvent TQUANT(Dst& dst, Src& src, Factors& scale, Tmp& tmp, Factors* offset = nullptr, ASCSIM_EVENTS) {
  return ascsim_isa::quantise<Kind>(ASCSIM_CALL, dst, src, scale, ascsim_isa::operand(tmp), offset);
}

// The MX forms, which take their exponents, maxima and scales by pointer, in each order of template arguments.
template <auto Kind, typename Dst, typename Src, typename Exp, typename Max, typename Scale,
          auto Algorithm = QuantScaleAlg::OCP>
RecordEvent TQUANT(Dst&, Src&, Exp*, Max*, Scale*, const auto&...) {
  static_assert(sizeof(Dst) == 0, "ascsim does not support the MX forms of TQUANT");
  return {};
}

template <auto First, auto Second, auto Third = false, typename Dst, typename Src, typename Exp, typename Max,
          typename Scale>
RecordEvent TQUANT(Dst&, Src&, Exp*, Max*, Scale*, const auto&...) {
  static_assert(sizeof(Dst) == 0, "ascsim does not support the MX forms of TQUANT");
  return {};
}

template <typename Dst, typename Src, typename Factors>
RecordEvent TDEQUANT(Dst& dst, Src& src, Factors& scale, Factors& offset, ASCSIM_EVENTS) {
  using namespace ascsim_isa;
  static_assert(PlainVectors<Dst, Src> && UnboxedVector<Factors>, "TDEQUANT takes row-major Vec tiles");
  static_assert(
      types::holds<Src>(types::kOf<int8_t, int16_t>) && types::holds<Dst>(types::kF32) && SameElements<Dst, Factors>,
      "TDEQUANT turns int8_t or int16_t into float, with float scales and offsets");
  return issue(ops::tdequant, {.tiles = {operand(dst), operand(src), operand(scale), {}, operand(offset)}},
               ASCSIM_CALL);
}

template <typename Dst, typename A, typename B, typename Tmp>
RecordEvent TADDDEQRELU(Dst& dst, A& a, B& b, float scale, Tmp& tmp, ASCSIM_EVENTS) {
  using namespace ascsim_isa;
  static_assert(types::holds<A>(types::kOf<int32_t>) && SameElements<A, B> && types::holds<Dst>(types::kF16),
                "TADDDEQRELU turns int32_t into half");
  static_assert(kTargetIsA5 || SameElements<A, Tmp>, "the tmp of TADDDEQRELU must hold int32_t");
  static_assert(PlainVectors<Dst, A, B>, "this instruction takes row-major Vec tiles");
  return issue(ops::tadddeqrelu,
               {.tiles = {operand(dst), operand(a), operand(b), operand(tmp)}, .scalar_bits = bits_of(scale)},
               ASCSIM_CALL);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ASCSIM_NARROWING_FORM(NAME, op)                                                                               \
  template <typename Dst, typename A, typename B>                                                                     \
  RecordEvent NAME(Dst& dst, A& a, B& b, ASCSIM_EVENTS) {                                                             \
    using namespace ascsim_isa;                                                                                       \
    static_assert(PlainVectors<Dst, A, B>, "this instruction takes row-major Vec tiles");                             \
    static_assert(SameElements<A, B> && (OneOf<typename A::DType, float> ? OneOf<typename Dst::DType, half>           \
                                                                         : OneOf<typename A::DType, half, int16_t> && \
                                                                               OneOf<typename Dst::DType, int8_t>),   \
                  #NAME " narrows float to half, or half or int16_t to int8_t");                                      \
    return issue(ops::op, {.tiles = {operand(dst), operand(a), operand(b)}}, ASCSIM_CALL);                            \
  }
// NOLINTEND(bugprone-macro-parentheses)

ASCSIM_NARROWING_FORM(TADDRELUCONV, taddreluconv)
ASCSIM_NARROWING_FORM(TSUBRELUCONV, tsubreluconv)
#undef ASCSIM_NARROWING_FORM

}  // namespace pto

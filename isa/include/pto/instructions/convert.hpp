// TCVT, a change of element type, and the sums and differences that end in one.
#pragma once

#include "ascsim/call.hpp"

namespace ascsim::isa {

struct TileConversion {
  TileOperand dst;
  TileOperand src;
  TileOperand tmp = {};
  Rounding rounding = Rounding::Default;
  Saturation saturation = Saturation::Default;
  bool sets_control = true;  // otherwise, on A2/A3, the control register says whether integers clamp
};

// The types into which each generation converts `from`.
constexpr Elements conversions_of(DType from) {
  using namespace types;
  const auto sets = [](Set both, Set a5, Set a2a3 = 0) { return Elements{both | a2a3, both | a5}; };
  switch (from) {
    case DType::F32: return sets(kReals | kBF16 | kOf<int16_t, int32_t, int64_t>, kFloat8 | set_of(DType::HiF8));
    case DType::F16: return sets(kF32 | kInt8 | kOf<int16_t, int32_t>, set_of(DType::HiF8), set_of(DType::I4));
    case DType::BF16: return sets(kF32 | kOf<int32_t>, kF16 | kFloat4);
    case DType::I4: return sets(0, 0, kF16);
    case DType::I8: return sets(kF16, kOf<int16_t, int32_t>);
    case DType::U8: return sets(kF16, kOf<uint16_t>);
    case DType::I16: return sets(kReals, kInt32 | kOf<uint8_t>);
    case DType::I32: return sets(kF32 | kOf<int16_t, int64_t>, kOf<uint8_t, uint16_t>, kF16);
    case DType::U32: return sets(0, kInt16 | kOf<uint8_t>);
    case DType::I64: return sets(kF32 | kOf<int32_t>, 0);
    case DType::F8E4M3:
    case DType::F8E5M2:
    case DType::HiF8: return sets(0, kF32);
    case DType::F4E2M1:
    case DType::F4E1M2: return sets(0, kBF16);
    default: return {0};
  }
}

// For A2/A3 every pair compiles, so there one that the chip lacks is reported when it runs.
constexpr void check(Rules& rules, const TileConversion& call) {
  rules.require_plain(call.dst, call.src);
  rules.require_vec(call.tmp);
  if (!rules.on_a5()) return;
  rules.require_elements(call.src);
  rules.require_elements(call.dst, conversions_of(call.src.type));
}

ASCSIM_INSTRUCTION(TileConversion, tcvt, "TCVT",
                   kReals | kBF16 | kInt8 | kOf<int16_t, int32_t, int64_t> | set_of(DType::I4),
                   kReals | kBF16 | kInt8 | kInt32 | kOf<int16_t, int64_t> | kFloat8 | kFloat4 | set_of(DType::HiF8))

struct ReluConversion {
  TileOperand dst;
  TileOperand a;
  TileOperand b;
};

constexpr void check(Rules& rules, const ReluConversion& call) {
  rules.require_plain(call.dst, call.a, call.b);
  rules.require_elements(call.a);
  rules.require_same_elements(call.a, call.b);
  rules.require(call.dst.type == (call.a.type == DType::F32 ? DType::F16 : DType::I8),
                "narrows float to half, or half or int16_t to int8_t", call.dst);
}

ASCSIM_INSTRUCTION(ReluConversion, taddreluconv, "TADDRELUCONV", kReals | kOf<int16_t>)
ASCSIM_INSTRUCTION(ReluConversion, tsubreluconv, "TSUBRELUCONV", kReals | kOf<int16_t>)

template <typename... Tiles>
pto::RecordEvent issue_conversion(const Call& call, pto::RoundMode mode, Saturation saturation, bool sets_control,
                                  const Tiles&... tiles) {
  ASCSIM_ENFORCE(signatures::tcvt, TileConversion{static_operand<Tiles>()...});
  TileConversion record{operand(tiles)...};
  record.rounding = static_cast<Rounding>(mode);
  record.saturation = saturation;
  record.sets_control = sets_control;
  return issue(ops::tcvt, record, call);
}

constexpr Saturation saturation_of(pto::SaturationMode mode) {
  return mode == pto::SaturationMode::ON ? Saturation::On : Saturation::Off;
}

}  // namespace ascsim::isa

namespace pto {

template <bool NeedSetCtrl = true, typename Dst, typename Src>
RecordEvent TCVT(Dst& dst, Src& src, RoundMode mode, ASCSIM_EVENTS) {
  return issue_conversion(ASCSIM_CALL, mode, ascsim_isa::Saturation::Default, NeedSetCtrl, dst, src);
}

template <bool NeedSetCtrl = true, typename Dst, typename Src>
RecordEvent TCVT(Dst& dst, Src& src, RoundMode mode, SaturationMode saturation, ASCSIM_EVENTS) {
  return issue_conversion(ASCSIM_CALL, mode, ascsim_isa::saturation_of(saturation), NeedSetCtrl, dst, src);
}

template <bool NeedSetCtrl = true, typename Dst, typename Src, ascsim_isa::AnyTile Tmp>
RecordEvent TCVT(Dst& dst, Src& src, Tmp& tmp, RoundMode mode, ASCSIM_EVENTS) {
  return issue_conversion(ASCSIM_CALL, mode, ascsim_isa::Saturation::Default, NeedSetCtrl, dst, src, tmp);
}

template <bool NeedSetCtrl = true, typename Dst, typename Src, ascsim_isa::AnyTile Tmp>
RecordEvent TCVT(Dst& dst, Src& src, Tmp& tmp, RoundMode mode, SaturationMode saturation, ASCSIM_EVENTS) {
  return issue_conversion(ASCSIM_CALL, mode, ascsim_isa::saturation_of(saturation), NeedSetCtrl, dst, src, tmp);
}

#define ASCSIM_RELU_CONVERSION(NAME, id)                                                                             \
  template <typename Dst, typename A, typename B>                                                                    \
  RecordEvent NAME(Dst& dst, A& a, B& b, ASCSIM_EVENTS) {                                                            \
    using namespace ascsim_isa;                                                                                      \
    ASCSIM_ENFORCE(signatures::id, ReluConversion{static_operand<Dst>(), static_operand<A>(), static_operand<B>()}); \
    return issue(ops::id, {operand(dst), operand(a), operand(b)}, ASCSIM_CALL);                                      \
  }

ASCSIM_RELU_CONVERSION(TADDRELUCONV, taddreluconv)
ASCSIM_RELU_CONVERSION(TSUBRELUCONV, tsubreluconv)
#undef ASCSIM_RELU_CONVERSION

}  // namespace pto

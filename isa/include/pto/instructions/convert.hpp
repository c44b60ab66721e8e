// TCVT: a change of element type.
#pragma once

#include "ascsim/call.hpp"
#include "ascsim/type_sets.hpp"

namespace ascsim::isa {

namespace ops {
extern const Definition tcvt;
}  // namespace ops

// The types into which the chip converts `from`.
consteval types::Set conversions_of(DType from) {
  using namespace types;
  constexpr Set kWide = kOf<int16_t, int32_t, int64_t>;
  const auto on_a5 = [](Set a5, Set a2a3 = 0) { return kTargetIsA5 ? a5 : a2a3; };
  switch (from) {
    case DType::F32: return kReals | kBF16 | kWide | on_a5(kOf<float8_e4m3_t, float8_e5m2_t, hifloat8_t>);
    case DType::F16: return kF32 | kInt8 | kOf<int16_t, int32_t> | on_a5(kOf<hifloat8_t>, kOf<pto::int4b_t>);
    case DType::BF16: return kF32 | kOf<int32_t> | on_a5(kF16 | kFloat4);
    case DType::I4: return on_a5(0, kF16);
    case DType::I8: return kF16 | on_a5(kOf<int16_t, int32_t>);
    case DType::U8: return kF16 | on_a5(kOf<uint16_t>);
    case DType::I16: return kReals | on_a5(kInt32 | kOf<uint8_t>);
    case DType::I32: return kF32 | kOf<int16_t, int64_t> | on_a5(kOf<uint8_t, uint16_t>, kF16);
    case DType::U32: return on_a5(kInt16 | kOf<uint8_t>);
    case DType::I64: return kF32 | kOf<int32_t>;
    case DType::F8E4M3:
    case DType::F8E5M2:
    case DType::HiF8: return on_a5(kF32);
    case DType::F4E2M1:
    case DType::F4E1M2: return on_a5(kBF16);
    default: return 0;
  }
}

template <typename Dst, typename Src>
pto::RecordEvent convert(const Call& call, const Dst& dst, const Src& src, pto::RoundMode mode, Saturation saturation,
                         const TileOperand& tmp = {}) {
  static_assert(PlainVectors<Dst, Src>, "TCVT takes row-major Vec tiles");
  static_assert(types::holds<Dst>(conversions_of(dtype_of<typename Src::DType>())),
                "this chip has no TCVT between these two types");
  return issue(
      ops::tcvt,
      {.tiles = {operand(dst), operand(src), tmp}, .rounding = static_cast<Rounding>(mode), .saturation = saturation},
      call);
}

constexpr Saturation saturation_of(pto::SaturationMode mode) {
  return mode == pto::SaturationMode::ON ? Saturation::On : Saturation::Off;
}

}  // namespace ascsim::isa

namespace pto {

template <bool NeedSetCtrl = true, typename Dst, typename Src>
RecordEvent TCVT(Dst& dst, Src& src, RoundMode mode, ASCSIM_EVENTS) {
  return convert(ASCSIM_CALL, dst, src, mode, ascsim_isa::Saturation::Default);
}

template <bool NeedSetCtrl = true, typename Dst, typename Src>
RecordEvent TCVT(Dst& dst, Src& src, RoundMode mode, SaturationMode saturation, ASCSIM_EVENTS) {
  return convert(ASCSIM_CALL, dst, src, mode, ascsim_isa::saturation_of(saturation));
}

template <bool NeedSetCtrl = true, typename Dst, typename Src, ascsim_isa::AnyTile Tmp>
RecordEvent TCVT(Dst& dst, Src& src, Tmp& tmp, RoundMode mode, ASCSIM_EVENTS) {
  return convert(ASCSIM_CALL, dst, src, mode, ascsim_isa::Saturation::Default, ascsim_isa::operand(tmp));
}

template <bool NeedSetCtrl = true, typename Dst, typename Src, ascsim_isa::AnyTile Tmp>
RecordEvent TCVT(Dst& dst, Src& src, Tmp& tmp, RoundMode mode, SaturationMode saturation, ASCSIM_EVENTS) {
  return convert(ASCSIM_CALL, dst, src, mode, ascsim_isa::saturation_of(saturation), ascsim_isa::operand(tmp));
}

}  // namespace pto

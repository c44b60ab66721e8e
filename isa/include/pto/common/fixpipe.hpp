// What FixPipe does to an accumulator that is pushed into a TPipe, and the scale that it holds for that.
#pragma once

#include "ascsim/call.hpp"
#include "ascsim/quantisation.hpp"

namespace ascsim::isa {

inline Quantisation latched_quantisation(Quantisation::Kind kind) {
  return {kind,
          kind == Quantisation::Kind::Scalar ? core_registers.cube.quant_scalar : core_registers.cube.quant_table};
}

template <QuantMode_t Mode, typename Sum>
consteval auto converted_element() {
  constexpr auto is_among = [](auto... modes) { return ((Mode == modes) || ...); };
  if constexpr (is_among(F322F16, DEQF16, VDEQF16, QF322F16_PRE, VQF322F16_PRE)) {
    return std::type_identity<half>();
  } else if constexpr (is_among(F322BF16, QS322BF16_PRE, VQS322BF16_PRE, QF322BF16_PRE, VQF322BF16_PRE)) {
    return std::type_identity<bfloat16_t>();
  } else if constexpr (is_among(REQ8, VREQ8, QF322B8_PRE, VQF322B8_PRE)) {
    return std::type_identity<int8_t>();
  } else if constexpr (is_among(SHIFTS322S16, VSHIFTS322S16)) {
    return std::type_identity<int16_t>();
  } else if constexpr (is_among(QF322FP8_PRE, VQF322FP8_PRE)) {
    return std::type_identity<float8_e4m3_t>();
  } else if constexpr (is_among(QF322HIF8_PRE, VQF322HIF8_PRE)) {
    return std::type_identity<hifloat8_t>();
  } else {
    return std::type_identity<Sum>();
  }
}

}  // namespace ascsim::isa

namespace pto {

enum ClipReluMode_t : uint8_t { NOCLIP_RELU, CLIP_RELU };

template <LayoutMode_t Arrangement = LayoutMode_t::NZ2ND, QuantMode_t Quant = NoQuant,
          ReluPreMode Relu = ReluPreMode::NoRelu, STPhase UnitFlag = STPhase::Unspecified, uint8_t SubBlock = 0,
          AtomicType Atomic = AtomicType::AtomicNone, ClipReluMode_t Clip = NOCLIP_RELU, bool ChannelSplit = false>
struct FixpipeParams {
  static_assert(Clip == NOCLIP_RELU && !ChannelSplit, "ascsim does not support CLIP_RELU or a channel split");

  static constexpr LayoutMode_t LayoutMode = Arrangement;
  static constexpr QuantMode_t QuantPre = Quant;
  static constexpr ReluPreMode ReluMode = Relu;
  static constexpr STPhase Phase = UnitFlag;
  static constexpr uint8_t SubBlockId = SubBlock;
  static constexpr AtomicType AtomicT = Atomic;
};

template <QuantMode_t Mode, typename Sum>
using FixpipeConsDType_t = typename decltype(ascsim_isa::converted_element<Mode, Sum>())::type;

template <typename Output>
RecordEvent SET_QUANT_SCALAR(float scale, ASCSIM_EVENTS) {
  constexpr uint64_t kSignedOutput = uint64_t{std::is_same_v<Output, int8_t>} << 46;
  wait_for_events(ASCSIM_CALL);
  ascsim_isa::core_registers.cube.quant_scalar = ascsim_isa::bits_of(scale) | kSignedOutput;
  return {site};
}

template <typename Table>
RecordEvent SET_QUANT_VECTOR(Table& table, ASCSIM_EVENTS) {
  wait_for_events(ASCSIM_CALL);
  ascsim_isa::core_registers.cube.quant_table = ascsim_isa::quantisation(table).parameter;
  return {site};
}

}  // namespace pto

// What FixPipe does to an accumulator that is pushed into a TPipe, and the scale that it holds for that.
#pragma once

#include "ascsim/cube/accumulator.hpp"

namespace ascsim::isa {

struct ScaleLatch {
  TileOperand scales;
};

namespace ops {
extern const DefinitionOf<ScaleLatch> latch_scales;
}  // namespace ops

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
  constexpr ascsim_isa::BitField kSigned{46};
  // The library widens the float's bits as a signed number, so a negative scale sets all the fields above it too.
  auto bits = static_cast<uint64_t>(static_cast<int32_t>(ascsim_isa::bits_of(scale)));
  if (sizeof(Output) == 1) bits = (bits & ~kSigned.mask()) | kSigned.holding(std::is_same_v<Output, int8_t>);
  wait_for_events(ASCSIM_CALL);
  write_register(ascsim_isa::Register::QuantScalar, bits, site);
  return {site};
}

template <typename Table>
RecordEvent SET_QUANT_VECTOR(Table& table, ASCSIM_EVENTS) {
  static_assert(Table::Loc == TileType::Scaling, "SET_QUANT_VECTOR takes a Scaling tile");
  return issue(ascsim_isa::ops::latch_scales, {ascsim_isa::operand(table)}, ASCSIM_CALL);
}

}  // namespace pto

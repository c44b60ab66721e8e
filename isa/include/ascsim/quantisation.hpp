// The scaling that FixPipe can apply to an accumulator on its way out.
#pragma once

#include "ascsim/operands.hpp"

// The vendor's compiler predefines these names. A leading V takes one parameter per column.
// clang-format off
enum QuantMode_t : uint8_t {
  NoQuant, F322F16, F322BF16,
  DEQF16, VDEQF16, REQ8, VREQ8, SHIFTS322S16, VSHIFTS322S16, QS322BF16_PRE, VQS322BF16_PRE,
  QF322B8_PRE, VQF322B8_PRE, QF322F16_PRE, VQF322F16_PRE, QF322BF16_PRE, VQF322BF16_PRE,
  QF322F32_PRE, VQF322F32_PRE, QF322FP8_PRE, VQF322FP8_PRE, QF322HIF8_PRE, VQF322HIF8_PRE,
};
// clang-format on

namespace ascsim::isa {

// What the 64-bit parameters mean follows from the two element types; isa/pto/values/fixpipe.cpp decodes them.
struct Quantisation {
  enum class Kind : uint8_t { None, Scalar, PerColumn };

  Kind kind = Kind::None;
  uint64_t parameter = 0;  // for PerColumn, the address of column 0's parameter in the FixPipe buffer
};

constexpr Quantisation::Kind kind_of(QuantMode_t mode) {
  if (mode < DEQF16) return Quantisation::Kind::None;
  return (mode - DEQF16) % 2 == 0 ? Quantisation::Kind::Scalar : Quantisation::Kind::PerColumn;
}

constexpr Quantisation quantisation(const Quantisation& given = {}) { return given; }
constexpr Quantisation quantisation(uint64_t parameter) { return {Quantisation::Kind::Scalar, parameter}; }

template <AnyTile Table>
Quantisation quantisation(const Table& table) {
  static_assert(Table::Loc == pto::TileType::Scaling, "the quantisation parameters must be in a Scaling tile");
  constexpr uint32_t kAddressUnit = 128;  // the register drops the lower bits
  return {Quantisation::Kind::PerColumn, operand(table).address / kAddressUnit * kAddressUnit};
}

// What FixPipe can make of an accumulator without a quantisation parameter.
template <typename From, typename To>
concept FixPipeCast = (OneOf<From, float> && Real<To>) || (OneOf<From, int32_t> && OneOf<To, int32_t>);

// And with one.
template <typename From, typename To>
concept FixPipeQuantisation = (OneOf<From, float, int32_t> && OneOf<To, int8_t, uint8_t>) ||
                              (OneOf<From, int32_t> && (OneOf<To, half> || (kTargetIsA5 && OneOf<To, bfloat16_t>) ||
                                                        (!kTargetIsA5 && OneOf<To, int16_t>))) ||
                              (kTargetIsA5 && OneOf<From, float> && (Real<To> || OneOf<To, float8_e4m3_t, hifloat8_t>));

template <typename From, typename To, bool Quantised>
constexpr void require_fixpipe_types() {
  static_assert(Quantised || FixPipeCast<From, To>,
                "without a scale, a float accumulator leaves as float, half or bfloat16_t, an int32_t one as is");
  static_assert(!Quantised || FixPipeQuantisation<From, To>,
                "with a scale, an accumulator leaves as 8-bit integers, and an int32_t one also as half or (A2/A3) "
                "int16_t; A5 adds bfloat16_t, and from float also half, float, float8_e4m3_t and hifloat8_t");
}

}  // namespace ascsim::isa

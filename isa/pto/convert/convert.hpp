// TCVT's two lowerings, and the rules of rounding and clamping that they share.
#pragma once

#include "isa/pto/vector/pass.hpp"
#include "pto/instructions/convert.hpp"

namespace ascsim::isa {

// PTO's default is to clamp, except for these narrowings.
constexpr bool wraps_by_default(DType from, DType to) {
  if (from == DType::F16) return to == DType::I8 || to == DType::U8 || to == DType::I16;
  return ((from == DType::F32 || from == DType::I32) && to == DType::I16) || (from == DType::I64 && to == DType::I32);
}

constexpr bool asks_to_clamp(const TileConversion& call) {
  if (call.saturation == Saturation::Default) return !wraps_by_default(call.src.type, call.dst.type);
  return call.saturation == Saturation::On;
}

// PTO makes the modes that a pair lacks truncate to integers of whole bytes, and round to nearest even otherwise.
constexpr Rounding rounding_of(const TileConversion& call) {
  const DType from = call.src.type, to = call.dst.type;
  const bool is_missing = call.rounding == Rounding::Default ||
                          (call.rounding == Rounding::Odd && (from != DType::F32 || to != DType::F16));
  if (!is_missing) return call.rounding;
  return is_real(from) && to < DType::F16 ? Rounding::Truncate : Rounding::NearestEven;
}

void convert_on_a2a3(Lowering& out, const TileConversion& call);
VectorFunction conversion_on_a5(const TileConversion& call);
// Has a conversion into whole bytes of 4-bit elements also zero the byte of the last, odd column.
void clear_odd_column(const TileOperand& dst, VectorFunction& function);

}  // namespace ascsim::isa

// TCI, which writes a counting sequence.
#pragma once

#include "ascsim/call.hpp"

namespace ascsim::isa {

namespace ops {
extern const Definition tci;
}  // namespace ops

struct Counting {
  bool descending = false;
};

template <typename Dst, typename T, typename... Tmp>
pto::RecordEvent count_from(const Call& call, bool descending, const Dst& dst, T start, const Tmp&... tmp) {
  static_assert(PlainVectors<Dst> && Dst::Rows == 1, "TCI writes a row-major Vec tile of one row");
  static_assert(OneOf<T, typename Dst::DType>, "the start of TCI must have the tile's element type");
  static_assert(
      OneOf<T, int16_t, uint16_t, int32_t, uint32_t> || (OneOf<T, half, float> && !kTargetIsA5 && sizeof...(Tmp) == 0),
      "TCI counts in 16-bit or 32-bit integers; on A2/A3 and without tmp also in half or float");
  return issue(ops::tci,
               {.tiles = {operand(dst), operand(tmp)...},
                .scalar_bits = bits_of(start),
                .settings = Settings::of(Counting{descending})},
               call);
}

}  // namespace ascsim::isa

namespace pto {

template <typename Dst, typename T, int Descending>
RecordEvent TCI(Dst& dst, T start, ASCSIM_EVENTS) {
  return count_from(ASCSIM_CALL, Descending != 0, dst, start);
}

template <typename Dst, typename Tmp, typename T, int Descending>
RecordEvent TCI(Dst& dst, T start, Tmp& tmp, ASCSIM_EVENTS) {
  return count_from(ASCSIM_CALL, Descending != 0, dst, start, tmp);
}

}  // namespace pto

// TMOV, TEXTRACT and TINSERT from a Vec tile to a Vec tile.
#pragma once

#include "pto/instructions/move.hpp"
#include "pto/instructions/ub_move.hpp"

namespace pto {

template <typename Dst, typename Src>
  requires(!ascsim_isa::MovesOnCube<Dst, Src>)
RecordEvent TMOV(Dst& dst, Src& src, ASCSIM_EVENTS) {
  return ascsim_isa::move_within_ub(ASCSIM_CALL, dst, src);
}

template <typename Dst, typename Src>
  requires(!ascsim_isa::MovesOnCube<Dst, Src>)
RecordEvent TEXTRACT(Dst& dst, Src& src, uint16_t row = 0, uint16_t col = 0, ASCSIM_EVENTS) {
  return ascsim_isa::move_window_within_ub<false>(ASCSIM_CALL, dst, src, row, col);
}

template <typename Dst, typename Src>
  requires(!ascsim_isa::MovesOnCube<Dst, Src>)
RecordEvent TINSERT(Dst& dst, Src& src, uint16_t row = 0, uint16_t col = 0, ASCSIM_EVENTS) {
  return ascsim_isa::move_window_within_ub<true>(ASCSIM_CALL, dst, src, row, col);
}

template <int GroupAxis = 1, typename Dst, typename Src, ascsim_isa::AnyTile Tmp>
RecordEvent TMOV(Dst& /*dst*/, Src& /*src*/, Tmp& /*tmp*/, auto&... /*events*/) {
  static_assert(sizeof(Dst) == 0, "ascsim does not support TMOV of MX scales to the ZZ layout");
  return {};
}

}  // namespace pto

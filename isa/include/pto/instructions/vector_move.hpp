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

// TMOV from ND to NZ on A5, for kernels that call it by its inner name, with the tiles' pointers and a shape.
template <typename T, typename Dst, typename Src>
void TMovToVecNd2Nz(T* dst, T* src, int32_t rows, int32_t cols, int32_t source_rows, ASCSIM_SITE) {
  using namespace ascsim_isa;
  ASCSIM_ENFORCE(signatures::tmov_vector, UbMove{static_operand<Dst>(), static_operand<Src>()});
  const auto placed = [&](TileOperand tile, const T* first, int32_t height) {
    tile.address = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(first));
    tile.valid_rows = height;
    tile.valid_cols = cols;
    return tile;
  };
  issue(ops::tmov_vector, {placed(static_operand<Dst>(), dst, rows), placed(static_operand<Src>(), src, source_rows)},
        Call{site});
}

}  // namespace pto

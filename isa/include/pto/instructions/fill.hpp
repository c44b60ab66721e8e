// Instructions that write constants: a whole tile, its padding, or a triangle.
#pragma once

#include "ascsim/cube_only.hpp"
#include "pto/instructions/reduction_types.hpp"

namespace ascsim::isa::ops {
extern const Definition texpands, tfillpad, tfillpad_expand, tfillpad_inplace, ttri;
}  // namespace ascsim::isa::ops

namespace pto {

template <typename Dst>
RecordEvent TEXPANDS(Dst& dst, typename Dst::DType scalar, ASCSIM_EVENTS) {
  static_assert(ascsim_isa::UnboxedVector<Dst> || Dst::Loc == TileType::Mat,
                "TEXPANDS fills a Mat tile, or a Vec tile without fractals");
  static_assert(ascsim_isa::Repeatable<typename Dst::DType>, "this chip lacks TEXPANDS for that element type");
  return issue(ascsim_isa::ops::texpands,
               {.tiles = {ascsim_isa::operand(dst)}, .scalar_bits = ascsim_isa::bits_of(scalar)}, ASCSIM_CALL);
}

template <ascsim_isa::AnyTile T, PadValue Pad = PadValue::Zero>
  requires(T::Loc == TileType::Mat)
RecordEvent TFILLPAD(T& dst, T& src, ASCSIM_EVENTS) {
  static_assert(ascsim_isa::layout_of<T>() == ascsim_isa::Layout::Nz, "TFILLPAD takes a Mat tile in the NZ layout");
  static_assert(Pad == PadValue::Zero && (T::PadVal == PadValue::Zero || T::PadVal == PadValue::Null),
                "a Mat tile can be padded with zeros only");
  return issue_on_cube_only(ascsim_isa::ops::tfillpad, {.tiles = {ascsim_isa::operand(dst), ascsim_isa::operand(src)}},
                            ASCSIM_CALL);
}

template <TFillPadMode Mode = TFillPadMode::Normal, ascsim_isa::AnyTile Dst, ascsim_isa::AnyTile Src>
  requires(Dst::Loc != TileType::Mat)
RecordEvent TFILLPAD(Dst& dst, Src& src, ASCSIM_EVENTS) {
  static_assert(ascsim_isa::PlainVectors<Dst, Src> && sizeof(typename Dst::DType) == sizeof(typename Src::DType),
                "TFILLPAD takes row-major Vec tiles with elements of one size");
  static_assert(Dst::PadVal != PadValue::Null, "the destination of TFILLPAD needs a pad value");
  static_assert(Mode == TFillPadMode::Expand ? Dst::Rows >= Src::Rows && Dst::Cols >= Src::Cols
                                             : Dst::Rows == Src::Rows && Dst::Cols == Src::Cols,
                "the tiles must have one capacity; only TFillPadMode::Expand takes a larger destination");
  static_assert(sizeof(typename Dst::DType) <= 4, "TFILLPAD has no 64-bit form");
  const ascsim_isa::Definition& definition = Mode == TFillPadMode::InPlace  ? ascsim_isa::ops::tfillpad_inplace
                                             : Mode == TFillPadMode::Expand ? ascsim_isa::ops::tfillpad_expand
                                                                            : ascsim_isa::ops::tfillpad;
  return issue(definition, {.tiles = {ascsim_isa::operand(dst), ascsim_isa::operand(src)}}, ASCSIM_CALL);
}

template <typename Dst, typename Src>
RecordEvent TFILLPAD_INPLACE(Dst& dst, Src& src, ASCSIM_EVENTS) {
  return TFILLPAD<TFillPadMode::InPlace>(dst, src, e0, e1, e2, e3, e4, e5, e6, e7, site);
}

template <typename Dst, typename Src>
RecordEvent TFILLPAD_EXPAND(Dst& dst, Src& src, ASCSIM_EVENTS) {
  return TFILLPAD<TFillPadMode::Expand>(dst, src, e0, e1, e2, e3, e4, e5, e6, e7, site);
}

template <typename Dst, int IsUpper>
RecordEvent TTRI(Dst& dst, int diagonal, ASCSIM_EVENTS) {
  static_assert(ascsim_isa::PlainVectors<Dst>, "TTRI takes a row-major Vec tile");
  static_assert(ascsim_isa::Summable<typename Dst::DType> || ascsim_isa::OneOf<typename Dst::DType, uint16_t, uint32_t>,
                "this chip lacks TTRI for that element type");
  return issue(ascsim_isa::ops::ttri, {.tiles = {ascsim_isa::operand(dst)}, .col = diagonal, .upper = IsUpper != 0},
               ASCSIM_CALL);
}

}  // namespace pto

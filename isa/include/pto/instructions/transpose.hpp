// Transposition, and changes between the layouts of a convolution.
#pragma once

#include "ascsim/call.hpp"
#include "pto/common/conv_tile.hpp"

namespace ascsim::isa {

namespace ops {
extern const Definition ttrans, ttrans_by_scalar, ttrans_channels, ttrans_filters;
}  // namespace ops

struct LayoutChange {
  pto::Layout from = pto::Layout::NCHW;
  int64_t src[kConvDimensions] = {};
  int64_t dst[kConvDimensions] = {};
};

// These issue the instruction, between flags where the target leaves it to the scalar unit.
void issue_transpose(const Operands& operands, Architecture target, const Call& call);
void issue_layout_change(const Definition& definition, const Operands& operands, Architecture target, const Call& call);

template <typename Dst, typename Src>
void change_layout(const Dst& dst, const Src& src, Operands operands, const Call& call) {
  using enum pto::Layout;
  const auto is = [](pto::Layout from, pto::Layout to) { return Src::layout == from && Dst::layout == to; };
  constexpr bool kSplitsChannels = is(NCHW, NC1HWC0) || is(GNCHW, GNC1HWC0);
  constexpr bool kJoinsChannels = is(NC1HWC0, NCHW) || is(GNC1HWC0, GNCHW);
  constexpr bool kPacksFilters = is(NC1HWC0, FRACTAL_Z) || is(GNC1HWC0, FRACTAL_Z);
  static_assert(kSplitsChannels || kPacksFilters || (!kTargetIsA5 && (kJoinsChannels || is(NCDHW, FRACTAL_Z_3D))),
                "TTRANS turns [G]NCHW into [G]NC1HWC0 and that into FRACTAL_Z; A2/A3 also turns [G]NC1HWC0 into "
                "[G]NCHW, and NCDHW into FRACTAL_Z_3D");
  static_assert(Dst::Loc == pto::TileType::Vec && Src::Loc == pto::TileType::Vec, "TTRANS takes Vec tiles");
  LayoutChange change{Src::layout};
  for (int dim = 0; dim < kConvDimensions; ++dim) {
    change.src[dim] = src.GetShape(dim);
    change.dst[dim] = dst.GetShape(dim);
  }
  operands.settings = Settings::of(change);
  issue_layout_change(kSplitsChannels || kJoinsChannels ? ops::ttrans_channels : ops::ttrans_filters, operands, kTarget,
                      call);
}

}  // namespace ascsim::isa

namespace pto {

template <typename Dst, typename Src, typename Tmp>
RecordEvent TTRANS(Dst& dst, Src& src, Tmp& tmp, ASCSIM_EVENTS) {
  using namespace ascsim_isa;
  static_assert(sizeof(typename Dst::DType) == sizeof(typename Src::DType) && sizeof(typename Src::DType) <= 4,
                "TTRANS takes elements of one size, of up to 32 bits");
  const Operands operands{.tiles = {operand(dst), operand(src), operand(tmp)}};
  if constexpr (AnyConvTile<Src>) {
    change_layout(dst, src, operands, ASCSIM_CALL);
  } else {
    static_assert(PlainVectors<Dst, Src>, "ascsim transposes row-major Vec tiles");
    issue_transpose(operands, kTarget, ASCSIM_CALL);
  }
  return {site};
}

}  // namespace pto

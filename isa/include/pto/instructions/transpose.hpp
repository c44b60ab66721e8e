// Transposition, and changes between the layouts of a convolution.
#pragma once

#include "ascsim/call.hpp"
#include "pto/common/conv_tile.hpp"
#include "pto/instructions/element_size.hpp"

namespace ascsim::isa {

struct TileTranspose {
  TileOperand dst;
  TileOperand src;
  TileOperand tmp;
};

constexpr void check(Rules& rules, const TileTranspose& call) {
  rules.require_plain(call.src);
  rules.on_a5() ? rules.require_plain(call.dst) : rules.require_unboxed(call.dst);
  rules.require_vec(call.tmp);
  rules.require_elements(call.src);
  rules.require(element_size(call.dst) == element_size(call.src), "needs elements of one size", call.dst);
}

struct LayoutChange {
  TileOperand dst;
  TileOperand src;
  TileOperand tmp;
  pto::Layout to;
  pto::Layout from;
  int64_t dst_shape[kConvDimensions] = {};
  int64_t src_shape[kConvDimensions] = {};
};

constexpr void check(Rules& rules, const LayoutChange& call) {
  using enum pto::Layout;
  check(rules, TileTranspose{call.dst, call.src, call.tmp});
  const auto is = [&](pto::Layout from, pto::Layout to) { return call.from == from && call.to == to; };
  const bool on_both = is(NCHW, NC1HWC0) || is(GNCHW, GNC1HWC0) || is(NC1HWC0, FRACTAL_Z) || is(GNC1HWC0, FRACTAL_Z);
  const bool on_a2a3 = is(NC1HWC0, NCHW) || is(GNC1HWC0, GNCHW) || is(NCDHW, FRACTAL_Z_3D);
  rules.require(on_both || (on_a2a3 && !rules.on_a5()),
                "turns [G]NCHW into [G]NC1HWC0 and that into FRACTAL_Z; A2/A3 also turns [G]NC1HWC0 into [G]NCHW, and "
                "NCDHW into FRACTAL_Z_3D");
}

ASCSIM_INSTRUCTION(TileTranspose, ttrans, "TTRANS", kAny & ~kInt64)
ASCSIM_INSTRUCTION(LayoutChange, ttrans_layout, "TTRANS", kAny & ~kInt64)

// What the type of a tile or a ConvTile says about its place and its elements.
template <typename T>
constexpr TileOperand elements_of() {
  return {.space = space_of(T::Loc), .type = dtype_of<typename T::DType>(), .rows = 1};
}

}  // namespace ascsim::isa

namespace pto {

template <typename Dst, typename Src, typename Tmp>
RecordEvent TTRANS(Dst& dst, Src& src, Tmp& tmp, ASCSIM_EVENTS) {
  using namespace ascsim_isa;
  if constexpr (AnyConvTile<Src>) {
    ASCSIM_ENFORCE(signatures::ttrans_layout,
                   LayoutChange{elements_of<Dst>(), elements_of<Src>(), elements_of<Tmp>(), Dst::layout, Src::layout});
    LayoutChange change{operand(dst), operand(src), operand(tmp), Dst::layout, Src::layout};
    for (int dim = 0; dim < kConvDimensions; ++dim) {
      change.dst_shape[dim] = dst.GetShape(dim);
      change.src_shape[dim] = src.GetShape(dim);
    }
    return issue(ops::ttrans_layout, change, ASCSIM_CALL);
  } else {
    ASCSIM_ENFORCE(signatures::ttrans, TileTranspose{static_operand<Dst>(), static_operand<Src>(), elements_of<Tmp>()});
    return issue(ops::ttrans, {operand(dst), operand(src), operand(tmp)}, ASCSIM_CALL);
  }
}

}  // namespace pto

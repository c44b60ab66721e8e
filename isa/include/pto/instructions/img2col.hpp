// Unfolds a feature map into the Left operand of a convolution's matrix product.
#pragma once

#include "ascsim/call.hpp"
#include "pto/common/conv_tile.hpp"

namespace ascsim::isa {

namespace ops {
extern const Definition timg2col;
}  // namespace ops

struct Img2colSettings {
  Img2colRegisters registers;
  ConvFilter filter;
};

constexpr bool is_manual(pto::SetFmatrixMode mode) { return mode >= pto::SetFmatrixMode::FMATRIX_A_MANUAL; }

inline Img2colRegisters& map_registers(pto::SetFmatrixMode mode) {
  return core_registers.cube.img2col[static_cast<int>(mode) % 2];
}

// A2/A3 has two feature maps, but one repeat and one pad value.
inline Img2colRegisters& shared_registers(pto::SetFmatrixMode mode) {
  return kTargetIsA5 ? map_registers(mode) : core_registers.cube.img2col[0];
}

}  // namespace ascsim::isa

namespace pto {

// In an AUTO mode the three setters do nothing, as TIMG2COL sets the registers itself.
template <ascsim_isa::AnyConvTile Src, SetFmatrixMode Mode = SetFmatrixMode::FMATRIX_A_MANUAL>
RecordEvent SETFMATRIX(Src& src, ASCSIM_EVENTS) {
  wait_for_events(ASCSIM_CALL);
  if (ascsim_isa::is_manual(Mode)) ascsim_isa::map_registers(Mode).map = src.parameters().map;
  return {site};
}

template <ascsim_isa::AnyConvTile Src, SetFmatrixMode Mode = SetFmatrixMode::FMATRIX_A_MANUAL>
RecordEvent SET_IMG2COL_RPT(Src& src, ASCSIM_EVENTS) {
  wait_for_events(ASCSIM_CALL);
  if (ascsim_isa::is_manual(Mode)) ascsim_isa::shared_registers(Mode).repeat = src.parameters().repeat;
  return {site};
}

template <ascsim_isa::AnyConvTile Src, SetFmatrixMode Mode = SetFmatrixMode::FMATRIX_A_MANUAL>
RecordEvent SET_IMG2COL_PADDING(Src& src, ASCSIM_EVENTS) {
  wait_for_events(ASCSIM_CALL);
  const auto bits = static_cast<uint32_t>(ascsim_isa::bits_of(src.GetPadValue()));
  if (ascsim_isa::is_manual(Mode)) ascsim_isa::shared_registers(Mode).pad_bits = bits;
  return {site};
}

// Row m of the unfolded matrix is an output pixel; its columns run over (C1, filter row, filter column, C0).
template <typename Dst, ascsim_isa::AnyConvTile Src, SetFmatrixMode Mode = SetFmatrixMode::FMATRIX_A_MANUAL>
RecordEvent TIMG2COL(Dst& dst, Src& src, uint16_t m = 0, uint16_t k = 0, ASCSIM_EVENTS) {
  static_assert(Dst::Loc == TileType::Left && Src::Loc == TileType::Mat && ascsim_isa::SameElements<Dst, Src>,
                "TIMG2COL writes a Left tile from a ConvTile in Mat with the same element type");
  static_assert(Src::layout == Layout::NC1HWC0 || Src::layout == Layout::NDC1HWC0,
                "the feature map of TIMG2COL is in NC1HWC0 or NDC1HWC0");
  static_assert(
      ascsim_isa::layout_of<Dst>() == (ascsim_isa::kTargetIsA5 ? ascsim_isa::Layout::Nz : ascsim_isa::Layout::Zz),
      "the destination of TIMG2COL must have the layout of TileLeft");
  ascsim_isa::FeatureMap& map = ascsim_isa::map_registers(Mode).map;
  ascsim_isa::Img2colRegisters& shared = ascsim_isa::shared_registers(Mode);
  if (!ascsim_isa::is_manual(Mode)) {
    map = src.parameters().map;
    shared.repeat = src.parameters().repeat;
    shared.pad_bits = static_cast<uint32_t>(ascsim_isa::bits_of(src.GetPadValue()));
  }
  const ascsim_isa::Img2colSettings settings{{map, shared.repeat, shared.pad_bits}, src.parameters().filter};
  return issue(ascsim_isa::ops::timg2col,
               {.tiles = {ascsim_isa::operand(dst), ascsim_isa::operand(src)},
                .row = m,
                .col = k,
                .settings = ascsim_isa::Settings::of(settings)},
               ASCSIM_CALL);
}

}  // namespace pto

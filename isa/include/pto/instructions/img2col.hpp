// Unfolds a feature map into the Left operand of a convolution's matrix product.
#pragma once

#include "ascsim/cube/operand_move.hpp"
#include "pto/common/conv_tile.hpp"

namespace ascsim::isa {

// The three registers, as a ConvTile would set them.
struct ImageRegisters {
  uint64_t map = 0;
  uint64_t repeat = 0;
  uint64_t padding = 0;
};

template <AnyConvTile Src>
ImageRegisters image_registers(const Src& src) {
  using namespace feature_map;
  using namespace image_repeat;
  const auto& [map, filter, repeat] = src.parameters();
  const uint64_t pad = bits_of(src.GetPadValue());
  return {kWidth.holding(map.width) | kHeight.holding(map.height) | kLeft.holding(map.padding[0]) |
              kRight.holding(map.padding[1]) | kTop.holding(map.padding[2]) | kBottom.holding(map.padding[3]),
          kStride.holding(repeat.stride) | kCount.holding(repeat.count) | kGoesAcross.holding(repeat.mode) |
              kTargetStride.holding(repeat.target_stride) | kTargetRow.holding(repeat.target_row),
          sizeof(typename Src::DType) == 1 ? pad << 8 | pad : pad};
}

constexpr bool is_manual(pto::SetFmatrixMode mode) { return mode >= pto::SetFmatrixMode::FMATRIX_A_MANUAL; }
constexpr bool uses_set_b(pto::SetFmatrixMode mode) { return static_cast<int>(mode) % 2 == 1; }

struct TileUnfolding {
  TileOperand dst;
  TileOperand src;
  pto::Layout arrangement;
  pto::SetFmatrixMode mode;
  ConvFilter filter = {};
  ImageRegisters registers = {};  // for an AUTO mode
  int64_t row = 0;
  int64_t col = 0;
};

constexpr void check(Rules& rules, const TileUnfolding& call) {
  rules.require(call.dst.space == Space::L0a && call.src.space == Space::L1,
                "writes a Left tile from a ConvTile in Mat");
  rules.require_elements(call.dst);
  rules.require_same_elements(call.dst, call.src);
  rules.require(call.arrangement == pto::Layout::NC1HWC0 || call.arrangement == pto::Layout::NDC1HWC0,
                "needs a feature map in NC1HWC0 or NDC1HWC0");
  rules.require(call.dst.layout == (rules.on_a5() ? Layout::Nz : Layout::Zz), "needs the layout of TileLeft");
}

ASCSIM_INSTRUCTION(TileUnfolding, timg2col, "TIMG2COL", kMultiplied, kUpTo32)

}  // namespace ascsim::isa

namespace pto {

// In an AUTO mode the three setters do nothing, as TIMG2COL sets the registers itself.
#define ASCSIM_SETTER(NAME, member)                                                                              \
  template <ascsim_isa::AnyConvTile Src, SetFmatrixMode Mode = SetFmatrixMode::FMATRIX_A_MANUAL>                 \
  RecordEvent NAME(Src& src, ASCSIM_EVENTS) {                                                                    \
    wait_for_events(ASCSIM_CALL);                                                                                \
    constexpr auto kSet = ascsim_isa::image_register_set(ascsim_isa::uses_set_b(Mode), ascsim_isa::kTarget);     \
    if (ascsim_isa::is_manual(Mode)) write_register(kSet.member, ascsim_isa::image_registers(src).member, site); \
    return {site};                                                                                               \
  }

ASCSIM_SETTER(SETFMATRIX, map)
ASCSIM_SETTER(SET_IMG2COL_RPT, repeat)
ASCSIM_SETTER(SET_IMG2COL_PADDING, padding)

#undef ASCSIM_SETTER

// Row m of the unfolded matrix is an output pixel; its columns run over (C1, filter row, filter column, C0).
template <typename Dst, ascsim_isa::AnyConvTile Src, SetFmatrixMode Mode = SetFmatrixMode::FMATRIX_A_MANUAL>
RecordEvent TIMG2COL(Dst& dst, Src& src, uint16_t m = 0, uint16_t k = 0, ASCSIM_EVENTS) {
  namespace isa = ascsim_isa;
  ASCSIM_ENFORCE(isa::signatures::timg2col,
                 isa::TileUnfolding{isa::static_operand<Dst>(), isa::static_operand<Src>(), Src::layout, Mode});
  return issue(isa::ops::timg2col,
               {isa::operand(dst), isa::operand(src), Src::layout, Mode, src.parameters().filter,
                isa::is_manual(Mode) ? isa::ImageRegisters{} : isa::image_registers(src), m, k},
               ASCSIM_CALL);
}

}  // namespace pto

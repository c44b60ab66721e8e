// The records and rules of the tile instructions that copy between global memory and UB or L1.
#pragma once

#include "ascsim/call.hpp"
#include "ascsim/cube/scales.hpp"
#include "ascsim/machine/product.hpp"
#include "pto/common/conv_tile.hpp"

namespace ascsim::isa {

struct Load {
  TileOperand tile;
  GlobalOperand global;
};

struct Store {
  TileOperand tile;
  GlobalOperand global;
  bool adds = false;  // atomically
};

struct Prefetch {
  TileOperand tile;
  GlobalOperand global;
};

struct ConvLoad {
  TileOperand tile;
  GlobalOperand global;
  pto::Layout from = pto::Layout::ND;
  pto::Layout to = pto::Layout::ND;
  int dimensions = 0;
  int64_t extents[kConvDimensions] = {};
};

constexpr bool may_equal(int64_t a, int64_t b) { return a == pto::DYNAMIC || b == pto::DYNAMIC || a == b; }

// The elements in 32 bytes.
constexpr int64_t block_elements(DType type) {
  using namespace types;
  const Set one = set_of(type);
  return is_float4(type) ? 64 : one & kInt64 ? 4 : one & (kInt32 | kF32) ? 8 : one & (kInt16 | kF16 | kBF16) ? 16 : 32;
}

// A single row or column lies the same way in ND and DN.
constexpr bool is_arranged_alike(const TileOperand& tile, Layout view) {
  return tile.layout == view || (tile.layout <= Layout::Dn && view <= Layout::Dn && (tile.rows == 1 || tile.cols == 1));
}

constexpr bool makes_fractals(const Load& call) {
  return call.tile.layout > Layout::Dn && call.global.layout != Layout::Nz;
}

constexpr void check_copied_elements(Rules& rules, const TileOperand& tile, const GlobalOperand& global) {
  rules.require_elements(tile);
  const auto bytes_per_block = [](DType type) { return is_float4(type) ? 32 : block_elements(type); };
  rules.require(bytes_per_block(tile.type) == bytes_per_block(global.type), "keeps the size of the elements", tile);
  rules.require(rules.on_a5() || tile.layout <= Layout::Dn || block_elements(tile.type) > 4,
                "on A2/A3 moves 64-bit elements as ND or DN only", tile);
}

// A view's type in `.pto` text does not hold its layout, so there these rules wait for the run.
constexpr void check_layouts(Rules& rules, const Load& call) {
  const auto& [tile, global] = call;
  const bool turns =
      tile.space == Space::L1 && block_elements(tile.type) > 4 &&
      (tile.layout == Layout::Nz
           ? global.layout == Layout::Nd || (global.layout == Layout::Dn && rules.on_a5() && !is_float4(tile.type))
           : tile.layout == Layout::Zn && global.layout == Layout::Dn);
  rules.require(turns || is_arranged_alike(tile, global.layout),
                "keeps the view's layout; into Mat it also turns ND into NZ and DN into ZN, and on A5 DN into NZ",
                tile);
  if (turns) {
    rules.require(may_equal(global.shape[0], 1) && may_equal(global.shape[1], 1) && may_equal(global.shape[2], 1),
                  "makes fractals from a two-dimensional view only", tile);
  } else if (global.layout == Layout::Nz) {
    rules.require(may_equal(global.shape[3], 16) && may_equal(global.shape[4], block_elements(tile.type)),
                  "needs an NZ view whose fractals are 16 rows of 32 bytes", tile);
  }
}

constexpr void check_layouts(Rules& rules, const Store& call) {
  const auto& [tile, global, adds] = call;
  rules.require(is_arranged_alike(tile, global.layout), "needs a view of the tile's layout", tile);
  // A5 lets the fractals of an accumulator pass too.
  const bool may_be_wide = rules.on_a5() && (global.type == DType::F32 || global.type == DType::I32);
  rules.require(global.layout != Layout::Nz ||
                    (may_equal(global.shape[3], 16) &&
                     (may_equal(global.shape[4], block_elements(tile.type)) || (may_be_wide && global.shape[4] == 16))),
                "needs an NZ view whose fractals are 16 rows of 32 bytes", tile);
}

constexpr void check(Rules& rules, const Load& call) {
  const auto& [tile, global] = call;
  rules.require(tile.space == Space::Ub || tile.space == Space::L1, "writes a Vec or a Mat tile", tile);
  check_copied_elements(rules, tile, global);
  check_layouts(rules, call);
  const bool is_plain_vec = tile.space == Space::Ub && tile.layout == Layout::Nd;
  if (tile.space == Space::L1 && tile.layout > Layout::Dn) {
    const bool by_rows = tile.layout == Layout::Nz;
    rules.require((by_rows ? tile.rows : tile.cols) <= 16384, "fills strips of at most 16384 lines", tile);
    rules.require((rules.on_a5() && (!by_rows || !makes_fractals(call))) || is_float4(tile.type) ||
                      (by_rows ? tile.fractal_cols : tile.fractal_rows) == block_elements(tile.type),
                  "fills fractals of 512 bytes", tile);
  }
  if (!rules.on_a5()) return rules.require(!is_plain_vec || tile.rows < 4096, "on A2/A3 takes at most 4095 rows", tile);

  rules.require(block_elements(tile.type) > 4 || tile.pad_bits == 0, "on A5 pads 64-bit elements with zero only", tile);
  int64_t rows = 1;
  for (int dim = 0; dim < 4; ++dim) rows = rows > 0 && global.shape[dim] > 0 ? rows * global.shape[dim] : pto::DYNAMIC;
  rules.require(!is_plain_vec || global.layout != Layout::Nd ||
                    ((tile.valid_rows <= 0 || may_equal(tile.valid_rows, rows)) &&
                     (tile.valid_cols <= 0 || global.shape[4] <= 0 || tile.valid_cols == global.shape[4])),
                "on A5 needs a view of the tile's valid shape, where both are static", tile);
}

constexpr void check(Rules& rules, const Store& call) {
  using namespace types;
  rules.require(call.tile.space == Space::Ub || (call.tile.space == Space::L1 && !rules.on_a5()),
                "reads a Vec or an Acc tile, and on A2/A3 also a Mat tile", call.tile);
  check_copied_elements(rules, call.tile, call.global);
  check_layouts(rules, call);
  rules.require(!call.adds || (set_of(call.global.type) & (kCommon | kBF16 | kOf<int8_t>)) != 0,
                "adds atomically to float, half, bfloat16_t, int8_t, int16_t or int32_t", call.tile);
}

constexpr void check(Rules& rules, const Prefetch& call) { rules.require_vec(call.tile); }

constexpr bool is_weight(pto::Layout layout) {
  return layout == pto::Layout::FRACTAL_Z || layout == pto::Layout::FRACTAL_Z_3D;
}

constexpr void check(Rules& rules, const ConvLoad& call) {
  using enum pto::Layout;
  const pto::Layout from = call.from, to = call.to;
  rules.require(call.tile.space == Space::L1, "writes a ConvTile in Mat");
  check_copied_elements(rules, call.tile, call.global);
  const bool is_unchanged =
      from == to && (to == NC1HWC0 || to == FRACTAL_Z || (!rules.on_a5() && (to == NDC1HWC0 || to == FRACTAL_Z_3D)));
  const bool groups_channels = (from == NHWC && to == NC1HWC0) ||
                               (from == NCHW && (to == NC1HWC0 || to == FRACTAL_Z)) ||
                               (from == NCDHW && (to == NDC1HWC0 || to == FRACTAL_Z_3D));
  rules.require(is_unchanged || (rules.on_a5() && groups_channels),
                "fills a ConvTile from its own layout, or on A5 from NHWC, NCHW or NCDHW; A5 loads the 3D layouts from "
                "NCDHW only");
  const int64_t width = block_elements(call.tile.type);
  rules.require(!is_unchanged || !is_weight(to) || call.dimensions != 4 ||
                    (may_equal(call.extents[2], 16) && may_equal(call.extents[3], width) &&
                     may_equal(call.global.shape[3], 16) && may_equal(call.global.shape[4], width)),
                "needs weights whose fractals are 16 rows of 32 bytes");
}

ASCSIM_INSTRUCTION(Load, tload, "TLOAD", kAll, kAny)
ASCSIM_INSTRUCTION(ConvLoad, tload_conv, "TLOAD", kUpTo32, kUpTo32 | kFloat8)
ASCSIM_INSTRUCTION(Prefetch, tprefetch, "TPREFETCH", kAny)
ASCSIM_INSTRUCTION(Store, tstore_plain, "TSTORE", kAll, kAny & ~set_of(DType::I4))

// On A5 a load into L1 compiles to nothing for a vector core, so mixed kernels call it without a guard.
template <typename Record>
pto::RecordEvent issue_load(DefinitionOf<Record> definition, const Record& load, Architecture target,
                            const Call& call) {
  if (target != Architecture::A5 || load.tile.space != Space::L1 || core_registers.core_kind == CoreKind::Cube)
    return issue(definition, load, call);
  wait_for_events(call);
  return {call.site};
}

// What C++ for a board must spell out in its types. As in cce/generation.hpp, only device code is held to it.
template <typename T, typename G, bool IsLoad>
constexpr void require_static_view() {
#ifdef ASCSIM_DEVICE_PASS
  constexpr auto& kShape = G::staticShape;
  constexpr bool kIsLine = T::Loc == pto::TileType::Mat && !kTargetIsA5 && (T::isRowMajor ? T::Rows : T::Cols) == 1;
  constexpr bool kTurns = T::isBoxedLayout && G::layout != pto::Layout::NZ && !(kTargetIsA5 && T::isRowMajor);
  static_assert(!IsLoad || T::isBoxedLayout || layout_of<T>() == layout_of<G>(),
                "TLOAD needs a view of the tile's layout, even for a single row or column");
  static_assert(!IsLoad || !(kTurns || kIsLine) || (kShape[0] == 1 && kShape[1] == 1 && kShape[2] == 1),
                "this TLOAD needs a view whose first three extents are a static 1");
  static_assert(G::layout != pto::Layout::NZ || (kShape[3] != pto::DYNAMIC && kShape[4] != pto::DYNAMIC),
                "the last two extents of an NZ view must be static");
#endif
}

template <AnyTile T, typename G>
pto::RecordEvent load(const Call& call, const T& tile, const G& global) {
  static_assert(G::layout <= pto::Layout::NZ, "a Tile is loaded from ND, DN or NZ");
  ASCSIM_ENFORCE(signatures::tload, Load{static_operand<T>(), static_operand<G>()});
  require_static_view<T, G, true>();
  return issue_load(ops::tload, Load{operand(tile), operand(global)}, kTarget, call);
}

template <AnyTile T, typename G>
  requires(is_of_scales(G::layout) || (T::Loc == pto::TileType::Mat && T::Rows == 1 && layout_of<T>() == Layout::Zz))
pto::RecordEvent load(const Call& call, const T& tile, const G& global) {
  ASCSIM_ENFORCE(signatures::tload_scales, ScalesFromGlobal{static_operand<T>(), static_operand<G>(), G::layout});
  return issue_load(ops::tload_scales, ScalesFromGlobal{operand(tile), operand(global), G::layout}, kTarget, call);
}

template <typename T, typename G>
constexpr ConvLoad static_conv_load() {
  ConvLoad load{{.space = space_of(T::Loc), .type = dtype_of<typename T::DType>(), .rows = 1},
                static_operand<G>(),
                G::layout,
                T::layout,
                T::totalDimCount};
  for (int dim = 0; dim < T::totalDimCount; ++dim) load.extents[dim] = T::staticShape[dim];
  return load;
}

template <AnyConvTile T, typename G>
pto::RecordEvent load(const Call& call, const T& tile, const G& global) {
  ASCSIM_ENFORCE(signatures::tload_conv, static_conv_load<T, G>());
  ConvLoad record{operand(tile), operand(global), G::layout, T::layout, T::totalDimCount};
  for (int dim = 0; dim < T::totalDimCount; ++dim) record.extents[dim] = tile.GetShape(dim);
  return issue_load(ops::tload_conv, record, kTarget, call);
}

// From a Vec or a Mat tile.
template <bool Adds, typename G, typename T>
pto::RecordEvent store_plain(const Call& call, const G& global, const T& tile) {
  static_assert(G::layout <= pto::Layout::NZ, "a Vec or a Mat tile is stored as ND, DN or NZ");
  ASCSIM_ENFORCE(signatures::tstore_plain, Store{static_operand<T>(), static_operand<G>(), Adds});
  require_static_view<T, G, false>();
  return issue(ops::tstore_plain, {operand(tile), operand(global), Adds}, call);
}

}  // namespace ascsim::isa

// Tile: a handle to a rectangle of an on-chip buffer. It owns no storage.
#pragma once

#include "ascsim/cce.hpp"
#include "ascsim/machine/registers.hpp"
#include "ascsim/machine/scalar.hpp"
#include "ascsim/operands.hpp"
#include "ascsim/tile_address.hpp"
#include "pto/common/constants.hpp"
#include "pto/common/conv_tile.hpp"
#include "pto/common/global_tensor.hpp"

namespace pto {

inline constexpr uint32_t B4_C0_SIZE = 64;  // 4-bit elements in 32 bytes

template <TileType Location, typename Element, int RowCapacity, int ColCapacity, BLayout Outer = BLayout::RowMajor,
          int RowValid = RowCapacity, int ColValid = ColCapacity, SLayout Inner = SLayout::NoneBox,
          int FractalBytes = TileConfig::fractalABSize, auto Pad = PadValue::Null,
          CompactMode Packing = CompactMode::Null>
struct Tile {
  using DType = Element;
  using TileDType = Element*;

  static constexpr TileType Loc = Location;
  static constexpr int Rows = RowCapacity, Cols = ColCapacity, Numel = Rows * Cols;
  static constexpr int ValidRow = RowValid, ValidCol = ColValid;
  static constexpr BLayout BFractal = Outer;
  static constexpr SLayout SFractal = Inner;
  static constexpr int SFractalSize = FractalBytes;
  static constexpr auto PadVal = Pad;
  static constexpr CompactMode Compact = Packing;

  static constexpr bool isRowMajor = Outer == BLayout::RowMajor, isBoxedLayout = Inner != SLayout::NoneBox;
  static constexpr bool isInnerRowMajor = Inner == SLayout::RowMajor, isInnerColMajor = Inner == SLayout::ColMajor;
  static constexpr int RowStride = isRowMajor ? Cols : 1, ColStride = isRowMajor ? 1 : Rows;

 private:
  // A fractal is 16 lines of this many elements.
  static constexpr int kLine = FractalBytes == TileConfig::fractalCSize ? 16
                               : FractalBytes == TileConfig::fractalMxSize
                                   ? 2
                                   : C0_SIZE_BYTE / static_cast<int>(sizeof(Element));
  static constexpr int kDynamicExtents = int{RowValid == DYNAMIC} + int{ColValid == DYNAMIC};

 public:
  static constexpr int InnerRows = !isBoxedLayout ? 1 : isInnerRowMajor ? 16 : kLine;
  static constexpr int InnerCols = !isBoxedLayout ? 1 : isInnerRowMajor ? kLine : 16;
  static constexpr int InnerNumel = InnerRows * InnerCols;

  static_assert(Rows > 0 && Cols > 0 && RowValid <= Rows && ColValid <= Cols,
                "a tile needs a positive capacity that holds its valid shape");
  static_assert(isBoxedLayout || FractalBytes == TileConfig::fractalMxSize ||
                    (isRowMajor ? Cols : Rows) * sizeof(Element) % BLOCK_BYTE_SIZE == 0,
                "the contiguous dimension of a tile must be a multiple of 32 bytes");
  static_assert(Cols % InnerCols == 0 && (Rows % InnerRows == 0 || Rows == 1 || Location == TileType::Vec),
                "a tile with a fractal layout must hold whole fractals");
  static_assert(FractalBytes == TileConfig::fractalABSize || FractalBytes == TileConfig::fractalCSize ||
                    FractalBytes == TileConfig::fractalMxSize,
                "a fractal has 512 bytes, 1024 for an accumulator, or 32 for MX scales");

  Tile() = default;
  Tile(unsigned rows, unsigned cols)
    requires(kDynamicExtents == 2)
      : RowMaskInternal(rows), ColMaskInternal(cols) {}
  Tile(unsigned extent)
    requires(kDynamicExtents == 1)
      : RowMaskInternal(extent), ColMaskInternal(extent) {}

  // For a Vec tile this is a host pointer whose low 32 bits are the offset in UB; for others, the bare offset.
  TileDType& data() { return address_.pointer; }
  const TileDType& data() const { return address_.pointer; }
  void assignData(TileDType address) { address_.set(address); }

  static constexpr unsigned GetValidRow()
    requires(RowValid != DYNAMIC)
  {
    return RowValid;
  }
  unsigned GetValidRow() const
    requires(RowValid == DYNAMIC)
  {
    return RowMaskInternal;
  }
  static constexpr unsigned GetValidCol()
    requires(ColValid != DYNAMIC)
  {
    return ColValid;
  }
  unsigned GetValidCol() const
    requires(ColValid == DYNAMIC)
  {
    return ColMaskInternal;
  }

  void SetValidRow(unsigned rows) {
    static_assert(RowValid == DYNAMIC, "SetValidRow needs a tile whose valid rows are DYNAMIC");
    RowMaskInternal = rows;
  }
  void SetValidCol(unsigned cols) {
    static_assert(ColValid == DYNAMIC, "SetValidCol needs a tile whose valid columns are DYNAMIC");
    ColMaskInternal = cols;
  }
  void SetValidShape(unsigned rows, unsigned cols) {
    SetValidRow(rows);
    SetValidCol(cols);
  }

  // On A2/A3, a float Left tile with this mark holds its K in multiples of 16 and not of 8.
  bool GetKAligned() const { return k_aligned_; }
  void SetKAligned(bool aligned) { k_aligned_ = aligned; }

  // These two set a mode of the core, whichever tile they are called on.
  void SetMadTF32Mode(RoundMode mode = RoundMode::CAST_ROUND, ASCSIM_SITE) const {
    write_control(ascsim::isa::control::kHf32, 1, site);
    write_control(ascsim::isa::control::kHf32RoundsAway, mode == RoundMode::CAST_ROUND ? 1 : 0, site);
  }
  void ResetMadMode(ASCSIM_SITE) const { write_control(ascsim::isa::control::kHf32, 0, site); }

  Element GetValue(uint32_t index, ASCSIM_SITE) const {
    static_assert(Location == TileType::Vec, "the scalar unit reaches Vec tiles only");
    Element value{};
    issue(ascsim::isa::ops::get_value, {address_of(index), sizeof value}, site, &value);
    return value;
  }

  void SetValue(uint32_t index, Element value, ASCSIM_SITE) {
    static_assert(Location == TileType::Vec, "the scalar unit reaches Vec tiles only");
    issue(ascsim::isa::ops::set_value, {address_of(index), sizeof value, ascsim::isa::scalar_operand(value)}, site);
  }

  // Kernels set these directly too. A dynamic extent that was never set stays invalid, so that using it is reported.
  unsigned RowMaskInternal = ~0U;
  unsigned ColMaskInternal = ~0U;

 private:
  ascsim::isa::Address address_of(uint32_t index) const {
    return ascsim::isa::address_in(ascsim::isa::Space::Ub, data()) + static_cast<int64_t>(index * sizeof(Element));
  }

  ascsim::isa::TileAddress<Element> address_{ascsim::isa::space_of(Location), Numel * sizeof(Element)};
  bool k_aligned_ = false;
};

// Defines an alias for one of the cube's buffers, and its twin whose fractals are packed by the valid shape.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define ASCSIM_CUBE_TILE(Name, location, outer, inner, bytes)                                                       \
  template <typename T, int Rows, int Cols, int RowValid = Rows, int ColValid = Cols>                               \
  using Name = Tile<TileType::location, T, Rows, Cols, BLayout::outer, RowValid, ColValid, SLayout::inner, bytes>;  \
  template <typename T, int Rows, int Cols, int RowValid = Rows, int ColValid = Cols>                               \
  using Name##Compact = Tile<TileType::location, T, Rows, Cols, BLayout::outer, RowValid, ColValid, SLayout::inner, \
                             bytes, PadValue::Null, CompactMode::Normal>
// NOLINTEND(bugprone-macro-parentheses)

#ifdef PTO_NPU_ARCH_A5
ASCSIM_CUBE_TILE(TileLeft, Left, ColMajor, RowMajor, 512);
#else
ASCSIM_CUBE_TILE(TileLeft, Left, RowMajor, RowMajor, 512);
#endif
ASCSIM_CUBE_TILE(TileRight, Right, RowMajor, ColMajor, 512);
ASCSIM_CUBE_TILE(TileAcc, Acc, ColMajor, RowMajor, 1024);
ASCSIM_CUBE_TILE(TileLeftScale, ScaleLeft, RowMajor, RowMajor, 32);
ASCSIM_CUBE_TILE(TileRightScale, ScaleRight, ColMajor, ColMajor, 32);
#undef ASCSIM_CUBE_TILE

template <typename T>
inline constexpr bool is_tile_data_v = ascsim::isa::AnyTile<T>;

template <typename T>
inline constexpr bool is_boxed_data_v = requires { requires T::isBoxedLayout; };

// Only fractals of 512 bytes have a name here.
template <typename T>
constexpr TileLayoutCustom GetTileLayoutCustom() {
  using enum TileLayoutCustom;
  constexpr TileLayoutCustom kNames[] = {ND, DN, NZ, ZZ, ZN, NONE};  // in the order of ascsim::isa::Layout
  const bool is_named = !T::isBoxedLayout || T::SFractalSize == TileConfig::fractalABSize;
  return is_named ? kNames[static_cast<int>(ascsim::isa::layout_of<T>())] : NONE;
}

// The position of an element, counted in elements from the tile's start.
template <typename T>
constexpr size_t GetTileOffset(size_t row, size_t col) {
  const size_t down = row / T::InnerRows, across = col / T::InnerCols;
  const size_t fractal =
      T::isRowMajor ? down * (T::Cols / T::InnerCols) + across : across * (T::Rows / T::InnerRows) + down;
  row %= T::InnerRows;
  col %= T::InnerCols;
  return fractal * T::InnerNumel + (T::isInnerRowMajor ? row * T::InnerCols + col : col * T::InnerRows + row);
}

}  // namespace pto

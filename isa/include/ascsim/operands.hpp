// Turns PTO's tile and tensor types into the plain operands of a record.
#pragma once

#include <limits>
#include <type_traits>

#include "ascsim/elements.hpp"
#include "ascsim/tile_operand.hpp"
#include "pto/common/constants.hpp"

namespace ascsim::isa {

#ifdef PTO_NPU_ARCH_A5
inline constexpr bool kTargetIsA5 = true;
#else
inline constexpr bool kTargetIsA5 = false;
#endif
inline constexpr Architecture kTarget = kTargetIsA5 ? Architecture::A5 : Architecture::A2A3;

template <typename T>
concept AnyTile = requires { T::SFractalSize; };

template <typename T>
concept AnyGlobal = requires { typename T::RawDType; };

template <typename First, typename... Rest>
concept SameElements = (std::is_same_v<typename First::DType, typename Rest::DType> && ...);

template <AnyTile T>
consteval Layout layout_of() {
  if (!T::isBoxedLayout) return T::isRowMajor ? Layout::Nd : Layout::Dn;
  if (T::isInnerRowMajor) return T::isRowMajor ? Layout::Zz : Layout::Nz;
  return T::isRowMajor ? Layout::Zn : Layout::Nn;
}

constexpr bool is_of_scales(pto::Layout layout) {
  return layout >= pto::Layout::MX_A_ND && layout <= pto::Layout::MX_B_NN;
}

// The layouts of convolutions and of scales only name the dimensions of an ND tensor.
template <AnyGlobal G>
consteval Layout layout_of() {
  static_assert(G::layout <= pto::Layout::NZ || is_of_scales(G::layout) || G::layout >= pto::Layout::NC1HWC0,
                "ascsim does not support the SCALE and HIF4 layouts");
  return G::layout == pto::Layout::NZ ? Layout::Nz : G::layout == pto::Layout::DN ? Layout::Dn : Layout::Nd;
}

// TMOV, TEXTRACT and TINSERT have one set of overloads for moves that touch a Vec tile, and one for the rest.
template <typename... Tiles>
concept AnyInUb = ((Tiles::Loc == pto::TileType::Vec) || ...);

template <typename T>
concept UnboxedVector = T::Loc == pto::TileType::Vec && !T::isBoxedLayout;

// Tiles in UB without fractals, row by row: what most vector instructions take.
template <typename... Tiles>
concept PlainVectors = ((Tiles::Loc == pto::TileType::Vec && layout_of<Tiles>() == Layout::Nd) && ...);

template <typename T>
consteval uint32_t pad_bits_of(pto::PadValue pad) {
  if (pad >= pto::PadValue::CustomBase) return static_cast<uint32_t>(pad);
  if (pad != pto::PadValue::Max && pad != pto::PadValue::Min) return 0;
  const bool high = pad == pto::PadValue::Max;
  if constexpr (Real<T>) {
    return static_cast<uint32_t>(bits_of(T(high ? __builtin_inff() : -__builtin_inff())));
  } else {
    return static_cast<uint32_t>(bits_of(high ? std::numeric_limits<T>::max() : std::numeric_limits<T>::min()));
  }
}

// Space lists the same buffers after Gm.
constexpr Space space_of(pto::TileType location) { return static_cast<Space>(static_cast<int>(location) + 1); }

// What the type says. Extents that only the run knows are -1. No function that returns a struct is consteval, since
// clang 16 shifts the fields of such a result.
template <AnyTile T>
constexpr TileOperand static_operand() {
  static_assert(T::Loc != pto::TileType::Ctrl, "ascsim does not support Ctrl tiles");
  static_assert(T::Compact != pto::CompactMode::RowPlusOne || T::Loc == pto::TileType::Vec,
                "CompactMode::RowPlusOne is for Vec tiles");
  constexpr auto kPad = static_cast<pto::PadValue>(T::PadVal);
  return {.space = space_of(T::Loc),
          .type = dtype_of<typename T::DType>(),
          .layout = layout_of<T>(),
          .compact = T::Compact == pto::CompactMode::Normal,
          .pad_to_fractal = T::Compact == pto::CompactMode::RowAlignedPadding,
          .spare_row = T::Compact == pto::CompactMode::RowPlusOne,
          .static_rows = T::ValidRow != pto::DYNAMIC,
          .static_cols = T::ValidCol != pto::DYNAMIC,
          .has_pad = kPad != pto::PadValue::Null,
          .pad_bits = pad_bits_of<typename T::DType>(kPad),
          .rows = T::Rows,
          .cols = T::Cols,
          .fractal_rows = T::InnerRows,
          .fractal_cols = T::InnerCols,
          .valid_rows = T::ValidRow,
          .valid_cols = T::ValidCol};
}

template <AnyTile T>
TileOperand operand(const T& tile) {
  constexpr TileOperand kOfType = static_operand<T>();
  TileOperand result = kOfType;
  result.valid_rows = static_cast<int32_t>(tile.GetValidRow());
  result.valid_cols = static_cast<int32_t>(tile.GetValidCol());
  result.address = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(tile.data()));
  return result;
}

template <AnyGlobal G>
constexpr GlobalOperand static_operand() {
  GlobalOperand result{.type = dtype_of<typename G::DType>(), .layout = layout_of<G>()};
  for (int dim = 0; dim < 5; ++dim) {
    result.shape[dim] = G::staticShape[dim];
    result.stride[dim] = G::staticStride[dim];
  }
  return result;
}

template <AnyGlobal G>
GlobalOperand operand(const G& global) {
  GlobalOperand result{.data = global.data(), .type = dtype_of<typename G::DType>(), .layout = layout_of<G>()};
  for (int dim = 0; dim < 5; ++dim) {
    result.shape[dim] = global.GetShape(dim);
    result.stride[dim] = global.GetStride(dim);
  }
  return result;
}

}  // namespace ascsim::isa

// ConvTile: a handle to a dense tensor of up to six dimensions in an on-chip buffer. It owns no storage.
#pragma once

#include "ascsim/operands.hpp"
#include "ascsim/tile_address.hpp"

namespace ascsim::isa {

inline constexpr int kConvDimensions = 6;

template <typename T>
concept AnyConvTile = requires { T::bufferSize; };

struct FeatureMap {
  uint16_t height = 0, width = 0;
  uint8_t padding[4] = {};  // left, right, top, bottom
};

struct Img2colRepeat {
  uint8_t count = 1, mode = 0;
  uint16_t stride = 0;
  uint16_t target_stride = 0, target_row = 0;  // A5: where the result lies in L0A, in fractals and in rows
};

// How a filter slides over a feature map.
struct ConvFilter {
  uint16_t channels = 0, height = 1, width = 1;
  uint8_t stride_height = 1, stride_width = 1, dilation_height = 1, dilation_width = 1;
  bool transpose = false;
};

struct ConvParameters {
  FeatureMap map;
  ConvFilter filter;
  Img2colRepeat repeat;
};

// To the simulator a ConvTile is one row of all its elements.
template <AnyConvTile T>
constexpr TileOperand static_operand() {
  return {.space = space_of(T::Loc), .type = dtype_of<typename T::DType>(), .rows = 1, .valid_rows = 1};
}

template <AnyConvTile T>
TileOperand operand(const T& tile) {
  constexpr int64_t kBeyondAnyBuffer = int64_t{1} << 24;
  int64_t elements = 1;
  for (int dim = 0; dim < T::totalDimCount; ++dim) {
    const int64_t extent = tile.GetShape(dim);
    const bool sane = extent >= 0 && extent < kBeyondAnyBuffer && elements * extent < kBeyondAnyBuffer;
    elements = sane ? elements * extent : kBeyondAnyBuffer;
  }
  TileOperand row = static_operand<T>();
  row.cols = row.valid_cols = static_cast<int32_t>(elements);
  row.address = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(tile.data()));
  return row;
}

}  // namespace ascsim::isa

namespace pto {

template <int... Extents>
struct ConvTileShape {
  static constexpr int totalDimCount = sizeof...(Extents);
  static constexpr int dynamicDimCount = (int{Extents == DYNAMIC} + ...);
  static_assert(totalDimCount <= ascsim::isa::kConvDimensions, "a ConvTile has at most six dimensions");
  static constexpr int64_t staticShape[ascsim::isa::kConvDimensions] = {Extents...};

  // NOLINTNEXTLINE(bugprone-branch-clone): the branches are alike only for an extent of 1
  int64_t shape[ascsim::isa::kConvDimensions] = {(Extents == DYNAMIC ? 1 : Extents)...};

  ConvTileShape() = default;

  // Takes all six extents, or only the dynamic ones.
  template <typename... Given>
    requires(sizeof...(Given) == dynamicDimCount || sizeof...(Given) == ascsim::isa::kConvDimensions)
  constexpr ConvTileShape(Given... given) {
    const int64_t values[] = {static_cast<int64_t>(given)..., 0};
    for (int dim = 0, next = 0; dim < totalDimCount; ++dim) {
      if (staticShape[dim] == DYNAMIC) shape[dim] = values[sizeof...(Given) == dynamicDimCount ? next++ : dim];
    }
  }
};

template <TileType Location, typename Element, int BufferSize, Layout Order, typename Extents>
struct ConvTile {
  using DType = Element;
  using TileDType = Element*;
  using ShapeType = Extents;

  static constexpr TileType Loc = Location;
  static constexpr int bufferSize = BufferSize;
  static constexpr Layout layout = Order;
  static constexpr int totalDimCount = Extents::totalDimCount, dynamicDimCount = Extents::dynamicDimCount;
  static constexpr const int64_t (&staticShape)[ascsim::isa::kConvDimensions] = Extents::staticShape;

  ConvTile() = default;

  template <typename... Given>
    requires(std::is_integral_v<Given> && ...)
  explicit ConvTile(Given... dynamic_extents) : extents_(dynamic_extents...) {}

  void SetDynamicShape(auto... dynamic_extents) { extents_ = Extents(dynamic_extents...); }
  constexpr int64_t GetShape(int dim) const { return dim >= 0 && dim < totalDimCount ? extents_.shape[dim] : -1; }

  TileDType& data() { return address_.pointer; }
  const TileDType& data() const { return address_.pointer; }
  void assignData(TileDType address) { address_.set(address); }
  const ascsim::isa::ConvParameters& parameters() const { return parameters_; }

#define ASCSIM_PARAMETER(Name, field)                  \
  auto Get##Name() const { return parameters_.field; } \
  void Set##Name(decltype(ascsim::isa::ConvParameters().field) value) { parameters_.field = value; }

  ASCSIM_PARAMETER(FmapH, map.height)
  ASCSIM_PARAMETER(FmapW, map.width)
  ASCSIM_PARAMETER(ChannelSize, filter.channels)
  ASCSIM_PARAMETER(FilterH, filter.height)
  ASCSIM_PARAMETER(FilterW, filter.width)
  ASCSIM_PARAMETER(StrideH, filter.stride_height)
  ASCSIM_PARAMETER(StrideW, filter.stride_width)
  ASCSIM_PARAMETER(DilationH, filter.dilation_height)
  ASCSIM_PARAMETER(DilationW, filter.dilation_width)
  ASCSIM_PARAMETER(Transpose, filter.transpose)
  ASCSIM_PARAMETER(RepeatTime, repeat.count)
  ASCSIM_PARAMETER(RepeatMode, repeat.mode)
  ASCSIM_PARAMETER(RepeatStride, repeat.stride)
#ifdef PTO_NPU_ARCH_A5
  ASCSIM_PARAMETER(DstStride, repeat.target_stride)
  ASCSIM_PARAMETER(DstMposition, repeat.target_row)
#endif
#undef ASCSIM_PARAMETER

  uint8_t GetPadList(uint8_t side) const { return parameters_.map.padding[side]; }
  void SetPadList(uint8_t side, uint8_t width) { parameters_.map.padding[side] = width; }
  const uint8_t* GetPadListArray() const { return parameters_.map.padding; }
  void SetPadListArray(const uint8_t widths[4]) { __builtin_memcpy(parameters_.map.padding, widths, 4); }
  Element GetPadValue() const { return pad_value_; }
  void SetPadValue(Element value) { pad_value_ = value; }

 private:
  ascsim::isa::TileAddress<Element> address_{ascsim::isa::space_of(Location), BufferSize * sizeof(Element)};
  Extents extents_;
  ascsim::isa::ConvParameters parameters_;
  Element pad_value_{};
};

template <typename T>
inline constexpr bool is_conv_tile_v = ascsim::isa::AnyConvTile<T>;

}  // namespace pto

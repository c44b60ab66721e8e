// The layouts that AscendC::Te's copies know: matrices, MX scales and images, with up to two dimensions of batches.
#pragma once

#include "ascendc/te/layout.hpp"
#include "ascendc/te/matrix.hpp"

namespace ascsim::ascendc {

enum class Content : uint8_t { Flat, Matrix, ScalesOfA, ScalesOfB, Image };

// `Order` is that of the Frame. It tells the patterns of one content apart.
template <Content Holds, Layout Order>
struct LayoutPattern {
  static constexpr Content kContent = Holds;
  static constexpr Layout kOrder = Order;
  static constexpr bool kHasScales = Holds == Content::ScalesOfA || Holds == Content::ScalesOfB;
};

// One axis of a matrix: its (inner, outer) extents and their strides.
template <size_t Inner>
constexpr auto axis_of(int64_t size, int64_t inner_stride, int64_t outer_stride) {
  const auto inner = static_cast<int64_t>(Inner);
  return std::make_pair(std::make_tuple(AscendC::Std::Int<Inner>{}, (size + inner - 1) / inner),
                        std::make_tuple(inner_stride, outer_stride));
}

// The two axes of a dense matrix: first the one along which it has its lines, then the other.
template <typename Pattern, size_t Width>
constexpr auto dense_axes(int64_t lines, int64_t depth) {
  constexpr int64_t kLines = 16, kWidth = Width;
  if constexpr (Pattern::kContent == Content::Flat) {
    return std::make_pair(std::make_pair(lines, depth), std::make_pair(depth, int64_t{1}));
  } else if constexpr (Pattern::kHasScales && Pattern::kOrder == Layout::Nz) {
    return std::make_pair(axis_of<kLines>(lines, 2, kLines * (depth + depth % 2)), axis_of<2>(depth, 1, 2 * kLines));
  } else if constexpr (Pattern::kHasScales && Pattern::kOrder == Layout::Nd) {
    return std::make_pair(axis_of<1>(lines, 0, 2), axis_of<2>(depth, 1, 2 * lines));
  } else if constexpr (Pattern::kOrder == Layout::Nz || Pattern::kOrder == Layout::Zn) {
    return std::make_pair(axis_of<kLines>(lines, kWidth, kWidth * kLines),
                          axis_of<Width>(depth, 1, kWidth * AscendC::Std::ceil_align(lines, kLines)));
  } else {
    return std::make_pair(axis_of<1>(lines, 0, depth), axis_of<1>(depth, 0, 1));
  }
}

template <typename Pattern>
inline constexpr bool kLinesAreRows =
    Pattern::kHasScales ? Pattern::kContent == Content::ScalesOfA : Frame{Pattern::kOrder}.is_by_rows();

template <typename T>
constexpr auto outermost(const T& axis) {
  if constexpr (Nested<T>) {
    return static_cast<int64_t>(get<1>(axis));
  } else {
    return static_cast<int64_t>(axis);
  }
}

// An image's pixels are the rows, and its channels the columns.
template <Layout Order, typename T, typename U>
constexpr Frame frame_of_image(const T& shape, const U& stride) {
  const auto extent = [&](auto place) { return elements_in(get<place>(shape)); };
  using namespace AscendC::Te;
  if constexpr (Order == Layout::Nd)
    return {Order, extent(_1{}) * extent(_2{}), extent(_3{}), outermost(get<2>(stride))};
  Frame frame{Order, extent(_2{}) * extent(_3{}), extent(_1{}), outermost(get<1>(stride))};
  if constexpr (Order == Layout::Nz) {
    frame.strip_width = extent(_4{});
    frame.cols *= frame.strip_width;
    frame.pitch /= frame.strip_width;
  }
  return frame;
}

template <typename Pattern, typename Element, typename T, typename U>
constexpr Frame frame_of(const T& shape, const U& stride) {
  constexpr size_t kLast = std::tuple_size_v<T> - 1;
  const auto batches = [&](auto place) {
    return Frame::Batches{elements_in(get<place>(shape)),
                          static_cast<int64_t>(bytes_of<Element>(static_cast<uint64_t>(get<place>(stride))))};
  };
  if constexpr (Pattern::kContent == Content::Image) {
    Frame frame = frame_of_image<Pattern::kOrder>(shape, stride);
    frame.batches[1] = batches(AscendC::Te::_0{});
    return frame;
  } else if constexpr (!Nested<std::tuple_element_t<0, T>> && Nested<std::tuple_element_t<kLast, T>>) {
    static_assert(kLast <= 2, "ascsim supports one or two dimensions of batches");
    Frame frame = frame_of<Pattern, Element>(get<kLast>(shape), get<kLast>(stride));
    frame.batches[1] = batches(AscendC::Std::Int<kLast - 1>{});
    if constexpr (kLast == 2) frame.batches[0] = batches(AscendC::Te::_0{});
    return frame;
  } else {
    constexpr size_t kLines = kLinesAreRows<Pattern> ? 0 : 1, kDepth = 1 - kLines;
    const int64_t line_step = outermost(get<kLines>(stride)), depth_step = outermost(get<kDepth>(stride));
    Frame frame{Pattern::kOrder, elements_in(get<0>(shape)), elements_in(get<1>(shape)), line_step};
    if constexpr (Pattern::kHasScales) {
      static_assert(sizeof(Element) == 1, "ZZ, NN and the Scale patterns are for MX scales, which have 8 bits");
      frame.rows = (elements_in(get<kDepth>(shape)) + 1) / 2;
      frame.cols = elements_in(get<kLines>(shape));
      frame.pitch = (frame.order == Layout::Nd ? depth_step : line_step) / (frame.has_fractals() ? 32 : 2);
    } else if constexpr (Frame{Pattern::kOrder}.has_fractals()) {
      frame.strip_width = elements_in(part_at<kDepth, 0>(shape));
      frame.pitch = depth_step / frame.strip_width;
    }
    return frame;
  }
}

}  // namespace ascsim::ascendc

namespace AscendC::Te {

#define ASCSIM_PATTERN(name, content, order) \
  using name##LayoutPtn = ascsim_c::LayoutPattern<ascsim_c::Content::content, ascsim_c::Layout::order>;
ASCSIM_PATTERN(ND, Flat, Nd)
ASCSIM_PATTERN(DN, Flat, Dn)
ASCSIM_PATTERN(NDExt, Matrix, Nd)
ASCSIM_PATTERN(DNExt, Matrix, Dn)
ASCSIM_PATTERN(NZ, Matrix, Nz)
ASCSIM_PATTERN(ZN, Matrix, Zn)
ASCSIM_PATTERN(ScaleAND, ScalesOfA, Dn)
ASCSIM_PATTERN(ScaleADN, ScalesOfA, Nd)
ASCSIM_PATTERN(ZZ, ScalesOfA, Nz)
ASCSIM_PATTERN(ScaleBDN, ScalesOfB, Dn)
ASCSIM_PATTERN(ScaleBND, ScalesOfB, Nd)
ASCSIM_PATTERN(NN, ScalesOfB, Nz)
ASCSIM_PATTERN(NHWC, Image, Nd)
ASCSIM_PATTERN(NCHW, Image, Dn)
ASCSIM_PATTERN(NC1HWC0, Image, Nz)
#undef ASCSIM_PATTERN

template <typename T = void>
inline constexpr size_t C0_SIZE = 32;
template <typename T>
inline constexpr size_t C0_ELEMENT = AuxGetC0Size<T>();
inline constexpr size_t FRACTAL_FIXED = 16, MX_SCALE_K0 = 2;

template <typename T, typename Width>
struct LayoutTrait {
  static constexpr Std::Int<Width::value> C0_ELEMENT = {};
};
template <typename T = uint16_t, size_t Width = C0_ELEMENT<T>>
using LayoutTraitDefault = LayoutTrait<T, Std::Int<Width>>;

template <typename Pattern, typename Trait = LayoutTraitDefault<>, typename T, typename U>
constexpr auto MakePatternLayout(const T& shape, const U& stride) {
  return MakeLayout<std::tuple<Pattern, Trait>>(shape, stride);
}

// The trait gives the width of a strip: as a LayoutTrait, an Int, or the element's type.
template <typename Pattern, typename Trait = LayoutTraitDefault<>>
class FrameLayoutFormat {
  static consteval size_t width() {
    if constexpr (requires { Trait::C0_ELEMENT; }) {
      return Trait::C0_ELEMENT;
    } else if constexpr (requires { typename Trait::value_type; }) {
      return Trait::value;
    } else {
      return C0_ELEMENT<Trait>;
    }
  }

 public:
  constexpr auto operator()(ascsim_c::Field rows, ascsim_c::Field cols) const {
    constexpr bool kIsByRows = ascsim_c::kLinesAreRows<Pattern>;
    const auto axes = ascsim_c::dense_axes<Pattern, width()>(kIsByRows ? rows : cols, kIsByRows ? cols : rows);
    const auto of_rows = get < kIsByRows ? 0 : 1 > (axes);
    const auto of_cols = get < kIsByRows ? 1 : 0 > (axes);
    return MakePatternLayout<Pattern, Trait>(MakeShape(of_rows.first, of_cols.first),
                                             MakeStride(of_rows.second, of_cols.second));
  }
  constexpr auto operator()(ascsim_c::Field batches, ascsim_c::Field rows, ascsim_c::Field cols) const {
    const auto one = (*this)(rows, cols);
    return MakePatternLayout<Pattern, Trait>(MakeShape(batches.value, one.Shape()),
                                             MakeStride(one.Capacity(), one.Stride()));
  }
  template <typename... Extents>
    requires(Pattern::kContent == ascsim_c::Content::Image)
  constexpr auto operator()(Extents... extents) const {
    const auto dense = MakeLayout(MakeShape(static_cast<int64_t>(extents)...));
    return MakePatternLayout<Pattern, Trait>(dense.Shape(), dense.Stride());
  }
};

template <typename Pattern, typename Trait = LayoutTraitDefault<>, typename... Extents>
constexpr auto MakeFrameLayout(Extents... extents) {
  return FrameLayoutFormat<Pattern, Trait>{}(extents...);
}
template <typename Pattern, size_t Width, typename... Extents>
constexpr auto MakeFrameLayout(Extents... extents) {
  return MakeFrameLayout<Pattern, Std::Int<Width>>(extents...);
}

template <typename Given>
using GetLayoutPattern = std::tuple_element_t<0, typename std::remove_cvref_t<Given>::InfoType>;
template <typename Given, typename Pattern>
inline constexpr bool IsSatisfiedPtnFormatV =
    std::is_same_v<GetLayoutPattern<typename std::remove_cvref_t<Given>::layoutType>, Pattern>;

struct AttrInfo {
  using Shape = _0;
  using Stride = _1;
  using Row = _0;
  using Column = _1;
};

// Of the matrix within any batches.
template <typename Which, typename Axis, size_t... Level, AnyLayout Given>
constexpr auto GetElement(const Given& layout) {
  if constexpr (!ascsim_c::Nested<decltype(GetShape<0>(layout))> && Given::depth > 1) {
    return layout.template Get<Which::value, Given::rank - 1, Axis::value, Level...>();
  } else {
    return layout.template Get<Which::value, Axis::value, Level...>();
  }
}
constexpr int64_t GetTotalRowShape(const AnyLayout auto& layout) {
  return ascsim_c::elements_in(GetElement<AttrInfo::Shape, AttrInfo::Row>(layout));
}
constexpr int64_t GetTotalColumnShape(const AnyLayout auto& layout) {
  return ascsim_c::elements_in(GetElement<AttrInfo::Shape, AttrInfo::Column>(layout));
}

}  // namespace AscendC::Te

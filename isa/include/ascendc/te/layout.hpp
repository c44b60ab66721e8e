// AscendC::Te's layouts and tensors: a matrix in one of four orders, with up to two dimensions of batches around it.
#pragma once

#include "ascendc/tensor.hpp"
#include "ascsim/placed_array.hpp"

namespace ascsim::ascendc {

// ND and NZ have their rows as lines, and DN and ZN their columns. Fractal layouts cut each line into strips.
struct Frame {
  struct Batches {
    int64_t count = 1;
    int64_t stride = 0;  // in elements
  };

  Layout order = Layout::Nd;
  int64_t rows = 0;
  int64_t cols = 0;
  int64_t pitch = 0;  // ND and DN: elements from one line to the next. NZ and ZN: the lines of a strip
  int64_t strip_width = 16;
  Batches batches[2] = {};  // outermost first

  constexpr bool has_fractals() const { return order == Layout::Nz || order == Layout::Zn; }
  constexpr bool is_by_rows() const { return order == Layout::Nd || order == Layout::Nz; }
  constexpr int64_t lines() const { return is_by_rows() ? rows : cols; }
  constexpr int64_t depth() const { return is_by_rows() ? cols : rows; }

  constexpr int64_t offset_of(int64_t row, int64_t col) const {
    const int64_t line = is_by_rows() ? row : col, along = is_by_rows() ? col : row;
    return has_fractals() ? (along / strip_width * pitch + line) * strip_width + along % strip_width
                          : line * pitch + along;
  }
};

// Without gaps, but for what fills up the fractals.
constexpr Frame dense_frame(Layout order, int64_t strip_width, int64_t batches, int64_t rows, int64_t cols) {
  Frame frame{order, rows, cols, 0, strip_width};
  const auto whole = [](int64_t count, int64_t step) { return (count + step - 1) / step * step; };
  frame.pitch = frame.has_fractals() ? whole(frame.lines(), 16) : frame.depth();
  frame.batches[1] = {batches,
                      frame.pitch * (frame.has_fractals() ? whole(frame.depth(), strip_width) : frame.lines())};
  return frame;
}

// A tensor without its type. Outside global memory `address` is an offset.
struct Matrix {
  Space space;
  DType type;
  uint64_t address;
  Frame frame;
};

// A coordinate, shape or stride as four numbers: two of batches, then the row's and the column's.
struct Quad {
  int64_t of[4];
};

template <typename Tuple>
constexpr Quad quad_of(const Tuple& tuple, int64_t if_absent) {
  constexpr size_t kSize = std::tuple_size_v<Tuple>;
  const auto& last = std::get<kSize - 1>(tuple);
  if constexpr (std::is_convertible_v<decltype(last), int64_t>) {
    static_assert(kSize == 2, "ascsim supports (row, col), (batch, (row, col)) and (batch, batch, (row, col))");
    return {if_absent, if_absent, static_cast<int64_t>(std::get<0>(tuple)), static_cast<int64_t>(last)};
  } else {
    static_assert(kSize == 2 || kSize == 3, "ascsim supports one or two dimensions of batches");
    Quad quad = quad_of(last, if_absent);
    quad.of[1] = static_cast<int64_t>(std::get<kSize - 2>(tuple));
    if constexpr (kSize == 3) quad.of[0] = static_cast<int64_t>(std::get<0>(tuple));
    return quad;
  }
}

// A window, cut short where it would leave the matrix.
Matrix window_in(const Matrix& matrix, const Quad& first, const Quad& shape);

}  // namespace ascsim::ascendc

namespace AscendC {

template <typename... Parts>
constexpr auto MakeCoord(Parts... parts) {
  return std::tuple<Parts...>(parts...);
}
template <typename... Parts>
constexpr auto MakeShape(Parts... parts) {
  return std::tuple<Parts...>(parts...);
}
template <typename... Parts>
constexpr auto MakeStride(Parts... parts) {
  return std::tuple<Parts...>(parts...);
}

template <typename... Parts>
using Shape = std::tuple<Parts...>;
template <typename... Parts>
using Coord = std::tuple<Parts...>;

}  // namespace AscendC

namespace AscendC::Te {

using AscendC::Coord, AscendC::Shape;
using AscendC::MakeCoord, AscendC::MakeShape, AscendC::MakeStride;
using _0 = Std::Int<0>;  // NOLINT(bugprone-reserved-identifier): the names are the vendor's
using _1 = Std::Int<1>;  // NOLINT(bugprone-reserved-identifier)

template <size_t First, size_t... Rest, typename Tuple>
constexpr auto Get(const Tuple& tuple) {
  if constexpr (sizeof...(Rest) == 0) {
    return std::get<First>(tuple);
  } else {
    return Get<Rest...>(std::get<First>(tuple));
  }
}

template <typename T = void>
inline constexpr size_t C0_SIZE = 32;
template <typename T>
inline constexpr size_t C0_ELEMENT = 64 / ascsim_c::bytes_of<T>(2);

template <ascsim_c::Layout Order, int Variant = 0>
struct LayoutPattern {
  static constexpr ascsim_c::Layout kOrder = Order;
};
using NDLayoutPtn = LayoutPattern<ascsim_c::Layout::Nd>;
using DNLayoutPtn = LayoutPattern<ascsim_c::Layout::Dn>;
using NDExtLayoutPtn = LayoutPattern<ascsim_c::Layout::Nd, 1>;
using DNExtLayoutPtn = LayoutPattern<ascsim_c::Layout::Dn, 1>;
using NZLayoutPtn = LayoutPattern<ascsim_c::Layout::Nz>;
using ZNLayoutPtn = LayoutPattern<ascsim_c::Layout::Zn>;

template <typename T, typename Width>
struct LayoutTrait {
  static constexpr size_t value = Width::value;
};
template <typename T = uint16_t, size_t Width = C0_ELEMENT<T>>
using LayoutTraitDefault = LayoutTrait<T, Std::Int<Width>>;

// The trait gives the width of a strip: as a LayoutTrait, an Int, or the element's type.
template <typename Pattern, typename Trait = LayoutTraitDefault<>>
struct FrameLayoutFormat {
  constexpr ascsim_c::Frame operator()(ascsim_c::Field batches, ascsim_c::Field rows, ascsim_c::Field cols) const {
    if constexpr (requires { Trait::value; }) {
      return dense_frame(Pattern::kOrder, Trait::value, batches, rows, cols);
    } else {
      return dense_frame(Pattern::kOrder, C0_ELEMENT<Trait>, batches, rows, cols);
    }
  }
  constexpr ascsim_c::Frame operator()(ascsim_c::Field rows, ascsim_c::Field cols) const {
    return (*this)(1, rows, cols);
  }
};

template <typename Pattern, typename Trait = LayoutTraitDefault<>, typename... Extents>
constexpr ascsim_c::Frame MakeFrameLayout(Extents... extents) {
  return FrameLayoutFormat<Pattern, Trait>{}(extents...);
}
template <typename Pattern, size_t Width, typename... Extents>
constexpr ascsim_c::Frame MakeFrameLayout(Extents... extents) {
  return MakeFrameLayout<Pattern, Std::Int<Width>>(extents...);
}

template <typename Pattern, typename Trait = LayoutTraitDefault<>, typename Extents, typename Strides>
constexpr ascsim_c::Frame MakePatternLayout(const Extents& extents, const Strides& strides) {
  static_assert(Pattern::kOrder <= ascsim_c::Layout::Dn, "ascsim supports strides of your own only for ND and DN");
  const ascsim_c::Quad shape = ascsim_c::quad_of(extents, 1), steps = ascsim_c::quad_of(strides, 0);
  return {Pattern::kOrder,
          shape.of[2],
          shape.of[3],
          steps.of[Pattern::kOrder == ascsim_c::Layout::Nd ? 2 : 3],
          16,
          {{shape.of[0], steps.of[0]}, {shape.of[1], steps.of[1]}}};
}

namespace Location {
template <ascsim_c::Space In>
using Buffer = std::integral_constant<ascsim_c::Space, In>;
using GM = Buffer<ascsim_c::Space::Gm>;
using UB = Buffer<ascsim_c::Space::Ub>;
using L1 = Buffer<ascsim_c::Space::L1>;
using L0A = Buffer<ascsim_c::Space::L0a>;
using L0B = Buffer<ascsim_c::Space::L0b>;
using L0C = Buffer<ascsim_c::Space::L0c>;
using BIAS = Buffer<ascsim_c::Space::Bias>;
using FIXBUF = Buffer<ascsim_c::Space::Scaling>;
}  // namespace Location

template <typename T>
struct MemPtr {
  ascsim_c::Space space;
  uint64_t address;

  T* Get() const {
    return space == ascsim_c::Space::Gm ? reinterpret_cast<T*>(address)
                                        : ascsim_c::pointer_into<T>(space, static_cast<uint32_t>(address));
  }
  MemPtr operator+(int64_t elements) const {
    return {space, address + ascsim_c::bytes_of<T>(static_cast<uint64_t>(elements))};
  }
};

template <typename Where, typename T>
MemPtr<T> MakeMemPtr(T* pointer) {
  return {Where::value, reinterpret_cast<uintptr_t>(pointer)};
}
template <typename Where, typename T>
MemPtr<T> MakeMemPtr(ascsim_c::Field bytes) {
  return {Where::value, static_cast<uint64_t>(bytes.value)};
}
template <int = 0, typename T>
MemPtr<T> MakeMemPtr(T* pointer) {
  return {ascsim_c::space_of_pointer(pointer), reinterpret_cast<uintptr_t>(pointer)};
}

enum class CacheMode : uint8_t { CACHE_MODE_DISABLE, CACHE_MODE_NORMAL, CACHE_MODE_LAST, CACHE_MODE_PERSISTENT = 4 };

template <typename T>
struct Tensor : ascsim_c::Matrix {
  using elementType = T;

  template <typename First, typename Extents>
  Tensor Slice(const First& first, const Extents& shape) const {
    return {window_in(*this, ascsim_c::quad_of(first, 0), ascsim_c::quad_of(shape, 1))};
  }
  template <typename First, typename Extents>
  Tensor operator()(const First& first, const Extents& shape) const {
    return Slice(first, shape);
  }

  MemPtr<T> Data() const { return {space, address & ~ascsim_c::kUncachedOffset}; }
  const ascsim_c::Frame& Layout() const { return frame; }

  template <typename Mode>
  void SetL2CacheHint(Mode mode) {
    address =
        mode == Mode::CACHE_MODE_DISABLE ? address | ascsim_c::kUncachedOffset : address & ~ascsim_c::kUncachedOffset;
  }
};

template <typename T>
Tensor<T> MakeTensor(MemPtr<T> first, const ascsim_c::Frame& frame) {
  return {{first.space, ascsim_c::stored_type<T>(), first.address, frame}};
}

// Batches of one are as good as none here.
template <size_t... Dimensions, typename T>
Tensor<T> Squeeze(const Tensor<T>& tensor) {
  return tensor;
}

}  // namespace AscendC::Te
